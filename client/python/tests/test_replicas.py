import socket
import sys
from contextlib import ExitStack

import pytest

from tests.harness import results
from tests.scripted import ScriptedServer, content_of
from truthscore import Client, Settings
from truthscore.v1.files_pb2 import File

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs 127.0.0.2")


def resolve(monkeypatch, answer):
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (ip, 0)) for ip in answer()]
    )


def score(client, name):
    return results(client.score_vcf({name: content_of(name)}, reference=File(), truth=File()))


def test_calls_spread_over_replicas_and_each_keeps_to_one(monkeypatch):
    ips = ["127.0.0.1", "127.0.0.2", "127.0.0.3"]
    resolve(monkeypatch, lambda: ips)
    with ExitStack() as stack:
        servers, port = [], 0
        for ip in ips:
            servers.append(stack.enter_context(ScriptedServer(f"{ip}:{port}")))
            port = servers[0].port
        client = stack.enter_context(Client(Settings(server=f"localhost:{port}")))
        assert all(score(client, f"query{i}") for i in range(12))
    assert [(len(server.named), server.uploads) for server in servers] == [(4, 4)] * 3


def test_a_server_that_moved_is_found_within_the_call(monkeypatch):
    answers = iter([["127.0.0.1"]] * 2)
    resolve(monkeypatch, lambda: next(answers, ["127.0.0.2"]))
    with ScriptedServer() as first:
        client = Client(Settings(server=f"localhost:{first.port}"))
        assert score(client, "a")
    with client, ScriptedServer(f"127.0.0.2:{first.port}") as second:
        assert score(client, "b")
    assert (first.named, second.named) == (["a"], ["b"])
