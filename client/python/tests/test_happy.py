import gzip
import inspect
import json
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.harness import break_after, command_line, free_address, module
from truthscore import Client, HappyScorer, Settings, _uploads


@pytest.fixture
def scorer(client):
    return HappyScorer(client=client)


@pytest.fixture
def expected(binary, tmp_path, round_, job):
    flags = [f"--{name}={value}" for name, value in round_.items()]
    flags += ["--scoring-version=v2", "--rules=network"]
    return command_line(binary, tmp_path / "state", "vcf", *flags, job["query_vcf"])


def written(demo):
    return sorted(file.name for file in demo.iterdir() if file.name.startswith(("happy_", ".")))


def test_takes_the_validators_arguments_in_their_order(scorer, job):
    assert list(inspect.signature(scorer.score_vcf).parameters) == list(job)


def test_returns_the_metrics_from_the_server_in_the_environment(
    serve, monkeypatch, demo, job, expected
):
    monkeypatch.setenv("TRUTHSCORE_TOKEN", "a-token-for-the-tests")
    server = serve()
    monkeypatch.setenv("TRUTHSCORE_SERVER", server.address)

    metrics = HappyScorer(docker_image="any").score_vcf(**job)

    assert metrics == {**expected["metrics"], "happy_vcf_path": f"{demo}/happy_hasty.vcf.vcf.gz"}
    assert json.loads(json.dumps(metrics)) == metrics
    assert "score v" not in server.log.read_text(), "metrics alone were to be asked for"


def test_pysam_reads_the_annotated_vcf_through_its_index(scorer, job):
    pysam = module("pysam")
    metrics = scorer.score_vcf(**job)

    with pysam.VariantFile(metrics["happy_vcf_path"]) as vcf:
        assert list(vcf.header.samples) == ["TRUTH", "QUERY"]
        decisions = Counter(record.samples["QUERY"]["BD"] for record in vcf.fetch("chr20"))
    assert decisions["FP"] == metrics["region_fp_total"] > 0
    assert decisions["TP"] > 0


def test_a_plain_query_behind_a_link_is_annotated_beside_the_link(scorer, demo, job, tmp_path):
    (tmp_path / "calls").write_bytes(gzip.decompress(Path(job["query_vcf"]).read_bytes()))
    (demo / "miner_a.vcf").symlink_to(tmp_path / "calls")
    metrics = scorer.score_vcf(**job | {"query_vcf": demo / "miner_a.vcf"})
    assert metrics["happy_vcf_path"] == str(demo / "happy_miner_a.vcf.gz")


def test_score_returns_the_whole_result_under_het(scorer, job, expected):
    result = scorer.score(**job, round_id="round-1", scoring_version="v2")

    keys = "version", "version_source", "score", "no_score_reason", "v1", "v2_by_fp_zygosity"
    for key in (*keys, "classes", "metrics"):
        assert getattr(result, key) == expected[key], key
    assert result.score == result.v2_by_fp_zygosity["het"] != result.v2_by_fp_zygosity["call"]
    assert scorer.score(**job, round_id="round-1").version == "v2"
    assert scorer.score(**job, round_id="round-1", scoring_version="v1") is None


def test_a_missing_v2_is_none_and_keeps_v1(scorer, job):
    result = scorer.score(**job | {"mutations_vcf": None}, scoring_version="v2")
    assert (result.score, result.no_score_reason) == (None, "NO_TARGETS")
    assert result.v1 > 0


@pytest.mark.parametrize(("value", "strict"), [(" Yes ", True), ("0", False), ("", False)])
def test_passes_on_the_validators_strict_mode(serve, monkeypatch, job, value, strict):
    server = serve(f"--overcall-strict={not strict}")
    monkeypatch.setenv("MINOS_OVERCALL_STRICT", value)
    result = HappyScorer(client=Client(Settings(server=server.address))).score(**job)
    assert result
    assert result.message.provenance.overcall_strict == strict


def test_a_missing_bed_is_left_out_with_a_warning(scorer, job, caplog):
    assert scorer.score_vcf(**job | {"confident_bed": "gone.bed"}) == scorer.score_vcf(**job)
    assert "gone.bed" in caplog.text


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"region": "chr20:9-1"}, "INVALID_REGION"),
        ({"truth_vcf": "gone.vcf"}, "FILE_NOT_FOUND"),
        ({"reference_fasta": None}, "INVALID_REQUEST"),
    ],
)
def test_a_bad_request_is_none_and_leaves_no_stale_file(scorer, demo, job, caplog, change, reason):
    assert scorer.score_vcf(**job)
    assert scorer.score_vcf(**job | change) is None
    assert reason in caplog.text
    assert written(demo) == []


