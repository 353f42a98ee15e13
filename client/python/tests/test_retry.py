import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import DEMO, Proxy, break_after, free_address, results
from truthscore import Client, Error, Settings


@pytest.fixture
def score(demo, round_):
    queries = [demo / "careful.vcf.gz", demo / "hasty.vcf.gz"]
    return lambda client: list(client.score_vcf(queries, **round_))


@pytest.mark.parametrize("cuts", [[0], [1], [4], [9], [12], [17], [12, 4, 8]])
def test_a_broken_stream_resumes_with_no_event_lost_or_repeated(client, proxy, score, cuts):
    whole = score(client)
    proxy.faults["ScoreVCF"] = [break_after(count) for count in cuts]
    assert score(client) == whole
    assert proxy.calls.count("ScoreVCF") == 2 + len(cuts)


def test_a_broken_stream_of_annotations_resumes(client, proxy):
    def scores():
        events = client.score_annotations(DEMO / "reads.csv", rank="none")
        return [event for event in events if not event.HasField("progress")]

    whole = scores()
    proxy.faults["ScoreAnnotations"] = [break_after(8)]
    assert scores() == whole


def test_a_broken_upload_is_repeated(client, proxy, score):
    proxy.faults["Upload"] = [break_after(0)]
    assert all(result.score for result in results(score(client)))


def test_files_evicted_just_before_the_request_are_uploaded_again(serve, score):
    server = serve("--store-quota=1MiB")
    with (
        Proxy(server.address) as proxy,
        Client(Settings(server=proxy.address)) as client,
        Client(Settings(server=server.address)) as rival,
    ):

        def evict(_, responses):
            rival.upload(os.urandom(1 << 20))
            return responses

        proxy.faults["ScoreVCF"] = [evict]
        assert all(result.score for result in results(score(client)))
        assert proxy.calls.count("Upload") == 10

        proxy.faults["ScoreVCF"] = [evict] * 10
        with pytest.raises(Error, match="FILE_NOT_STORED"):
            score(client)


def test_waits_for_a_server_to_come_back(serve, score):
    first = serve()
    with Client(Settings(server=first.address)) as client, ThreadPoolExecutor() as threads:
        whole = score(client)
        first.kill()
        pending = threads.submit(score, client)
        serve("--listen", first.address)
        assert pending.result() == whole


def test_turns_to_another_server(server, score):
    with Client(Settings(server=f"{free_address()},{server.address}", retry_for=0)) as client:
        assert all(results(score(client)) for _ in range(8))


def test_a_full_queue_is_waited_out(serve, demo, round_):
    server = serve("--jobs=1", "--queue=1")
    queries = [demo / "hasty.vcf.gz"] * 20
    with Client(Settings(server=server.address, retry_for=0)) as client:

        def score(_):
            return len(results(client.score_vcf(queries, **round_)))

        with ThreadPoolExecutor(8) as threads:
            assert list(threads.map(score, range(8))) == [20] * 8
    assert "ResourceExhausted" in server.log.read_text()


def test_a_silent_server_meets_the_deadline(proxy):
    released = threading.Event()

    def hang(_, responses):
        released.wait()
        return responses

    proxy.faults["ResolveRound"] = [hang]
    with Client(Settings(server=proxy.address, timeout=0.2)) as client:
        try:
            with pytest.raises(Error, match="DEADLINE_EXCEEDED"):
                client.resolve_round()
        finally:
            released.set()
