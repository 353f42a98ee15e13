import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.harness import DEMO, ROOT, Proxy, Server, lacking
from truthscore import Client, Settings, _private, _servers


@pytest.fixture(scope="session", autouse=True)
def clean_environment():
    """Keep the user's own server, token and platform out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            ours = name.startswith(("TRUTHSCORE_", "MINOS_", "OTEL_", "PLATFORM_URL"))
            if ours and not name.startswith("TRUTHSCORE_TEST_"):
                patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def no_default_server(monkeypatch):
    """Keep the tests from whatever is at the real default address."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(_servers, "DEFAULT_ADDRESS", f"127.0.0.1:{deaf.getsockname()[1]}")
        yield


@pytest.fixture
def private(binary, monkeypatch, tmp_path):
    """Let this process and its children start private servers, with state of their own."""
    monkeypatch.setenv("PATH", f"{Path(binary).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "client/python/src"))
    monkeypatch.setenv("TRUTHSCORE_PRIVATE_SERVER", "1")
    monkeypatch.setenv("TRUTHSCORE_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.setenv("TRUTHSCORE_SAVED_VERSION_FILE", str(tmp_path / "version.json"))
    yield
    _private.stop()


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    if given := os.environ.get("TRUTHSCORE_TEST_BINARY"):
        return given
    if not shutil.which("go"):
        lacking("go")
    path = tmp_path_factory.mktemp("bin") / "truthscore"
    subprocess.run(["go", "build", "-o", path, "."], cwd=ROOT, check=True)
    return path


@pytest.fixture
def serve(binary, tmp_path_factory):
    """Start a real server, with an empty store, on the given flags."""
    with ExitStack() as stack:

        def start(*flags):
            server = Server(binary, tmp_path_factory.mktemp("state"), *flags)
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def proxy(server):
    with Proxy(server.address) as proxy:
        yield proxy


@pytest.fixture
def client(proxy):
    with Client(Settings(server=proxy.address)) as client:
        yield client


@pytest.fixture
def demo(tmp_path):
    """A copy of the demo's files that may be written beside."""
    return shutil.copytree(DEMO, tmp_path / "demo")


@pytest.fixture
def round_(demo):
    """What Client.score_vcf needs besides the queries."""
    return {
        "reference": demo / "ref.fa.gz",
        "truth": demo / "truth.vcf.gz",
        "mutations": demo / "mutations.vcf.gz",
        "region": "chr20:1-200000",
    }


@pytest.fixture
def job(demo):
    """The arguments as validators pass them."""
    return {
        "truth_vcf": str(demo / "truth.vcf.gz"),
        "query_vcf": str(demo / "hasty.vcf.gz"),
        "reference_fasta": str(demo / "ref.fa.gz"),
        "confident_bed": None,
        "region": "chr20:1-200000",
        "reference_sdf": str(demo / "ref.sdf"),
        "mutations_vcf": str(demo / "mutations.vcf.gz"),
    }
