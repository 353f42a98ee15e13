"""Score annotations with Polars or DuckDB, as the benchmark's peer.

    score.py --engine polars --rank genus --taxdump DIR FOLDER

It prints the main columns of quality_scores.csv. The input is a table, a folder of tables or,
for Polars, a folder with the classifiers' outputs of one sample. It is written for speed on
sound files, and checks next to nothing.

The engine makes one parallel pass over the labels and counts the distinct rows. Each distinct
label is remapped once, the engine takes the vote and sums each confusion matrix, and Python
turns the matrices into metrics.
"""

import argparse
import csv
import os
import sys
from pathlib import Path

from engines import DuckDB, Engine, Polars
from inputs import Table, is_taxon, normalise, rank_mapper
from metrics import quality_scores


def read(source: Path, engine_name: str) -> tuple[Engine, list[str]]:
    """Count the rows of the input. Return the engine and its columns' names, the truth first."""
    threads = os.cpu_count() or 1
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    if outputs := [file for file in files if file.name.removesuffix(".gz").endswith(".out")]:
        if engine_name != "polars":
            sys.exit("only Polars joins classifiers' outputs")
        tools = {file.name.removesuffix(".gz").split(".")[-2]: file for file in outputs}
        polars = Polars(threads)
        polars.count_outputs(tools)
        return polars, ["true", *tools]
    tables = [Table(file) for file in files]
    names = list(dict.fromkeys(["true", *(name for table in tables for name in table.columns)]))
    engine: Engine = Polars(threads) if engine_name == "polars" else DuckDB(threads)
    engine.count_tables(tables, names)
    return engine, names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--engine", choices=("polars", "duckdb"), default="polars")
    parser.add_argument("--rank", default="genus")
    parser.add_argument("--taxdump", type=Path, required=True)
    args = parser.parse_args()

    engine, names = read(args.input, args.engine)
    remap = rank_mapper(args.rank, args.taxdump)
    label_of = {cell: remap(normalise(cell)) for cell in engine.cells()}
    # Taxa get positive codes, in byte order, and other labels zero or negative ones.
    labels = sorted(set(label_of.values()) - {"0"})
    code_of = {"0": 0} | {label: i if is_taxon(label) else -i for i, label in enumerate(labels, 1)}
    engine.relabel({cell: code_of[label] for cell, label in label_of.items()})

    tools = list(range(1, len(names)))
    voters = {names[i]: [i] for i in sorted(tools, key=lambda i: names[i].lower())}
    if len(tools) > 1:
        voters["consensus"] = tools
    rows = [{"annotator": name} | quality_scores(engine.confusion(v)) for name, v in voters.items()]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
