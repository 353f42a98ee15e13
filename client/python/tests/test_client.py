import hashlib
import mmap
import os
import shutil
import sys
import tempfile
import threading
import time

import grpc
import pytest

from tests.harness import DEMO, command_line, module, results
from truthscore import Client, Error, Settings, _uploads
from truthscore.v1.files_pb2 import File
from truthscore.v1.round_pb2 import SCORING_VERSION_V2, VERSION_SOURCE_REQUEST


def accuracies(events):
    return {e.scores.annotator: e.scores.accuracy for e in events if e.HasField("scores")}


def test_streams_counts_and_then_each_result(client, demo, round_):
    queries = {"a": demo / "careful.vcf.gz", "b": demo / "hasty.vcf.gz"}
    events = list(client.score_vcf(queries, **round_, scoring_version="v2"))

    per_query = ["progress", *["class_counts"] * 6, "result"]
    assert [event.WhichOneof("event") for event in events] == ["round", *per_query * 2]
    careful, hasty = results(events)
    assert (careful.label, hasty.label) == ("a", "b")
    assert careful.score > hasty.score > 0
    assert careful.classes["snp_hom"]["tp"] == events[2].class_counts.tp > 0


def test_a_bad_query_leaves_the_others_alone(client, demo, round_):
    queries = [demo / "gone.vcf", demo, b"", demo / "careful.vcf.gz"]
    *bad, good = results(client.score_vcf(queries, **round_))
    assert [(result.score, result.no_score_reason) for result in bad] == [
        (None, "FILE_NOT_FOUND"),
        (None, "FILE_NOT_FOUND"),
        (None, "MALFORMED_FILE"),
    ]
    assert good.score > 0


def test_every_kind_of_source_gives_the_same_score(serve, demo, round_):
    query = demo / "hasty.vcf.gz"
    odd = shutil.copy(query, demo / "caf\N{LATIN SMALL LETTER E WITH ACUTE} 1.vcf.gz")
    os.mkfifo(pipe := demo / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[query.read_bytes()], daemon=True).start()
    with Client(Settings(server=serve("--data-root", demo).address)) as client:
        stored = File(sha256=client.upload(query))
        sources = [str(query), odd, pipe, query.read_bytes(), File(path=query.name), stored]
        scores = [result.score for result in results(client.score_vcf(sources, **round_))]
    assert scores == [scores[0]] * 6
    assert scores[0] > 0


def test_a_fault_in_the_request_raises_with_its_reason(client, demo, round_):
    with pytest.raises(Error, match=r"MALFORMED_FILE: .*demo\.go") as raised:
        list(client.score_vcf(demo / "hasty.vcf.gz", **round_ | {"truth": demo / "demo.go"}))
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT
    assert raised.value.reason == "MALFORMED_FILE"


def test_an_oversize_query_costs_only_itself(serve, demo, round_):
    with Client(Settings(server=serve("--max-upload=1MiB").address)) as client:
        large, sound = results(client.score_vcf([bytes(5 << 20), demo / "hasty.vcf.gz"], **round_))
        with pytest.raises(Error, match="LIMIT_EXCEEDED"):
            list(client.score_vcf(demo / "hasty.vcf.gz", **round_ | {"truth": bytes(2 << 20)}))
    assert (large.score, large.no_score_reason) == (None, "LIMIT_EXCEEDED")
    assert sound.score


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/shm")
@pytest.mark.parametrize("folder", [None, "/dev/shm"])
def test_a_write_through_a_mapping_is_scored(client, monkeypatch, folder):
    monkeypatch.setattr(_uploads, "_SETTLING_NS", 20_000_000)
    monkeypatch.setattr(_uploads, "_LARGE_BYTES", 0)
    with tempfile.NamedTemporaryFile(dir=folder, buffering=0) as table:
        table.write(b"true,taxID_kaiju\n562,56?")
        with mmap.mmap(table.fileno(), 0) as mapped:
            for digit, accuracy in (b"2", 1), (b"1", 0):
                mapped[-1:] = digit
                time.sleep(0.05)  # until the timestamps have settled
                events = client.score_annotations(table.name, rank="none")
                assert accuracies(events)["kaiju"] == accuracy


def test_a_file_written_during_its_upload_is_sent_again(client, proxy, tmp_path):
    (table := tmp_path / "reads.csv").write_text("true,taxID_kaiju\n562,562\n")

    def append(_, responses):
        table.write_text("true,taxID_kaiju\n562,562\n562,561\n")
        return responses

    proxy.faults["Upload"] = [append]
    assert accuracies(client.score_annotations(table, rank="none"))["kaiju"] == 0.5


