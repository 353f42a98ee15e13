"""The blocking client."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import Literal

from google.protobuf.message import Message

from truthscore import _inputs
from truthscore._connection import Connection
from truthscore._files import Attachments, LocalFile, Source, StrPath
from truthscore._relay import Event
from truthscore._rows import DataFrame, Rows
from truthscore._settings import Settings, switch
from truthscore._uploads import find_missing, upload
from truthscore._warnings import logging_warnings
from truthscore.v1 import round_pb2
from truthscore.v1.annotations_pb2 import ScoreAnnotationsRequest, ScoreAnnotationsResponse
from truthscore.v1.compare_pb2 import CompareVCFRequest, CompareVCFResponse
from truthscore.v1.rank_pb2 import RankRequest, RankResponse
from truthscore.v1.vcf_pb2 import ScoreVCFRequest, ScoreVCFResponse, SweepOptions

Version = Literal["v1", "v2"]
Rules = Literal["published", "network"]
FpZygosity = Literal["call", "het"]


class Client:
    """Calls one or more servers, or a private one. Threads and processes may share it.

    A file is uploaded only if the server lacks it, and a call that failed for a passing
    cause is repeated. A call that fails for good raises Error. Warnings go to the logger
    "truthscore".
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._connection = Connection(settings or Settings())

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End all calls and connections."""
        self._connection.servers().close()

    def score_vcf(
        self,
        queries: _inputs.Queries,
        *,
        reference: Source,
        truth: Source,
        mutations: Source | None = None,
        confident: Source | None = None,
        region: str | None = None,
        around_targets: bool = False,
        targets: int | None = None,
        round_id: str | None = None,
        scoring_version: Version | None = None,
        rules: Rules | None = None,
        fp_zygosity: FpZygosity | None = None,
        overcall_strict: bool | None = None,
        sample: str | None = None,
        truth_sample: str | None = None,
        query_sample: str | None = None,
        metrics_only: bool = False,
        records: Literal["errors", "all"] | None = None,
        output_files: bool = False,
        explain: bool = False,
        sweep: str | None = None,
        thresholds: Iterable[float] = (),
        rank: bool = False,
        side_by_side: bool = False,
        reference_sdf: str | None = None,
        plain_comparison: bool = False,
    ) -> Generator[ScoreVCFResponse, None, None]:
        """Score callsets against a truth set.

        A mapping's keys are the queries' labels; otherwise their names are. sweep names the
        field to cut at the thresholds. The other arguments are the fields of ScoreVCFRequest.
        A callset with no score is a result, not an error.
        """
        request = ScoreVCFRequest(
            region=region,
            around_targets=around_targets,
            targets=targets,
            round_id=round_id,
            scoring_version=_enum("SCORING_VERSION", scoring_version),
            rules=_enum("RULES", rules),
            fp_zygosity=_enum("FP_ZYGOSITY", fp_zygosity),
            sample=sample,
            truth_sample=truth_sample,
            query_sample=query_sample,
            metrics_only=metrics_only,
            records=_enum("RECORD_SELECTION", records),
            output_files=output_files,
            explain=explain,
            sweep=_sweep(sweep, thresholds),
            rank=rank,
            side_by_side=side_by_side,
            reference_sdf=reference_sdf,
            plain_comparison=plain_comparison,
        )
        _set_strict(request, overcall_strict)
        files = Attachments()
        files.add(reference, request.reference)
        files.add(truth, request.truth)
        files.add(mutations, request.mutations)
        files.add(confident, request.confident)
        _inputs.add_queries(request, files, queries)
        return self._stream("ScoreVCF", request, files, ScoreVCFResponse)

    def rank(
        self,
        manifest: Rows,
        *,
        scoring_version: Version | None = None,
        rules: Rules | None = None,
        fp_zygosity: FpZygosity | None = None,
        overcall_strict: bool | None = None,
        around_targets: bool = False,
        truth_sample: str | None = None,
        query_sample: str | None = None,
        sweep: str | None = None,
        thresholds: Iterable[float] = (),
    ) -> Generator[RankResponse, None, None]:
        """Score several configs on several rounds, and tell whether a lead is more than noise.

        The manifest has a row for each callset, with the columns config, query, reference,
        truth, mutations and region, and perhaps round, confident and targets.
        """
        request = RankRequest(
            scoring_version=_enum("SCORING_VERSION", scoring_version),
            rules=_enum("RULES", rules),
            fp_zygosity=_enum("FP_ZYGOSITY", fp_zygosity),
            around_targets=around_targets,
            truth_sample=truth_sample,
            query_sample=query_sample,
            sweep=_sweep(sweep, thresholds),
        )
        _set_strict(request, overcall_strict)
        files = Attachments()
        _inputs.add_manifest(request, files, manifest)
        return self._stream("Rank", request, files, RankResponse)

    def compare_vcf(
        self,
        /,
        truth: Source,
        query: Source,
        *,
        reference: Source,
        confident: Source | None = None,
        targets: Source | None = None,
        regions: Source | None = None,
        locations: str | Iterable[str] = (),
        strata: StrPath | Mapping[str, Source] | None = None,
        engine: Literal["xcmp", "vcfeval"] | None = None,
        sex: Literal["auto", "male", "female"] | None = None,
        output_files: bool = False,
        **options: object,
    ) -> Generator[CompareVCFResponse, None, None]:
        """Compare a callset with a truth set as hap.py does, with xcmp unless told otherwise.

        strata maps names to BED files, or is the list that hap.py's --stratification takes.
        The options are the other fields of CompareVCFRequest, such as pass_only=True or
        roc_field="FORMAT.GQ". An unknown one raises ValueError.
        """
        for name in "drop_filters", "roc_ignored_filters":
            if isinstance(words := options.get(name), str):
                options[name] = words.split(",")  # Protobuf would take each letter for a filter.
        request = CompareVCFRequest(
            locations=locations.split(",") if isinstance(locations, str) else locations,
            engine=_enum("MATCH_ENGINE", engine),
            sex=_enum("SEX", sex),
            output_files=output_files,
            **options,  # type: ignore[arg-type]
        )
        files = Attachments()
        files.add(truth, request.truth)
        files.add(query, request.query)
        files.add(reference, request.reference)
        files.add(confident, request.confident)
        files.add(targets, request.targets)
        files.add(regions, request.regions)
        if strata is not None:
            _inputs.add_strata(request, files, strata)
        return self._stream("CompareVCF", request, files, CompareVCFResponse)

    def score_annotations(
        self,
        table: Source | DataFrame | Sequence[Source] | None = None,
        *,
        calls: Mapping[str, Source] | None = None,
        sheet: Rows | None = None,
        truth: Source | None = None,
        rank: str | Iterable[str] | None = None,
        by: str | None = None,
        taxdump: Source | Sequence[Source] = (),
        sample_fields: int | None = None,
        round_id: str | None = None,
        scoring_version: Version | None = None,
        scores_only: bool = False,
        combined_table: bool = False,
    ) -> Generator[ScoreAnnotationsResponse, None, None]:
        """Score taxonomic annotators, from one of table, calls and sheet.

        table may also be a folder, or a list, of tables or classifiers' outputs. calls maps
        "ANNOTATOR" or "ANNOTATOR:FORMAT" to one sample's outputs. sheet has a row for each
        output. taxdump, a folder or an archive, stands in for the server's.
        """
        if sum(given is not None for given in (table, calls, sheet)) != 1:
            raise ValueError("give exactly one of table, calls and sheet")
        request = ScoreAnnotationsRequest(
            rank=rank if rank is None or isinstance(rank, str) else ",".join(rank),
            by=by,
            sample_fields=sample_fields,
            round_id=round_id,
            scoring_version=_enum("SCORING_VERSION", scoring_version),
            scores_only=scores_only,
            combined_table=combined_table,
        )
        files = Attachments()
        if table is not None:
            _inputs.add_table(request, files, table)
        if calls is not None:
            _inputs.add_calls(request, files, calls)
        if sheet is not None:
            _inputs.add_sheet(request, files, sheet)
        files.add(truth, request.truth)
        _inputs.add_taxdump(request, files, taxdump)
        return self._stream("ScoreAnnotations", request, files, ScoreAnnotationsResponse)

    def resolve_round(
        self, round_id: str = "", scoring_version: Version | None = None
    ) -> round_pb2.RoundVersion:
        """Tell which scoring version a round uses, settling it if the round is new."""
        version = _enum("SCORING_VERSION", scoring_version)
        request = round_pb2.ResolveRoundRequest(round_id=round_id, scoring_version=version)
        return self._connection.ask(
            lambda call: call.ask("ResolveRound", request, round_pb2.ResolveRoundResponse)
        ).round

    def forget_round(self, round_id: str) -> round_pb2.RoundVersion | None:
        """Drop a round's version, and return what it was, or None for an unknown round."""
        request = round_pb2.ForgetRoundRequest(round_id=round_id)
        response = self._connection.ask(
            lambda call: call.ask("ForgetRound", request, round_pb2.ForgetRoundResponse)
        )
        return response.round if response.HasField("round") else None

    def upload(self, source: StrPath | bytes) -> str:
        """Store a file on the server and return its SHA-256. Scoring does this as needed."""
        file = LocalFile(source)
        return self._connection.ask(lambda call: upload(call, file))

    def find_missing_files(self, digests: Sequence[str]) -> list[str]:
        """Return the SHA-256 digests that the server has no file for."""
        return self._connection.ask(lambda call: find_missing(call, digests))

    def _stream(
        self, method: str, request: Message, files: Attachments, event: type[Event]
    ) -> Generator[Event, None, None]:
        return logging_warnings(self._connection.stream(method, request, files, event))


def _enum(prefix: str, word: str | None) -> str | None:
    return f"{prefix}_{word.strip().upper()}" if word else None


def _sweep(field: str | None, thresholds: Iterable[float]) -> SweepOptions | None:
    options = SweepOptions(field=field, thresholds=list(thresholds))
    if options.thresholds and not field:
        raise ValueError("thresholds needs sweep, the field that they apply to")
    return options if field else None


def _set_strict(request: ScoreVCFRequest | RankRequest, strict: bool | None) -> None:
    if strict is None:
        strict = switch("MINOS_OVERCALL_STRICT")
    if strict is not None:
        request.overcall_strict = strict
