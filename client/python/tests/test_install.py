"""Installs the package as users do, in a fresh environment outside the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv

import pytest

from tests.harness import ROOT, lacking, module

SCORE = """
import importlib.metadata, json, sys, truthscore
assert truthscore.__file__.startswith(sys.prefix)
metrics = truthscore.HappyScorer().score_vcf(**json.loads(sys.argv[1]))
print(json.dumps([importlib.metadata.version("truthscore"), metrics]))
"""


class Environment:
    """A virtual environment that borrows grpcio and protobuf, so as to need no network."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder = folder
        self.bin = folder / "bin"
        [packages] = folder.glob("lib/*/site-packages")
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def run(self, program, *arguments, path=""):
        settings = {
            "PATH": f"{self.bin}{os.pathsep}{path}".rstrip(os.pathsep),
            "TRUTHSCORE_PRIVATE_SERVER": "1",
            "TRUTHSCORE_STATE_DIR": str(self.folder / "state"),
            "TRUTHSCORE_SAVED_VERSION_FILE": str(self.folder / "version.json"),
        }
        run = subprocess.run(
            [self.bin / program, *arguments],
            cwd=self.folder,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stderr
        return run

    def install(self, source, path=""):
        options = "--no-index", "--no-cache-dir", "--disable-pip-version-check"
        self.run("python", "-m", "pip", "install", *options, source, path=path)

    def check_that_it_scores(self, job, round_):
        """Nothing but the environment is on PATH, and so no Go."""
        version, metrics = json.loads(self.run("python", "-c", SCORE, json.dumps(job)).stdout)
        flags = [f"--{name}={value}" for name, value in round_.items()]
        printed = self.run(
            "truthscore", "vcf", "--json", "--rules=network", *flags, job["query_vcf"]
        )
        result = json.loads(printed.stdout)
        assert result["score"] > 0
        assert metrics == result["metrics"] | {"happy_vcf_path": metrics["happy_vcf_path"]}
        assert self.run("truthscore", "--version").stdout.split()[-1] == version


@pytest.fixture
def environment(tmp_path):
    module("pip")
    for tool in "go", "git":
        if not shutil.which(tool):
            lacking(tool)
    return Environment(tmp_path / "environment")


def build(*arguments):
    command = [sys.executable, ROOT / "client/python/backend/truthscore_build.py", *arguments]
    return arguments[1] / subprocess.check_output(command, text=True).strip()


def test_the_wheel_scores_with_no_go_and_no_server(environment, tmp_path, job, round_, monkeypatch):
    system = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], text=True).split()
    environment.install(build("wheel", tmp_path / "dist", "-".join(system)))
    environment.check_that_it_scores(job, round_)

    monkeypatch.setenv("TRUTHSCORE_MINOS", "on")
    modules = environment.run("python", "-c", "import sys; print(*sys.modules)").stdout.split()
    assert "truthscore_minos" in modules
    assert "grpc" not in modules


def test_the_sdist_builds_the_program(environment, tmp_path, job, round_):
    environment.install(build("sdist", tmp_path), path=os.environ["PATH"])
    environment.check_that_it_scores(job, round_)


def test_with_no_go_the_client_is_installed_alone_and_says_so(environment, job):
    environment.install(ROOT / "client/python")
    run = environment.run("python", "-c", SCORE, json.dumps(job))
    assert json.loads(run.stdout)[1] is None
    assert "installed without the truthscore program" in run.stderr
