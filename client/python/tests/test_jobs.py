"""The one-call functions, held to what the command line prints."""

import gzip
import inspect
import subprocess

import pytest

import truthscore
from tests.harness import DEMO, command_line, module

pytestmark = pytest.mark.usefixtures("private")

QUERIES = {"careful": DEMO / "careful.vcf.gz", "hasty": DEMO / "hasty.vcf.gz"}
MANIFEST = [
    {
        "config": config,
        "query": f"{config}.vcf.gz",
        "reference": "ref.fa.gz",
        "truth": "truth.vcf.gz",
        "mutations": "mutations.vcf.gz",
        "region": region,
    }
    for region in ("chr20:1-100000", "chr20:100001-200000")
    for config in ("hasty", "careful")
]


@pytest.fixture
def cli(binary, tmp_path):
    return lambda *arguments: command_line(binary, tmp_path / "state", *arguments)


def flags(round_):
    return [f"--{name}={value}" for name, value in round_.items()]


def lines(rows, separator=","):
    return [separator.join(rows[0]), *(separator.join(row.values()) for row in rows)]


def test_help_shows_the_arguments():
    assert list(inspect.signature(truthscore.score_vcf).parameters)[:2] == ["queries", "reference"]


def test_no_score_is_missing_in_a_data_frame_and_not_zero(round_):
    module("pandas")
    scores = truthscore.score_vcf(QUERIES | {"gone": "gone.vcf"}, **round_, scoring_version="v2")
    frame = scores.to_pandas().set_index("label")
    assert frame.score.isna().tolist() == frame.f1_snp.isna().tolist() == [False, False, True]
    assert frame.score["hasty"] == scores["hasty"].score == scores[1].score
    assert frame.snp_hom_tp["careful"] == scores[0].classes["snp_hom"]["tp"]
    assert frame.no_score_reason["gone"] == "FILE_NOT_FOUND"


def test_polars(round_):
    polars = module("polars")
    scores = truthscore.score_vcf(QUERIES, **round_)
    assert scores.table.to_polars()["score"].to_list() == [result.score for result in scores]
    by_path = truthscore.score_annotations(DEMO / "reads.csv", rank="none")
    by_frame = truthscore.score_annotations(polars.read_csv(DEMO / "reads.csv"), rank="none")
    assert by_frame.quality_scores[:] == by_path.quality_scores[:]


def test_sweep(cli, round_):
    expected = cli("vcf", *flags(round_), "--sweep=QUAL", "--thresholds=10,40", QUERIES["hasty"])
    [result] = truthscore.score_vcf(QUERIES["hasty"], **round_, sweep="QUAL", thresholds=[10, 40])
    keys = "threshold", "calls", "score"
    assert [[row[k] for k in keys] for row in result.sweep] == [
        [row[k] for k in keys] for row in expected["sweep"]
    ]
    assert result.best_threshold == max(result.sweep, key=lambda row: row["score"])["threshold"]
    with pytest.raises(ValueError, match="needs sweep"):
        truthscore.score_vcf(QUERIES, **round_, thresholds=[10])


def test_evidence_side_by_side_and_rank(round_):
    scores = truthscore.score_vcf(QUERIES, **round_, explain=True, side_by_side=True, rank=True)
    hasty = scores["hasty"]
    assert sum(loss["points"] for loss in hasty.losses) == pytest.approx(100 - (hasty.score or 0))
    false = [r for r in scores.records if r["label"] == "hasty" and r["query_decision"] == "FP"]
    assert false
    assert all(record["calls"][0]["line"] > 0 for record in false)
    assert "hasty" in {difference["label"] for difference in scores.differences}
    leader, second = scores.ranking
    assert (leader["config"], leader["gap_points"]) == ("careful", None)
    assert second["gap_points"] == pytest.approx(leader["mean"] - second["mean"])


def test_targets_give_v2_with_no_mutations(round_):
    [whole] = truthscore.score_vcf(QUERIES["hasty"], **round_, scoring_version="v2")
    text = gzip.decompress(round_.pop("mutations").read_bytes()).decode()
    targets = sum(not line.startswith("#") for line in text.splitlines())
    [alone] = truthscore.score_vcf(
        QUERIES["hasty"], **round_, scoring_version="v2", targets=targets
    )
    assert (alone.score, alone.v1) == (whole.score, None)


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(lines(MANIFEST)).encode(),
        "\r\n".join(["\ufeffMy runs", "", *lines(MANIFEST, ";"), ";;;"]).encode(),
        "\r".join(lines(MANIFEST, "\t")).replace("config", "Config").encode(),
        gzip.compress("\n".join(lines(MANIFEST, ", ")).encode()),
    ],
    ids=["plain", "excel", "tabs", "gzip"],
)
def test_rank_from_a_manifest(cli, demo, content):
    (manifest := demo / "manifest.csv").write_text("\n".join(lines(MANIFEST)))
    expected = cli("rank", "--scoring-version=v2", manifest)["configs"]
    manifest.write_bytes(content)
    ranking = truthscore.rank(manifest, scoring_version="v2")
    keys = "config", "mean", "sd", "wins"
    assert [[c[k] for k in keys] for c in ranking.configs] == [
        [c[k] for k in keys] for c in expected
    ]
    assert [row["round_index"] for row in ranking.scores] == [0, 0, 1, 1]


