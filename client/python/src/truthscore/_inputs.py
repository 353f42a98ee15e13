"""Turns the inputs that a caller names into the parts of a request."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from truthscore._files import Attachments, Source, StrPath, listed, name_of, text
from truthscore._folders import annotation_files, taxdump_files
from truthscore._rows import DataFrame, Row, Rows, csv_of, read_rows
from truthscore.v1.annotations_pb2 import ScoreAnnotationsRequest
from truthscore.v1.compare_pb2 import CompareVCFRequest
from truthscore.v1.files_pb2 import File
from truthscore.v1.rank_pb2 import RankRequest, RankRound
from truthscore.v1.vcf_pb2 import ScoreVCFRequest

Queries = Source | Iterable[Source] | Mapping[str, Source]


def add_queries(request: ScoreVCFRequest, files: Attachments, queries: Queries) -> None:
    if isinstance(queries, Mapping):
        labelled = [(str(label), source) for label, source in queries.items()]
    else:
        labelled = [(name_of(source), source) for source in listed(queries)]
    for index, (label, source) in enumerate(labelled):
        files.add(source, request.queries.add(label=label).vcf, index)


def add_manifest(request: RankRequest, files: Attachments, manifest: Rows) -> None:
    """Add a round for each truth and region, with a query for each of its rows."""
    rounds: dict[tuple[object, ...], RankRound] = {}
    names: set[str] = set()
    for row in read_rows(manifest, "the manifest", ["config", "query"]):
        if next(iter(row.cells.values())).startswith("#"):
            continue
        _check_manifest_row(row)
        paths = {name: row.path(name) for name in ("reference", "truth", "mutations", "confident")}
        name, region = row.get("round"), row.get("region").replace(",", "")
        targets = 0 if paths["mutations"] else _targets(row)
        # Rows that spell one file in two ways are still of one round.
        key = name, region, targets, *(path and Path(path).resolve() for path in paths.values())
        if key not in rounds:
            if name in names:
                raise ValueError(
                    f"{row.origin}: an earlier row gives the round {name} other inputs"
                )
            if name:
                names.add(name)
            name = name or str(len(rounds) + 1)
            rounds[key] = request.rounds.add(name=name, region=region, targets=targets)
            for field, path in paths.items():
                files.add(path, getattr(rounds[key], field))
        config = row.get("config")
        # A run that failed costs only its own score.
        absent = File(
            name=f"the callset of {config}", unreadable="its cell in the manifest is empty"
        )
        files.add(row.path("query") or absent, rounds[key].queries.add(label=config).vcf)


def _check_manifest_row(row: Row) -> None:
    for heading in "config", "reference", "truth":
        row.need(heading)
    # These may be blank, but a misspelt heading must not leave a round without them.
    for heading in "region", "targets" if "targets" in row.cells else "mutations":
        if heading not in row.cells:
            raise ValueError(f"{row.origin}: the column {heading} is missing")


def _targets(row: Row) -> int:
    # One blank cell makes pandas hold a whole column as floats.
    cell = row.get("targets").removesuffix(".0")
    if cell and not re.fullmatch(r"[1-9][0-9]{0,8}", cell):
        raise ValueError(f"{row.origin}: targets is {cell!r}, not a whole number above 0")
    return int(cell or 0)


def add_strata(
    request: CompareVCFRequest, files: Attachments, strata: StrPath | Mapping[str, Source]
) -> None:
    named = strata.items() if isinstance(strata, Mapping) else _listed_strata(Path(strata))
    for name, bed in named:
        files.add(bed, request.strata.add(name=name).bed)


def _listed_strata(listing: Path) -> list[tuple[str, Path]]:
    """Read hap.py's list. It tries each path from the working folder, then from the list's."""
    strata = []
    for number, line in enumerate(listing.read_text("utf-8-sig").splitlines(), 1):
        name, _, bed = (part.strip() for part in line.strip().partition("\t"))
        if name and not bed:
            raise ValueError(f"{listing} line {number}: want a name, a tab and a BED file")
        if name:
            strata.append((name, Path(bed) if Path(bed).exists() else listing.parent / bed))
    if not strata:
        raise ValueError(f"{listing} lists no strata")
    return strata


def add_table(
    request: ScoreAnnotationsRequest,
    files: Attachments,
    table: DataFrame | Source | Iterable[Source],
) -> None:
    if isinstance(table, DataFrame):
        table = csv_of(table).encode()
    elif isinstance(table, str | os.PathLike) and Path(table).is_dir():
        request.folder = True
        table, skipped = annotation_files(Path(table))
        for file, reason in skipped.items():
            request.skipped_files.add(name=text(file), reason=reason)
    for source in listed(table):
        files.add(source, request.inputs.add())


def add_calls(
    request: ScoreAnnotationsRequest, files: Attachments, calls: Mapping[str, Source]
) -> None:
    for key, source in calls.items():
        annotator, _, format_name = key.partition(":")
        files.add(source, request.outputs.add(annotator=annotator, format=format_name).file)


def add_sheet(request: ScoreAnnotationsRequest, files: Attachments, sheet: Rows) -> None:
    own = {"sample", "annotator", "path", "format", "truth"}
    for row in read_rows(sheet, "the sheet", ["sample", "annotator", "path"]):
        row.need("path")
        output = request.outputs.add(
            sample=row.need("sample"),
            annotator=row.get("annotator"),
            format=row.get("format"),
            columns={heading: cell for heading, cell in row.cells.items() if heading not in own},
            origin=row.origin,
        )
        files.add(row.path("path"), output.file)
        files.add(row.path("truth"), output.truth)


def add_taxdump(
    request: ScoreAnnotationsRequest, files: Attachments, taxdump: Source | Iterable[Source]
) -> None:
    if isinstance(taxdump, str | os.PathLike):
        taxdump = taxdump_files(Path(taxdump))
    for source in listed(taxdump):
        files.add(source, request.taxdump.add())
