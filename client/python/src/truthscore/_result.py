"""A callset's result in plain values."""

from dataclasses import dataclass, field

from truthscore._table import Cells, Table
from truthscore.v1 import round_pb2, vcf_pb2


@dataclass(frozen=True)
class Result:
    """What became of one callset, under the names that `truthscore vcf --json` uses.

    Protobuf reads an absent number as 0. Here it is None, so that no score is never
    taken for a score of 0.
    """

    label: str
    version: str | None
    """Either "v1" or "v2"; None for metrics alone."""
    version_source: str | None
    """One of "request", "network", "saved" and "default"."""
    score: float | None
    """From 0 to 100, under the round's version."""
    no_score_reason: str | None
    """Such as "MALFORMED_FILE". The message's no_score says more."""
    v1: float | None
    """Given under v2 too."""
    v2_by_fp_zygosity: dict[str, float] | None
    """v2 under the rules "call" and "het"."""
    classes: dict[str, dict[str, int]]
    """The "tp", "fn" and "fp" of each v2 class."""
    metrics: dict[str, float]
    message: vcf_pb2.Result = field(repr=False)
    """All that the server said."""
    happy_vcf_path: str | None = None
    """Where HappyScorer wrote the annotated VCF."""

    @classmethod
    def of(cls, message: vcf_pb2.Result) -> "Result":
        """Read the result event of a stream."""
        has, v2 = message.HasField, message.v2
        version = round_pb2.ScoringVersion.Name(message.round.version)
        source = round_pb2.VersionSource.Name(message.round.source)
        return cls(
            label=message.label,
            version=_last_word(version) if has("round") else None,
            version_source=_last_word(source) if has("round") else None,
            score=message.score if has("score") else None,
            no_score_reason=message.no_score.reason if has("no_score") else None,
            v1=message.v1.score if has("v1") else None,
            v2_by_fp_zygosity={"call": v2.score_call, "het": v2.score_het} if has("v2") else None,
            classes={c.name: {"tp": c.tp, "fn": c.fn, "fp": c.fp} for c in message.classes},
            metrics=dict(sorted(message.metrics.items())),
            message=message,
        )

    @property
    def rules(self) -> str | None:
        """Either "published" or "network"."""
        rules = self.message.provenance.rules
        return _last_word(vcf_pb2.Rules.Name(rules)) if rules else None

    @property
    def warnings(self) -> list[str]:
        """What to know before trusting the score."""
        return [tally.message for tally in self.message.warnings]

    @property
    def losses(self) -> Table:
        """With explain: the parts of the points lost, largest first."""
        return Table.of(vcf_pb2.Loss, [], [([], self.message.losses)])

    @property
    def sweep(self) -> Table:
        """With sweep: the score at each threshold."""
        return Table.of(vcf_pb2.Cutoff, [], [([], self.message.sweep.cutoffs)])

    @property
    def best_threshold(self) -> float | None:
        """With sweep: the threshold that scores highest."""
        sweep = self.message.sweep
        return sweep.best_threshold if sweep.HasField("best_threshold") else None

    def cells(self) -> Cells:
        """Return the result as a row: the scores, each class's counts, then the metrics."""
        names = "label", "version", "rules", "score", "no_score_reason", "v1"
        counts = {f"{name}_{k}": n for name, of in self.classes.items() for k, n in of.items()}
        return {name: getattr(self, name) for name in names} | counts | self.metrics


def _last_word(enum_name: str) -> str:
    return enum_name.rpartition("_")[2].lower()
