"""What CompareVCF gives, gathered from its stream."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from truthscore._files import StrPath
from truthscore._outputs import replace
from truthscore._table import Table
from truthscore.v1.compare_pb2 import CompareResult, CompareRow, CompareVCFResponse


@dataclass(frozen=True)
class Comparison:
    """hap.py's tables for one callset."""

    summary: Table
    """The rows of summary.csv."""
    extended: Table
    """The totals of extended.csv, by type, subtype, stratum and filter."""
    files: dict[str, bytes] = field(repr=False)
    """With output_files: hap.py's files, by what follows "PREFIX." in their names."""
    message: CompareResult = field(repr=False)
    """All that the server said at the end."""

    @classmethod
    def of(cls, events: Iterable[CompareVCFResponse]) -> "Comparison":
        """Read the stream of Client.compare_vcf."""
        rows: list[CompareRow] = []
        chunks: dict[str, list[bytes]] = defaultdict(list)
        result = CompareResult()
        for event in events:
            match event.WhichOneof("event"):
                case "rows":
                    rows += event.rows.rows
                case "output":
                    chunks[event.output.name].append(event.output.data)
                case "result":
                    result = event.result
        return cls(
            summary=Table.of(CompareRow, [], [([], result.summary)]),
            extended=Table.of(CompareRow, [], [([], rows)]),
            files={name: b"".join(parts) for name, parts in chunks.items()},
            message=result,
        )

    def write(self, prefix: StrPath) -> list[Path]:
        """Write the files as hap.py's -o PREFIX would, and return their paths."""
        if not self.files:
            raise ValueError("there are no files to write: compare with output_files=True")
        for name in self.files:
            if Path(name).name != name:
                raise ValueError(f"the server named a file {name!r}, which has a folder")
        paths = {Path(f"{os.fspath(prefix)}.{name}"): data for name, data in self.files.items()}
        for path, content in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            replace(path, content)
        return list(paths)

    def to_pandas(self) -> Any:
        """Return summary as a pandas DataFrame."""
        return self.summary.to_pandas()
