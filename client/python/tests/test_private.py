import asyncio
import gzip
import json
import mmap
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

import truthscore
from tests.harness import eventually, free_address, results
from truthscore import AsyncClient, Client, Error, HappyScorer, _private, _servers

pytestmark = pytest.mark.usefixtures("private")


@pytest.fixture
def unset(private, monkeypatch):
    """No setting at all says where the server is."""
    monkeypatch.delenv("TRUTHSCORE_PRIVATE_SERVER")


def running():
    assert _private._server
    return _private._server


def python(script, job, **options):
    prelude = "import json, os, sys, truthscore\njob = json.loads(sys.argv[1])\n"
    command = [sys.executable, "-c", prelude + script, json.dumps(job)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def test_scores_with_no_server_and_copies_nothing(unset, client, job):
    metrics = HappyScorer().score_vcf(**job)
    assert metrics
    assert metrics == HappyScorer(client=client).score_vcf(**job)
    folder = running().folder
    assert folder.stat().st_mode & 0o777 == 0o700
    assert not [file for file in folder.rglob("*") if file.is_file() and file.stat().st_size > 99]


def test_a_server_at_the_default_address_is_preferred(unset, proxy, job, monkeypatch):
    monkeypatch.setattr(_servers, "DEFAULT_ADDRESS", proxy.address)
    assert HappyScorer().score_vcf(**job)
    assert "ScoreVCF" in proxy.calls
    assert _private._server is None


def test_another_service_at_the_default_address_is_passed_over(unset, job, monkeypatch):
    other = grpc.server(ThreadPoolExecutor(1))
    port = other.add_insecure_port("127.0.0.1:0")
    monkeypatch.setattr(_servers, "DEFAULT_ADDRESS", f"127.0.0.1:{port}")
    other.start()
    try:
        assert HappyScorer().score_vcf(**job)
    finally:
        other.stop(0)


def test_a_named_server_is_never_replaced(monkeypatch, job, caplog):
    monkeypatch.setenv("TRUTHSCORE_SERVER", address := free_address())
    scorer = HappyScorer(client=Client(truthscore.Settings(retry_for=0)))
    assert f"cannot use the server at {address}" in caplog.text
    assert "unset TRUTHSCORE_SERVER" in caplog.text
    assert scorer.score_vcf(**job) is None
    assert _private._server is None


def test_with_no_program_it_says_so(monkeypatch, tmp_path, job, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))
    scorer = HappyScorer()
    assert "installed without the truthscore program" in caplog.text
    assert scorer.score_vcf(**job) is None


def test_a_server_that_cannot_start_says_why(monkeypatch):
    monkeypatch.setenv("TRUTHSCORE_ENGINE", "nonsense")
    with pytest.raises(Error, match=r"cannot start a private server: .*nonsense"):
        Client().resolve_round()


@pytest.mark.parametrize("harm", [lambda s: s.process.kill(), lambda s: s.socket.unlink()])
def test_it_is_restarted(job, harm):
    scorer = HappyScorer()
    before, first = scorer.score_vcf(**job), running()
    harm(first)
    assert scorer.score_vcf(**job) == before
    assert running() is not first
    assert not first.folder.exists()


def test_every_kind_of_source_gives_the_same_score(demo, round_, monkeypatch):
    query = demo / "hasty.vcf.gz"
    Client().resolve_round()  # The server starts in another working folder.
    monkeypatch.chdir(demo)
    with query.open("rb") as opened:
        sources = [query, query.name, query.read_bytes(), f"/dev/fd/{opened.fileno()}"]
        if sys.platform == "linux":
            sources.append(shutil.copy(query, os.fsdecode(b"caf\xe9.vcf.gz")))
        *found, gone = truthscore.score_vcf([*sources, "gone.vcf"], **round_)
    assert [result.score for result in found] == [found[0].score or -1] * len(sources)
    assert gone.no_score_reason == "FILE_NOT_FOUND"


def test_it_outlives_the_thread_that_started_it_and_serves_asyncio(demo, round_):
    query = demo / "hasty.vcf.gz"
    with ThreadPoolExecutor(8) as threads:
        scores = set(
            threads.map(lambda _: truthscore.score_vcf(query, **round_)[0].score, range(8))
        )
    first = running()

    async def main():
        async with AsyncClient() as client:
            return results([event async for event in client.score_vcf(query, **round_)])

    assert scores == {asyncio.run(main())[0].score or -1}
    assert running() is first


def test_it_ends_with_a_killed_process(job):
    script = """
assert truthscore.HappyScorer().score_vcf(**job)
print(truthscore._private._server.folder, flush=True)
if os.fork() == 0:  # This child holds the server's stdin open.
    sys.stdin.read()
    os._exit(0)
os.kill(os.getpid(), 9)
"""
    with python(script, job, stdin=subprocess.PIPE) as process:
        folder = Path(process.stdout.readline().strip())
        assert folder.name.startswith("truthscore-")
        eventually(lambda: not folder.exists())


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(job, method):
    script = f"""
import functools, multiprocessing, pathlib
scorer = truthscore.HappyScorer()
before = scorer.score_vcf(**job)
files = dict(reference=job["reference_fasta"], truth=job["truth_vcf"])
query = pathlib.Path(job["query_vcf"]).read_bytes()
with multiprocessing.get_context({method!r}).Pool(1) as pool:
    assert pool.apply_async(scorer.score_vcf, (), job).get(120) == before
    assert pool.apply_async(scorer.score_vcf, (), job | {{"region": "?"}}).get(120) is None
    scores = pool.apply_async(truthscore.score_vcf, [query], files).get(120)
assert scores.table[:] == truthscore.score_vcf(query, **files).table[:]
assert before and scorer.score_vcf(**job) == before
"""
    with python(script, job) as process:
        assert process.wait() == 0


@pytest.mark.parametrize("changed", ["truth.vcf.gz", "hasty.vcf.gz"])
def test_a_batch_resumes_after_a_restart_but_not_on_another_truth(demo, round_, changed):
    # The records of so many queries fill the stream's buffers, so the batch is still under way.
    events = Client().score_vcf([demo / "hasty.vcf.gz"] * 300, **round_, records="all")
    next(event for event in events if event.HasField("result"))
    running().process.kill()
    (demo / changed).write_bytes((demo / changed).read_bytes())
    if changed == "truth.vcf.gz":
        with pytest.raises(Error, match="FILE_CHANGED"):
            list(events)
    else:
        assert len([result for result in results(events) if result.score]) == 299


def test_a_truth_written_through_a_mapping_is_read_anew(demo, round_):
    def score(truth):
        return truthscore.score_vcf(demo / "careful.vcf.gz", **round_ | {"truth": truth})[0].score

    content = gzip.decompress(round_["truth"].read_bytes())
    (truth := demo / "truth.vcf").write_bytes(content)
    with truth.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapped:
        mapped[:] = content
        time.sleep(3.1)  # until the timestamps have settled
        before = score(truth)
        mapped[:] = content.replace(b"1/1", b"0/1")
        assert score(truth) == score(bytes(mapped)) != before
