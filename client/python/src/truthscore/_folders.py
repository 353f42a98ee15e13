"""Which files of SamovaR's and NCBI's folders are sent. The server picks among them."""

import re
from pathlib import Path

_TABLE_OR_OUTPUT = re.compile(r"[^.].*((?i:\.csv(\.gz)?)|\.[^.]+\.out(\.gz)?)")
# A report may have been written into the folder that it scores.
_REPORT = {"quality_scores.csv", "purity_by_taxon.csv"}


def annotation_files(path: Path) -> list[Path]:
    """Return a table, or the tables and classifier outputs of a folder."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.iterdir())
        if _TABLE_OR_OUTPUT.fullmatch(file.name) and file.name not in _REPORT and not file.is_dir()
    ]
    if not files:
        raise FileNotFoundError(f"{path} holds no table (*.csv) and no classifier output (*.out)")
    return files


def taxdump_files(path: Path) -> list[Path]:
    """Return the files of a dump, given as a folder, as its nodes.dmp or as an archive."""
    if path.name.removesuffix(".gz") == "nodes.dmp":
        path = path.parent
    if not path.is_dir():
        return [path]
    present = {file.name for file in path.iterdir()}

    def find(name: str) -> list[Path]:
        return [path / file for file in (name, f"{name}.gz") if file in present][:1]

    if nodes := find("nodes.dmp"):
        return nodes + find("merged.dmp") + find("names.dmp")
    if archive := find("taxdump.tar.gz"):
        return archive
    raise FileNotFoundError(f"{path} holds neither nodes.dmp nor taxdump.tar.gz")
