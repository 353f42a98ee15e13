import inspect
import subprocess
import sys

from tests.harness import ROOT, lacking
from truthscore import Client
from truthscore.v1 import annotations_pb2, rank_pb2, service_pb2, vcf_pb2

PACKAGE = ROOT / "client/python"


def generated(folder):
    return {
        file.relative_to(folder): file.read_text()
        for file in folder.rglob("*_pb2.py*")
        if file.suffix != ".pyc"
    }


def unreachable(request, method):
    return set(request.DESCRIPTOR.fields_by_name) - set(inspect.signature(method).parameters)


def test_stubs_match_the_proto_files(tmp_path):
    status = subprocess.run([PACKAGE / "generate.sh", tmp_path]).returncode
    if status == 3:
        lacking("protoc-3.21")
    assert generated(PACKAGE / "src") == generated(tmp_path), "run `make generate`"


def test_the_client_covers_the_api():
    methods = {name.replace("_", "") for name in vars(Client)}
    for rpc in service_pb2.DESCRIPTOR.services_by_name["ScoringService"].methods:
        assert rpc.name.lower() in methods
    assert unreachable(vcf_pb2.ScoreVCFRequest, Client.score_vcf) == set()
    # The manifest fills the rounds. The table, calls or sheet fill these of the annotations.
    assert unreachable(rank_pb2.RankRequest, Client.rank) == {"rounds"}
    assert unreachable(annotations_pb2.ScoreAnnotationsRequest, Client.score_annotations) == {
        "inputs",
        "outputs",
        "folder",
        "skipped_files",
    }


def test_importing_needs_no_pandas_and_claims_no_one_elses_proto_files():
    script = """
import sys, truthscore
assert "pandas" not in sys.modules
for name, module in list(sys.modules.items()):
    if name.startswith("truthscore.") and name.endswith("_pb2"):
        file = module.DESCRIPTOR
        assert file.name.startswith("truthscore/") and file.package.startswith("truthscore.")
"""
    subprocess.run([sys.executable, "-c", script], cwd=PACKAGE / "src", check=True)