def test_a_bad_callset_is_none_and_leaves_no_stale_file(scorer, demo, job, caplog):
    assert scorer.score_vcf(**job)
    Path(job["query_vcf"]).write_text("<html>404</html>")
    assert scorer.score_vcf(**job) is None
    assert "MALFORMED_FILE" in caplog.text
    assert written(demo) == []


def test_an_unreachable_server_is_none_and_leaves_no_stale_file(scorer, demo, job, caplog):
    assert scorer.score_vcf(**job)
    lost = HappyScorer(client=Client(Settings(server=free_address(), retry_for=0.1)))
    assert lost.score_vcf(**job) is None
    assert lost.score(**job) is None
    assert "UNAVAILABLE" in caplog.text
    assert written(demo) == []


def test_a_stream_cut_within_the_files_leaves_them_whole(scorer, proxy, job):
    whole = Path(scorer.score_vcf(**job)["happy_vcf_path"]).read_bytes()
    proxy.faults["ScoreVCF"] = [break_after(8)]  # progress, six classes and a piece
    assert Path(scorer.score_vcf(**job)["happy_vcf_path"]).read_bytes() == whole
    assert proxy.calls.count("ScoreVCF") == 3


def test_a_file_that_cannot_be_written_is_none_and_leaves_no_other(scorer, demo, job):
    (demo / "happy_hasty.vcf.summary.csv").mkdir()
    assert scorer.score_vcf(**job) is None
    assert written(demo) == ["happy_hasty.vcf.summary.csv"]


def test_eight_threads_hash_and_upload_each_file_once(scorer, proxy, demo, job, monkeypatch):
    hashing = Mock(wraps=_uploads._hash)
    monkeypatch.setattr(_uploads, "_hash", hashing)
    monkeypatch.setattr(_uploads, "_LARGE_BYTES", 0)
    monkeypatch.setattr(_uploads, "_has_nothing_like", lambda *_: False)
    monkeypatch.setattr(_uploads, "_SETTLING_NS", 0)  # as if the files were not just written
    sources = [demo / "careful.vcf.gz", demo / "hasty.vcf.gz"] * 4
    queries = [shutil.copy(source, demo / f"miner_{i}.vcf.gz") for i, source in enumerate(sources)]
    together = threading.Barrier(8)

    def score(query):
        together.wait()
        metrics = scorer.score_vcf(**job | {"query_vcf": query})
        return Path(metrics.pop("happy_vcf_path")).read_bytes(), metrics

    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(score, queries))

    assert outcomes == outcomes[:2] * 4
    assert outcomes[0][1] != outcomes[1][1]
    assert len(hashing.call_args_list) == 3 + 8
    assert proxy.calls.count("Upload") == 3 + 2


def test_mutations_with_no_region_are_scored_around_the_targets(scorer, job):
    metrics = scorer.score_vcf(**job | {"region": None})
    assert 0 < metrics["f1_snp"] < 1
    assert metrics != scorer.score_vcf(**job)


def test_a_withheld_score_is_none_and_other_rules_give_it(client, scorer, job, caplog):
    text = gzip.decompress(Path(job["query_vcf"]).read_bytes()).decode()
    header = "".join(line for line in text.splitlines(True) if line.startswith("#"))
    Path(job["query_vcf"]).write_text(header)
    withheld = scorer.score(**job, scoring_version="v1")
    assert (withheld.score, withheld.no_score_reason) == (None, "NOTHING_FOUND")
    assert "NOTHING_FOUND" in caplog.text
    published = HappyScorer(client=client, rules="published").score(**job, scoring_version="v1")
    assert published
    assert published.score == pytest.approx(25, abs=0.001)


def test_a_callset_that_happy_would_fail_on_is_none(scorer, job, caplog):
    lines = gzip.decompress(Path(job["query_vcf"]).read_bytes()).decode().splitlines(True)
    cells = lines[-1].split("\t")
    cells[5] = "inf"
    Path(job["query_vcf"]).write_text("".join(lines[:-1]) + "\t".join(cells))
    assert scorer.score_vcf(**job) is None
    assert "HAPPY_WOULD_DIFFER" in caplog.text


def test_warnings_reach_the_logger(scorer, job, caplog):
    result = scorer.score(**job | {"region": "chr20:1-900000"})
    assert result.warnings
    assert all(warning in caplog.text for warning in result.warnings)
