"""Tables' headers, labels and the taxonomy."""

import csv
import gzip
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

Cell = int | str

LADDER = ["domain", "kingdom", "phylum", "class", "order", "family", "genus", "species", "strain"]
NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")


class Table:
    """A CSV file's width, and the places of its truth and of each tool's calls."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
            header = next(csv.reader(file))
        self.width = len(header)
        self.columns = {
            re.sub(r"^taxID_|_[0-9]+$", "", heading): i
            for i, heading in enumerate(header)
            if heading == "true" or heading.startswith("taxID_")
        }


def normalise(cell: Cell) -> str:
    """Return the label that a cell spells."""
    text = str(cell).strip()
    if text.lower() in ("", "na", "n/a", "nan", "none", "null"):
        return "0"
    if NUMBER.fullmatch(text) and Decimal(text) == int(Decimal(text)):
        return str(int(Decimal(text)))
    return text


def is_taxon(label: str) -> bool:
    """Tell whether a label can be a truth and win a vote."""
    return label.lower() not in ("0", "other", "unclassified")


def rank_mapper(rank: str, taxdump: Path) -> Callable[[str], str]:
    """Return a function from a label to its node at a rank, or else at the next finer one."""

    def rows(path: Path) -> Iterator[list[str]]:
        if path.exists():
            with path.open() as file:
                yield from (line.rstrip("\t|\r\n").split("\t|\t", 3) for line in file)

    nodes = {row[0]: (row[1], row[2]) for row in rows(taxdump / "nodes.dmp")}
    merged = {row[0]: row[1] for row in rows(taxdump / "merged.dmp")}
    wanted = LADDER[LADDER.index(rank) :]

    def remap(label: str) -> str:
        node = label if label in nodes else merged.get(label, "")
        lineage: dict[str, str] = {}
        while node in nodes:
            parent, level = nodes[node]
            lineage.setdefault(level, node)
            node = "" if parent == node else parent
        return next((lineage[level] for level in wanted if level in lineage), label)

    return remap
