"""The switch, on a stand-in for the Minos checkout."""

import json
import os
import subprocess
import sys

import pytest

from tests.harness import ROOT
from truthscore import HappyScorer

SCORING = """
import json, os

class HappyScorer:
    def __init__(self, docker_image=None):
        self.docker_image = docker_image

    def score_vcf(self, truth_vcf, query_vcf, reference_fasta=None, confident_bed=None,
                  region=None, reference_sdf=None, mutations_vcf=None):
        return json.loads(os.environ["THEIR_METRICS"])
"""
VALIDATOR = """
import json, logging, sys
from utils import HappyScorer

logging.getLogger("truthscore").setLevel(logging.CRITICAL)  # as Bittensor does
print(json.dumps(HappyScorer(docker_image="image").score_vcf(**json.loads(sys.argv[1]))))
"""


@pytest.fixture
def checkout(tmp_path):
    for name, text in {
        "utils/__init__.py": "from .scoring import HappyScorer",
        "utils/scoring.py": SCORING,
        "neurons/__init__.py": "",
        "neurons/validator.py": VALIDATOR,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def validate(private, checkout, job):
    def run(setting, theirs=None):
        # addsitedir reads the .pth file, as Python does for an installed package.
        start = f"import runpy, site; site.addsitedir({str(ROOT / 'client/python/src')!r}); "
        command = [sys.executable, "-c", start + "runpy.run_module('neurons.validator')"]
        settings = {"TRUTHSCORE_MINOS": setting, "THEIR_METRICS": json.dumps(theirs)}
        return subprocess.run(
            [*command, json.dumps(job)],
            cwd=checkout,
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )

    return run


def test_on_scores_with_truthscore_and_says_so(validate, job):
    run = validate("on", {"f1_snp": 0.5})
    assert json.loads(run.stdout) == HappyScorer().score_vcf(**job)
    assert "scoring in place of Minos's HappyScorer" in run.stderr


@pytest.mark.parametrize("setting", ["", "off"])
def test_off_changes_nothing(validate, setting):
    run = validate(setting, {"f1_snp": 0.5})
    assert (json.loads(run.stdout), run.stderr) == ({"f1_snp": 0.5}, "")


def test_shadow_returns_theirs_and_logs_how_ours_compare(validate, job, demo):
    ours = HappyScorer().score_vcf(**job) or {}
    (annotated := demo / "happy_hasty.vcf.vcf.gz").write_text("theirs")
    for theirs, logged in [
        (ours, "hasty.vcf.gz agrees"),
        (ours | {"f1_snp": 0.5}, f"f1_snp is 0.5 by hap.py and {ours['f1_snp']} by truthscore\n"),
        (None, "only truthscore gave metrics"),
    ]:
        run = validate("shadow", theirs)
        assert json.loads(run.stdout) == theirs
        assert logged in run.stderr
    assert annotated.read_text() == "theirs"


def test_a_failure_in_the_shadow_costs_no_score(validate, job):
    job["truth_vcf"] = "gone.vcf"
    run = validate("shadow", {"f1_snp": 0.5})
    assert json.loads(run.stdout) == {"f1_snp": 0.5}
    assert "truthscore failed: FILE_NOT_FOUND" in run.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("utils/scoring.py", "mutations_vcf=None", "mutations_vcf=None, x=1", "signature"),
        ("utils/scoring.py", "def score_vcf", "def score", "no class HappyScorer with"),
        ("utils/scoring.py", SCORING, "from .happy import HappyScorer", "no longer has"),
        ("neurons/validator.py", "HappyScorer", "OtherScorer", "no longer has"),
    ],
)
def test_a_changed_class_stops_the_validator(validate, checkout, file, old, new, message):
    (checkout / file).write_text((checkout / file).read_text().replace(old, new))
    run = validate("on")
    assert (run.returncode, run.stdout) == (1, "")
    assert message in run.stderr


def test_a_misspelt_setting_stops_the_validator(validate):
    assert "not on, shadow or off" in validate("shadwo").stderr
