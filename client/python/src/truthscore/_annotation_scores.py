"""What ScoreAnnotations gives, gathered from its stream."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from truthscore._table import Run, Table
from truthscore.v1 import annotations_pb2 as pb

_SECTION = "rank", "group"
_ANNOTATOR = *_SECTION, "annotator"


@dataclass(frozen=True)
class AnnotationScores:
    """The tables of `truthscore annotations`. Each row starts with its rank and group."""

    quality_scores: Table
    """SamovaR's scores, for each annotator."""
    classification: Table = field(repr=False)
    """Sensitivity and precision, of reads and of taxa, for each annotator."""
    purity: Table = field(repr=False)
    """How well each annotator's calls on each true taxon agree."""
    confusion: Table = field(repr=False)
    """The reads of each true taxon by call. It is empty with scores_only."""
    false_taxa: Table = field(repr=False)
    """The taxa that were called but are the truth of no read. It is empty with scores_only."""
    outputs: Table = field(repr=False)
    """How each classifier's output joined the others of its sample."""
    names: dict[str, str] = field(repr=False)
    """The scientific name of each label that has one."""
    notes: list[str]
    """What the scores do not show."""
    summary: pb.AnnotationSummary = field(repr=False)
    """What was read."""
    combined_table: bytes = field(repr=False)
    """With combined_table: all reads, as CSV."""

    @classmethod
    def of(cls, events: Iterable[pb.ScoreAnnotationsResponse]) -> "AnnotationScores":
        """Read the stream of Client.score_annotations."""
        runs: dict[str, list[Run]] = defaultdict(list)
        names: dict[str, str] = {}
        notes: list[str] = []
        combined: list[bytes] = []
        summary, section = pb.AnnotationSummary(), ("", "")
        for event in events:
            kind = event.WhichOneof("event") or ""
            part: Any = getattr(event, kind, None)
            match kind:
                case "summary":
                    summary, section = part, (part.rank, "all")
                case "section":
                    section = part.rank, part.group
                case "scores" | "classification":
                    runs[kind].append((section, [part]))
                case "purity" | "false_taxa":
                    runs[kind].append(((*section, part.annotator), part.taxa))
                case "uncollapsed_confusion":
                    runs[kind].append(((*section, part.annotator), part.cells))
                case "outputs":
                    runs[kind].append(((), part.outputs))
                case "taxa" | "called_taxa":
                    names |= {taxon.label: taxon.name for taxon in part.taxa if taxon.name}
                case "notes":
                    notes += part.notes
                case "combined_table":
                    combined.append(part)
        return cls(
            quality_scores=Table.of(pb.AnnotatorScores, _SECTION, runs["scores"]),
            classification=Table.of(pb.Classification, _SECTION, runs["classification"]),
            purity=Table.of(pb.TaxonPurity, _ANNOTATOR, runs["purity"]),
            confusion=Table.of(pb.ConfusionCell, _ANNOTATOR, runs["uncollapsed_confusion"]),
            false_taxa=Table.of(pb.FalseTaxon, _ANNOTATOR, runs["false_taxa"]),
            outputs=Table.of(pb.OutputSummary, (), runs["outputs"]),
            names=names,
            notes=notes,
            summary=summary,
            combined_table=b"".join(combined),
        )

    def to_pandas(self) -> Any:
        """Return quality_scores as a pandas DataFrame."""
        return self.quality_scores.to_pandas()