def test_rank_from_rows_or_a_data_frame(monkeypatch):
    frame = module("pandas").DataFrame(MANIFEST)
    monkeypatch.chdir(DEMO)
    ranking = truthscore.rank(MANIFEST)
    assert ranking.to_pandas().config.tolist() == ["careful", "hasty"]
    assert truthscore.rank(frame).configs[:] == ranking.configs[:]


def test_a_manifest_may_spell_a_file_in_two_ways_and_lack_a_callset(monkeypatch):
    monkeypatch.chdir(DEMO)
    failed = MANIFEST[0] | {"query": "", "truth": DEMO.resolve() / "truth.vcf.gz"}
    scores = truthscore.rank([failed, MANIFEST[1], MANIFEST[1] | {"config": "#off"}]).scores
    assert [(row["round_index"], row["score"] is None) for row in scores] == [(0, True), (0, False)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mutations,", "mutation,", "line 2: the column mutations is missing"),
        ("100001", "100,001", "line 4: the row has more cells"),
        ("\nhasty,", "\n,", "line 2: the row has no config"),
        ("truth,", "query,", "line 1: two columns are headed 'query'"),
        ("config", "name", "no header with the columns config, query"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_line(tmp_path, old, new, message):
    (manifest := tmp_path / "m.csv").write_text("\n".join(lines(MANIFEST)).replace(old, new))
    with pytest.raises(ValueError, match=message):
        truthscore.rank(manifest)


def test_compare_writes_the_commands_files(binary, demo, tmp_path):
    (demo / "half.bed").write_text("chr20\t0\t100000\n")
    (strata := demo / "strata.tsv").write_text("half\thalf.bed\n")
    truth, query, reference = demo / "truth.vcf.gz", QUERIES["hasty"], demo / "ref.fa.gz"
    arguments = truth, query, "-r", reference, "--pass-only", "--stratification", strata
    subprocess.run([binary, "compare", *arguments, "-o", tmp_path / "cli"], check=True)

    comparison = truthscore.compare_vcf(
        truth, query, reference=reference, strata=strata, pass_only=True, output_files=True
    )
    comparison.write(tmp_path / "python")

    for name in "summary.csv", "extended.csv":
        assert (tmp_path / f"python.{name}").read_text() == (tmp_path / f"cli.{name}").read_text()
    assert {row["type"] for row in comparison.summary} == {"SNP", "INDEL"}
    assert "half" in {row["subset"] for row in comparison.extended}
    with pytest.raises(ValueError, match="passonly"):
        truthscore.compare_vcf(truth, query, reference=reference, passonly=True)


def test_annotations_at_several_ranks(cli):
    arguments = "--taxdump", DEMO / "taxdump", DEMO / "reads.csv"
    scores = truthscore.score_annotations(
        DEMO / "reads.csv", taxdump=DEMO / "taxdump", rank=["genus", "species"]
    )
    for rank in "genus", "species":
        expected = cli("annotations", "--rank", rank, *arguments)
        for table, key in ("quality_scores", "f1_macro"), ("classification", "sensitivity"):
            ours = [row for row in getattr(scores, table) if row["rank"] == rank]
            assert [row[key] for row in ours] == [row[key] for row in expected[table]]
    first = scores.quality_scores[0]
    keys = "rank", "group", "annotator"
    cells = [cell for cell in scores.confusion if all(cell[k] == first[k] for k in keys)]
    assert sum(cell["reads"] for cell in cells) == first["n_reads"]
    assert scores.names[cells[0]["truth"]]


def test_annotations_from_calls_and_from_a_sheet(tmp_path):
    (truth := tmp_path / "truth.tsv").write_text("r1\t562\nr2\t562\n")
    (good := tmp_path / "good.txt").write_text("C\tr1\t562\nC\tr2\t562\n")
    (tmp_path / "half.txt").write_text("C\tr1\t562\nC\tr2\t561\n")
    calls = truthscore.score_annotations(calls={"mine:kaiju": good}, truth=truth, rank="none")
    assert [calls.quality_scores[0][key] for key in ("annotator", "accuracy")] == ["mine", 1]

    (sheet := tmp_path / "sheet.csv").write_text(
        "sample,annotator,path,truth,Site\na,kaiju,good.txt,truth.tsv,gut\nb,kaiju,half.txt,truth.tsv,skin"
    )
    scores = truthscore.score_annotations(sheet=sheet, by="site", rank="none")
    rows = [row for row in scores.quality_scores if row["annotator"] == "kaiju"]
    assert {row["group"]: row["accuracy"] for row in rows} == {"all": 0.75, "gut": 1, "skin": 0.5}
    assert [output["reads"] for output in scores.outputs] == [2, 2]
