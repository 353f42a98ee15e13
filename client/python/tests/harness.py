"""Real servers on loopback, and a proxy that watches and disturbs their calls."""

import importlib
import json
import os
import re
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import pytest

from truthscore import Result
from truthscore.v1 import service_pb2

ROOT = Path(__file__).parents[3]
DEMO = ROOT / "demo"


def lacking(name):
    """Skip for want of a tool or module, unless TRUTHSCORE_TEST_REQUIRE lists it."""
    if name in os.environ.get("TRUTHSCORE_TEST_REQUIRE", "").split():
        pytest.fail(f"{name} is required, but missing")
    pytest.skip(f"needs {name}")


def module(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        lacking(name)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def results(events):
    return [Result.of(event.result) for event in events if event.HasField("result")]


def command_line(binary, state, *args):
    """Return what the command line prints as JSON, with no server and no Python between."""
    command = [binary, args[0], "--json", "--state-dir", state, *args[1:]]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


class Server:
    def __init__(self, binary, state, *flags):
        self.state = state
        self.log = state / "log"
        command = [binary, "serve", "--listen=127.0.0.1:0", "--state-dir", state, *flags]
        command += ["--saved-version-file", state / "version.json"]
        if sys.platform != "linux":
            command.append("--unconfined")
        with self.log.open("w") as log:
            self._process = subprocess.Popen(command, cwd=ROOT, stderr=log)
        while not (found := re.search(r"listening.*?(127\.0\.0\.1:\d+)\D", self.log.read_text())):
            assert self._process.poll() is None, self.log.read_text()
            time.sleep(0.005)
        self.address = found[1]

    def kill(self):
        self._process.kill()
        self._process.wait()


class Proxy:
    """Passes calls on as bytes, and lists their methods in calls.

    faults[method] is a list of functions, one for each coming call. Each takes the
    call's context and the server's responses, and returns the responses to send.
    """

    def __init__(self, target):
        self.calls: list[str] = []
        self.faults: dict[str, list[Any]] = {}
        self._channel = grpc.insecure_channel(target)
        self._server = grpc.server(ThreadPoolExecutor(32))
        methods = service_pb2.DESCRIPTOR.services_by_name["ScoringService"].methods_by_name
        handlers = {
            name: grpc.stream_stream_rpc_method_handler(self._pass(name)) for name in methods
        }
        service = grpc.method_handlers_generic_handler("truthscore.v1.ScoringService", handlers)
        self._server.add_generic_rpc_handlers([service])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(0).wait()
        self._channel.close()

    def _pass(self, method):
        def forward(requests):
            yield from self._channel.stream_stream(f"/truthscore.v1.ScoringService/{method}")(
                iter(list(requests))
            )

        def handle(requests, context):
            self.calls.append(method)
            responses = forward(requests)
            if faults := self.faults.get(method):
                responses = faults.pop(0)(context, responses)
            try:
                yield from responses
            except grpc.RpcError as failure:
                context.set_trailing_metadata(failure.trailing_metadata())
                context.abort(failure.code(), failure.details())

        return handle


def break_after(count):
    """A fault that ends a call as UNAVAILABLE after so many responses."""

    def fault(context, responses):
        for _ in range(count):
            yield next(responses)
        context.abort(grpc.StatusCode.UNAVAILABLE, "cut")

    return fault
