"""Rows of plain values that convert to DataFrames."""

import importlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, overload

from google.protobuf.message import Message

Cells = dict[str, Any]
Run = tuple[Sequence[object], Iterable[Message]]


def cells_of(message: Message, prefix: str = "", *, present: bool = True) -> Cells:
    """Flatten a message. What is absent is None, where protobuf would read it as 0.

    A field of a message within it is named after both, as in gap_low.
    """
    cells: Cells = {}
    descriptor: Any = message.DESCRIPTOR
    for field in descriptor.fields:
        name, value = prefix + field.name, getattr(message, field.name)
        has = present and (not field.has_presence or message.HasField(field.name))
        if isinstance(value, Message):
            cells |= cells_of(value, f"{name}_", present=has)
        elif not has:
            cells[name] = None
        elif isinstance(value, str | bytes | int | float):
            cells[name] = value
        else:
            cells[name] = [cells_of(item) if isinstance(item, Message) else item for item in value]
    return cells


class Table(Sequence[Cells]):
    """A dict for each row, all with the same keys. None stands for no value, never 0."""

    def __init__(self, rows: Iterable[Cells], columns: Iterable[str]) -> None:
        self.columns = list(columns)
        self._rows = rows

    @classmethod
    def of(cls, row: type[Message], keys: Sequence[str], runs: Iterable[Run]) -> "Table":
        """Return a table of runs of messages, each run led by its values of the keys."""
        return cls(
            _Runs(list(keys), [(values, list(messages)) for values, messages in runs]),
            [*keys, *cells_of(row())],
        )

    @cached_property
    def _listed(self) -> list[Cells]:
        return list(self._rows)

    @overload
    def __getitem__(self, index: int) -> Cells: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cells]: ...
    def __getitem__(self, index: int | slice) -> Cells | list[Cells]:
        return self._listed[index]

    def __len__(self) -> int:
        return len(self._listed)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {', '.join(self.columns)}>"

    def to_dict(self) -> Mapping[str, list[Any]]:
        """Return each column's values."""
        return {column: [row.get(column) for row in self._listed] for column in self.columns}

    def to_pandas(self) -> Any:
        """Return a pandas DataFrame."""
        return importlib.import_module("pandas").DataFrame(self.to_dict())

    def to_polars(self) -> Any:
        """Return a Polars DataFrame."""
        return importlib.import_module("polars").DataFrame(self.to_dict())


class _Runs:
    """Makes rows only when they are read, since most callers read one table of several."""

    def __init__(self, keys: list[str], runs: list[Run]) -> None:
        self._keys, self._runs = keys, runs

    def __iter__(self) -> Iterator[Cells]:
        for values, messages in self._runs:
            lead = dict(zip(self._keys, values, strict=True))
            for message in messages:
                yield lead | cells_of(message)
