"""What ScoreVCF and Rank give, gathered from their streams."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from truthscore._result import Result
from truthscore._table import Cells, Run, Table
from truthscore.v1 import vcf_pb2
from truthscore.v1.rank_pb2 import RankResponse

_SUFFIXES = {
    vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF: "vcf.gz",
    vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF_INDEX: "vcf.gz.tbi",
    vcf_pb2.OUTPUT_KIND_ANNOTATED_VCF_CSI: "vcf.gz.csi",
    vcf_pb2.OUTPUT_KIND_SUMMARY_CSV: "summary.csv",
}


@dataclass(frozen=True)
class Scores:
    """A Result for each callset, in the order given. Index it by position or by label."""

    results: list[Result]
    records: Table = field(repr=False)
    """With records or explain: the lines of the annotated VCFs, with any evidence."""
    differences: Table = field(repr=False)
    """With side_by_side: the errors that only one of the two callsets has."""
    ranking: Table = field(repr=False)
    """With rank: the callsets, best first, and each one's gap to the leader."""
    files: list[dict[str, bytes]] = field(repr=False)
    """With output_files: each callset's files by suffix, such as "vcf.gz" and "summary.csv"."""

    @classmethod
    def of(cls, events: Iterable[vcf_pb2.ScoreVCFResponse]) -> "Scores":
        """Read the stream of Client.score_vcf."""
        results: list[Result] = []
        records: list[Run] = []
        held: list[vcf_pb2.Record] = []
        differences: list[vcf_pb2.Difference] = []
        ranking = vcf_pb2.Ranking()
        chunks: list[dict[str, list[bytes]]] = [defaultdict(list)]
        for event in events:
            match event.WhichOneof("event"):
                case "records":
                    held += event.records.records
                case "output" if event.output.kind in _SUFFIXES:
                    chunks[-1][_SUFFIXES[event.output.kind]].append(event.output.data)
                case "result":
                    results.append(Result.of(event.result))
                    records.append(([event.result.label], held))
                    held = []
                    chunks.append(defaultdict(list))
                case "differences":
                    differences += event.differences.differences
                case "ranking":
                    ranking = event.ranking
        labelled = [([results[error.query_index].label], [error]) for error in differences]
        return cls(
            results=results,
            records=Table.of(vcf_pb2.Record, ["label"], records),
            differences=Table.of(vcf_pb2.Difference, ["label"], labelled),
            ranking=_standings(ranking),
            files=[{name: b"".join(parts) for name, parts in of.items()} for of in chunks[:-1]],
        )

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: int | str) -> Result:
        if not isinstance(key, str):
            return self.results[key]
        found = [result for result in self.results if result.label == key]
        if len(found) != 1:
            raise KeyError(f"{len(found)} callsets have the label {key!r}")
        return found[0]

    @property
    def table(self) -> Table:
        """A row for each callset: its scores, each class's counts, and the metrics."""
        return _table([result.cells() for result in self.results])

    def to_pandas(self) -> Any:
        """Return table as a pandas DataFrame."""
        return self.table.to_pandas()


@dataclass(frozen=True)
class Ranking:
    """Which config wins over several rounds."""

    configs: Table
    """Best first: each config's mean, sd, wins, gap to the leader, and any sweep."""
    scores: Table
    """A row for each callset, as in Scores.table, led by its round's index. label is its config."""
    results: list[Result] = field(repr=False)
    """The same callsets, round by round."""
    order_under_other_rules: list[str]
    """The configs, best first, if the other rules would order them otherwise."""

    @classmethod
    def of(cls, events: Iterable[RankResponse]) -> "Ranking":
        """Read the stream of Client.rank."""
        results, rows, ranking = [], [], vcf_pb2.Ranking()
        for event in events:
            if event.HasField("result"):
                results.append(Result.of(event.result))
                rows.append({"round_index": event.round_index} | results[-1].cells())
            elif event.HasField("ranking"):
                ranking = event.ranking
        return cls(_standings(ranking), _table(rows), results, [*ranking.order_under_other_rules])

    def to_pandas(self) -> Any:
        """Return configs as a pandas DataFrame."""
        return self.configs.to_pandas()


def _standings(ranking: vcf_pb2.Ranking) -> Table:
    return Table.of(vcf_pb2.Standing, [], [([], ranking.standings)])


def _table(rows: list[Cells]) -> Table:
    """A callset that could not be compared has no counts or metrics, so those are None."""
    blank = dict.fromkeys(column for row in rows for column in row)
    return Table([blank | row for row in rows], blank)
