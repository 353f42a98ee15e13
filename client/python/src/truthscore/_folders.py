"""Which files of SamovaR's and NCBI's folders are sent. The server picks among them."""

import os
import re
from pathlib import Path

_TABLE = re.compile(r".*\.csv(\.gz)?", re.DOTALL | re.IGNORECASE)
_OUTPUT = re.compile(r".*\.[^.]+\.out(\.gz)?", re.DOTALL)
# A report may have been written into the folder that it scores.
_REPORT = re.compile(r"(quality_scores|purity_by_taxon|classification|confusion|false_taxa)\.csv")
# No table reaches this size with its header alone.
_SURELY_HAS_ROWS = 64 << 10


def annotation_files(folder: Path) -> tuple[list[Path], dict[Path, str]]:
    """Return the files of a folder that may be scored, and why each other surely is not."""
    files, skipped = [], {}
    for file in sorted(folder.iterdir(), key=os.fsencode):
        if file.name.startswith(".") or file.is_dir():
            continue
        if file.name.startswith("combined_annotation_table"):
            skipped[file] = "combined_table"
        elif _TABLE.fullmatch(file.name) or _OUTPUT.fullmatch(file.name):
            files.append(file)
        else:
            skipped[file] = "other_file"
    if not files:
        raise FileNotFoundError(
            f"{folder} holds no table (*.csv) and no classifier output (*.out); "
            "a combined table is scored only if it is named itself"
        )
    if any(_is_table_with_rows(file) for file in files):
        skipped |= {file: "raw_beside_tables" for file in files if _OUTPUT.fullmatch(file.name)}
    return [file for file in files if file not in skipped], skipped


def _is_table_with_rows(file: Path) -> bool:
    is_table = _TABLE.fullmatch(file.name) and not _REPORT.fullmatch(file.name)
    return bool(is_table and file.is_file() and file.stat().st_size > _SURELY_HAS_ROWS)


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
