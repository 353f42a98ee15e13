import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.harness import DEMO, ROOT, Proxy, Server, lacking
from truthscore import Client, Settings


@pytest.fixture(scope="session", autouse=True)
def clean_environment():
    """Keep the user's own server, token and platform out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            ours = name.startswith(("TRUTHSCORE_", "MINOS_", "OTEL_", "PLATFORM_URL"))
            if ours and not name.startswith("TRUTHSCORE_TEST_"):
                patch.delenv(name)
        yield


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
