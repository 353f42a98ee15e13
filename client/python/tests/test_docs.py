"""Runs the documentation's examples as pasted, but for the server's port."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.harness import ROOT, lacking, module


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def test_grpcurl_examples(serve):
    if not shutil.which("grpcurl"):
        lacking("grpcurl")
    server = serve("--data-root", "demo")
    events = []
    for example in examples("README.md", "sh") + examples("docs/api.md", "sh"):
        if example.startswith("grpcurl"):
            command = ["sh", "-ec", example.replace("127.0.0.1:50051", server.address)]
            printed = subprocess.check_output(command, cwd=ROOT, text=True)
            events += [json.loads(text) for text in re.findall(r"^\{.*?^\}", printed, re.M | re.S)]

    def each(kind):
        return [event[kind] for event in events if kind in event]

    careful, hasty = each("result")
    assert careful["score"] > hasty["score"] > 0
    assert [summary["rank"] for summary in each("summary")] == ["genus", "none"]
    assert all(scores["accuracy"] > 0 for scores in each("scores"))
    assert each("round")[-1]["roundId"]


@pytest.mark.parametrize("page", ["README.md", "client/python/README.md", "docs/validators.md"])
def test_python_examples(private, demo, page):
    module("pandas")
    script = "\n".join(examples(page, "python"))
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, cwd=demo.parent)
    assert re.search(rb"\d\.\d", printed)
    assert b"None" not in printed
