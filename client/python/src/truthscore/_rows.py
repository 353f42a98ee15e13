"""Reads the small tables that list files: sheets and manifests."""

import csv
import gzip
import io
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from truthscore._files import StrPath, text

# Far more than a row for each file that a request may name.
_MAX_BYTES = 16 << 20


@runtime_checkable
class PandasFrame(Protocol):
    """What is used of a pandas DataFrame, so that pandas need not be installed."""

    def to_csv(self, *, index: bool) -> str: ...


@runtime_checkable
class PolarsFrame(Protocol):
    """What is used of a Polars DataFrame."""

    def write_csv(self) -> str: ...


DataFrame = PandasFrame | PolarsFrame
Rows = StrPath | DataFrame | Iterable[Mapping[str, Any]]
"""A CSV or TSV file, a DataFrame, or a dict for each row."""


def csv_of(frame: DataFrame) -> str:
    return frame.to_csv(index=False) if isinstance(frame, PandasFrame) else frame.write_csv()


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    """By lower-case heading, with no space around them."""
    origin: str
    """Where it was written, such as "sheet.csv line 3"."""
    folder: str
    """What its paths are relative to."""

    def get(self, heading: str) -> str:
        return self.cells.get(heading, "")

    def need(self, heading: str) -> str:
        if not self.get(heading):
            raise ValueError(f"{self.origin}: the row has no {heading}")
        return self.get(heading)

    def path(self, heading: str) -> str | None:
        cell = self.get(heading)
        # Going up must start from a link's target, not from its name.
        folder = Path(self.folder).resolve() if cell.startswith("..") else self.folder
        return os.path.normpath(Path(folder, cell)) if cell else None


def read_rows(source: Rows, what: str, headings: Sequence[str]) -> list[Row]:
    """Return the rows that are not blank. Those above the one with the headings are a title."""
    if isinstance(source, str | os.PathLike):
        what, folder = text(source), str(Path(source).parent)
        rows = _parse(_read(Path(source)), what, folder, headings)
    elif isinstance(source, DataFrame):
        rows = _parse(csv_of(source), what, "", headings)
    else:
        rows = (
            Row({k.strip().lower(): _cell(v) for k, v in cells.items()}, f"{what} row {i}", "")
            for i, cells in enumerate(source, 1)
        )
    if found := [row for row in rows if any(row.cells.values())]:
        return found
    raise ValueError(f"{what} has no rows")


def _cell(value: object) -> str:
    blank = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if blank else str(value).strip()


def _read(path: Path) -> str:
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        try:
            content = (gzip.GzipFile(fileobj=file) if packed else file).read(_MAX_BYTES + 1)
            if len(content) > _MAX_BYTES:
                raise ValueError(f"{path} is larger than {_MAX_BYTES >> 20} MiB")
            return content.decode("utf-8-sig")
        except (EOFError, UnicodeDecodeError) as error:
            raise ValueError(f"{path} is not whole UTF-8 text: {error}") from None


def _parse(content: str, name: str, folder: str, headings: Sequence[str]) -> Iterator[Row]:
    for separator in ",\t;":
        lines = _lines(content, name, separator)
        for origin, cells in lines:
            header = [cell.strip("# ").lower() for cell in cells]
            if not set(headings) <= set(header):
                continue
            if twice := [heading for heading in header if heading and header.count(heading) > 1]:
                raise ValueError(f"{origin}: two columns are headed {twice[0]!r}")
            return (_row(header, *line, folder) for line in lines)
    raise ValueError(f"{name} has no header with the columns {', '.join(headings)}")


def _lines(content: str, name: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(
        io.StringIO(content, newline=None), delimiter=separator, skipinitialspace=True
    )
    try:
        for cells in reader:
            yield f"{name} line {reader.line_num}", [cell.strip() for cell in cells]
    except csv.Error as error:
        raise ValueError(f"{name} line {reader.line_num}: {error}") from None


def _row(header: list[str], origin: str, cells: list[str], folder: str) -> Row:
    if any(cells[len(header) :]):
        raise ValueError(f"{origin}: the row has more cells than the header; quote any with commas")
    padded = cells + [""] * len(header)
    return Row({h: cell for h, cell in zip(header, padded, strict=False) if h}, origin, folder)
