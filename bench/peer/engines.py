"""Counting and voting, in Polars and in DuckDB.

Both name the label columns c0 (the truth), c1 and so on, and the count n. Columns are parsed
as integers first, and as text if that fails. In the vote, a tool's weight is its label's tally,
lifted above any tally if the label is a taxon. Each library is imported only when it is used,
since its start-up is part of what is timed.
"""

import json
import os
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from inputs import Cell, Table

# These tools write C or U before the read id.
FLAGGED = {"kraken", "kraken2", "krakenuniq", "kaiju"}


class Engine(Protocol):
    """What counts rows of labels."""

    def count_tables(self, tables: list[Table], names: list[str]) -> None:
        """Count the distinct rows of the named columns."""

    def cells(self) -> list[Cell]:
        """Return the distinct cells."""

    def relabel(self, codes: dict[Cell, int]) -> None:
        """Replace each cell by its code, and a missing one by 0."""

    def confusion(self, voters: list[int]) -> list[tuple[int, int, int]]:
        """Return the truth, the voters' call and the reads of each pair that occurs."""


class DuckDB(Engine):
    """An Engine on DuckDB."""

    def __init__(self, threads: int) -> None:
        self.duckdb = import_module("duckdb")
        config = {"preserve_insertion_order": False, "autoinstall_known_extensions": False}
        self.db = self.duckdb.connect(config=config | {"threads": threads})
        self.db.execute("SET enable_progress_bar = false")
        self.columns: list[str] = []
        self.kind = "INTEGER"

    def count_tables(self, tables: list[Table], names: list[str]) -> None:
        self.columns = [f"c{i}" for i in range(len(names))]
        try:
            self._count(tables, names)
        except self.duckdb.ConversionException:
            self.kind = "VARCHAR"
            self._count(tables, names)

    def _count(self, tables: list[Table], names: list[str]) -> None:
        scans = []
        for table in tables:
            labels = table.columns.values()
            types = {f"f{i}": self.kind if i in labels else "VARCHAR" for i in range(table.width)}
            picks = ", ".join(
                (f"f{table.columns[name]}" if name in table.columns else f"NULL::{self.kind}")
                + f" AS {column}"
                for name, column in zip(names, self.columns, strict=True)
            )
            scans.append(
                f"SELECT {picks} FROM read_csv(?, auto_detect=false, header=true, delim=',', "
                f"quote='\"', escape='\"', buffer_size=4194304, columns={types})"
            )
        self.db.execute(
            f"CREATE TABLE counted AS SELECT *, count(*) AS n FROM ({' UNION ALL '.join(scans)}) "
            "GROUP BY ALL",
            [str(table.path) for table in tables],
        )

    def cells(self) -> list[Cell]:
        union = " UNION ".join(f"SELECT DISTINCT {c} FROM counted" for c in self.columns)
        return [cell for (cell,) in self.db.execute(union).fetchall() if cell is not None]

    def relabel(self, codes: dict[Cell, int]) -> None:
        # The lists go as JSON, because binding a long Python list is slow.
        self.db.execute(
            f"CREATE TABLE codes AS SELECT unnest(?::JSON::{self.kind}[]) AS cell, "
            "unnest(?::JSON::INTEGER[]) AS code",
            [json.dumps(list(codes)), json.dumps(list(codes.values()))],
        )
        picks = ", ".join(f"coalesce(m{c}.code, 0) AS {c}" for c in self.columns)
        joins = " ".join(f"LEFT JOIN codes m{c} ON m{c}.cell = counted.{c}" for c in self.columns)
        self.db.execute(f"CREATE TABLE coded AS SELECT {picks}, n FROM counted {joins}")

    def confusion(self, voters: list[int]) -> list[tuple[int, int, int]]:
        columns = [f"c{i}" for i in voters]
        call = columns[0]
        if len(columns) > 1:
            weights = {
                c: f"({c} > 0)::INT * {len(columns)} + "
                + " + ".join(f"({c} = {other})::INT" for other in columns)
                for c in columns
            }
            cases = " ".join(f"WHEN {weight} THEN {c}" for c, weight in weights.items())
            call = f"CASE greatest({', '.join(weights.values())}) {cases} END"
        query = f"SELECT c0, {call}, sum(n)::BIGINT FROM coded GROUP BY ALL"
        return list(self.db.execute(query).fetchall())


class Polars(Engine):
    """An Engine on Polars."""

    def __init__(self, threads: int) -> None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
        self.pl = import_module("polars")
        self.columns: list[str] = []
        self.rows = self.pl.DataFrame()

    def count_tables(self, tables: list[Table], names: list[str]) -> None:
        pl = self.pl
        self.columns = [f"c{i}" for i in range(len(names))]
        try:
            self._count(pl.concat(self._scan(table, names, pl.Int32) for table in tables))
        except pl.exceptions.ComputeError:
            self._count(pl.concat(self._scan(table, names, pl.String) for table in tables))

    def _scan(self, table: Table, names: list[str], kind: object) -> Any:
        pl, labels = self.pl, table.columns.values()
        schema = {f"f{i}": kind if i in labels else pl.String for i in range(table.width)}
        scan = pl.scan_csv(table.path, has_header=False, skip_rows=1, schema=schema, glob=False)
        return scan.select(
            (pl.col(f"f{table.columns[n]}") if n in table.columns else pl.lit(None, kind)).alias(c)
            for n, c in zip(names, self.columns, strict=True)
        )

    def count_outputs(self, tools: dict[str, Path]) -> None:
        """Join each tool's output on the read id, take the truth from that, and count rows."""
        pl = self.pl
        self.columns = [f"c{i}" for i in range(1 + len(tools))]
        joined = None
        for column, (tool, path) in zip(self.columns[1:], tools.items(), strict=True):
            schema = {"flag": pl.String} if tool in FLAGGED else {}
            calls = pl.scan_csv(
                path,
                separator="\t",
                has_header=False,
                quote_char=None,
                schema=schema | {"id": pl.String, column: pl.Int32, "length": pl.String},
                truncate_ragged_lines=True,
                glob=False,
            ).select("id", column)
            joined = calls if joined is None else joined.join(calls, "id", "full", coalesce=True)
        if joined is not None:
            truth = pl.col("id").str.extract(r"taxid:([0-9]+)").cast(pl.Int32)
            self._count(joined.with_columns(c0=truth))

    def _count(self, reads: Any) -> None:
        self.rows = reads.group_by(self.columns).len("n").collect(engine="streaming")

    def cells(self) -> list[Cell]:
        distinct = self.pl.concat(self.rows[c].unique() for c in self.columns)
        return list(distinct.unique().drop_nulls())

    def relabel(self, codes: dict[Cell, int]) -> None:
        pl = self.pl
        coded = pl.col(self.columns).replace_strict(codes, default=0, return_dtype=pl.Int32)
        self.rows = self.rows.with_columns(coded)

    def confusion(self, voters: list[int]) -> list[tuple[int, int, int]]:
        pl = self.pl
        columns = [pl.col(f"c{i}") for i in voters]
        call = columns[-1]
        if len(columns) > 1:
            weights = [
                (c > 0).cast(pl.UInt32) * len(columns) + pl.sum_horizontal(c == d for d in columns)
                for c in columns
            ]
            best = pl.max_horizontal(weights)
            for weight, column in zip(weights[-2::-1], columns[-2::-1], strict=True):
                call = pl.when(weight == best).then(column).otherwise(call)
        pairs = self.rows.lazy().select("c0", call.alias("call"), "n").group_by("c0", "call")
        return list(pairs.agg(pl.col("n").cast(pl.Int64).sum()).collect().rows())