def test_uploads_only_what_the_server_lacks(client, proxy, demo, round_):
    list(client.score_vcf(demo / "careful.vcf.gz", **round_))
    assert proxy.calls.count("Upload") == 4
    with Client(Settings(server=proxy.address)) as another:
        list(another.score_vcf([demo / "careful.vcf.gz", demo / "hasty.vcf.gz"], **round_))
    assert proxy.calls.count("Upload") == 5


def test_a_file_rewritten_at_the_same_size_and_time_is_sent_anew(client, tmp_path):
    table = tmp_path / "reads.csv"
    for call, accuracy in ("562", 1), ("561", 0):
        table.write_text(f"true,taxID_kaiju\n562,{call}\n")
        os.utime(table, (0, 0))
        assert accuracies(client.score_annotations(table, rank="none"))["kaiju"] == accuracy


def test_a_large_file_is_sent_only_if_it_is_new(proxy, tmp_path):
    table, rows = tmp_path / "reads.csv", "true,taxID_kaiju\n" + "562,562\n" * 600_000
    for last, accuracy, uploads in ("562", 1, 1), ("562", 1, 1), ("561", 600_000 / 600_001, 2):
        table.write_text(f"{rows}562,{last}\n")  # alike in start and size
        with Client(Settings(server=proxy.address)) as client:
            assert accuracies(client.score_annotations(table, rank="none"))["kaiju"] == accuracy
        assert proxy.calls.count("Upload") == uploads


def test_upload_and_find_missing_files(client):
    content = os.urandom(5 << 20)  # more than one message may hold
    digest = hashlib.sha256(content).hexdigest()
    assert client.find_missing_files([digest]) == [digest]
    assert client.upload(content) == digest
    assert client.find_missing_files([digest]) == []


def test_resolve_round(client):
    client.resolve_round("round-1", "v2")
    held = client.resolve_round("round-1")
    assert (held.version, held.source) == (SCORING_VERSION_V2, VERSION_SOURCE_REQUEST)
    assert client.forget_round("round-1") == held
    assert client.forget_round("round-1") is None
    first, *_ = client.score_annotations(
        DEMO / "reads.csv", rank="none", round_id="round-2", scoring_version="v2"
    )
    assert first.round.version == SCORING_VERSION_V2


@pytest.fixture
def expected(binary, tmp_path):
    arguments = "annotations", "--taxdump", DEMO / "taxdump", DEMO / "reads.csv"
    scores = command_line(binary, tmp_path / "state", *arguments)["quality_scores"]
    return {row["annotator"]: row["accuracy"] for row in scores}


@pytest.mark.parametrize("taxdump", ["taxdump", "taxdump/nodes.dmp"])
def test_annotations_from_a_path(client, expected, taxdump):
    events = client.score_annotations(DEMO / "reads.csv", taxdump=DEMO / taxdump)
    assert accuracies(events) == expected


def test_annotations_from_a_folder(client, expected, tmp_path):
    (folder := tmp_path / "tables").mkdir()
    shutil.copy(DEMO / "reads.csv", folder / "sample.CSV")
    for name in "._sample.csv", "slurm-1.out", "notes.txt":
        (folder / name).write_text("not a table")
    shutil.make_archive(str(folder / "taxdump"), "gztar", DEMO / "taxdump")
    assert accuracies(client.score_annotations(folder, taxdump=folder)) == expected


def test_annotations_from_raw_outputs(client, tmp_path):
    (tmp_path / "s1_R1.kaiju.out").write_text("C\tr1|taxid:562|\t562\nC\tr2|taxid:562|\t561\n")
    assert accuracies(client.score_annotations(tmp_path, rank="none"))["kaiju"] == 0.5


def test_a_folder_with_nothing_to_score_is_named(client, tmp_path):
    with pytest.raises(FileNotFoundError, match="holds no table"):
        client.score_annotations(tmp_path)
    with pytest.raises(FileNotFoundError, match=r"neither nodes\.dmp"):
        client.score_annotations(DEMO / "reads.csv", taxdump=tmp_path)


def test_annotations_from_a_data_frame(client, expected):
    frame = module("pandas").read_csv(DEMO / "reads.csv")
    # One empty cell makes pandas hold a whole column of taxids as floats.
    floats = frame.astype({"true": float, "taxID_kaiju_1": float})
    for table in frame, floats:
        assert accuracies(client.score_annotations(table, taxdump=DEMO / "taxdump")) == expected
