"""The cases that the Go client runs too. client/testdata/README.md describes them."""

import json

import grpc
import pytest

from tests.harness import ROOT
from tests.scripted import ScriptedServer, content_of, spell
from truthscore import Client, Error, Settings, _relay
from truthscore._folders import annotation_files, taxdump_files
from truthscore._retry import RetryPolicy
from truthscore.v1.files_pb2 import File

TABLES = json.loads((ROOT / "client/testdata/cases.json").read_text())


def cases(table):
    return pytest.mark.parametrize("case", TABLES[table], ids=lambda case: case["name"])


@cases("retry")
def test_retry(case):
    policy = RetryPolicy(patience=10)
    for attempt in case["attempts"]:
        if attempt.get("answered"):
            policy.answered()
        if attempt.get("advanced"):
            policy.advanced()
        code, _, reason = attempt["error"].partition("/")
        error = Error(grpc.StatusCode[code], "", reason, attempt.get("hint", 0))
        wait, least = policy.wait_after(error, case["replicas"], attempt["at"]), attempt["wait"]
        assert (wait is None) == (least is None), attempt
        assert wait is None or least <= wait <= 1.5 * least, attempt


@cases("calls")
def test_calls(case, tmp_path, monkeypatch):
    monkeypatch.setattr(_relay, "_MAX_HELD_BYTES", 1 << 20)
    monkeypatch.chdir(tmp_path)
    queries = case["queries"].split()
    for name in set(queries) - {"absent"}:
        (tmp_path / name).write_bytes(content_of(name))
    server = ScriptedServer(
        scripts=[request["events"] for request in case["requests"]],
        refusals=case.get("refusals", []),
        stored=case.get("stored", "").split(),
    )
    truth = File(path="truth.vcf") if case.get("path") else File()
    delivered, failure = [], None
    with server, Client(Settings(server=f"127.0.0.1:{server.port}")) as client:
        try:
            rank = case.get("rank", False)
            for event in client.score_vcf(queries, reference=File(), truth=truth, rank=rank):
                delivered.append(spell(event))
                if event.HasField("progress"):
                    progress = event.progress
                    assert (progress.done, progress.total) == (event.query_index, len(queries))
        except Error as error:
            failure = f"{error.code.name}/{error.reason}".rstrip("/")
    assert (" ".join(delivered), failure) == (case["delivered"], case.get("error"))
    assert server.named == [request["names"] for request in case["requests"]]
    assert server.uploads == case["uploads"]


@cases("folders")
def test_folders(case, tmp_path):
    for name in case["files"].split():
        if name.endswith("/"):
            (tmp_path / name).mkdir()
        else:
            (tmp_path / name).write_bytes(content_of(name))
    try:
        is_dump = case["kind"] == "taxdump"
        files = taxdump_files(tmp_path) if is_dump else annotation_files(tmp_path)[0]
    except FileNotFoundError:
        files = []
    assert (" ".join(file.name for file in files) or None) == case["sent"]
