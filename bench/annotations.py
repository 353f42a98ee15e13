"""Print how long Python takes to score a table, the import aside: annotations.py TAXDUMP TABLE"""

import sys
import time

import truthscore


def main(taxdump: str, table: str) -> None:
    start = time.perf_counter()
    if not truthscore.score_annotations(table, taxdump=taxdump).quality_scores:
        sys.exit(f"no scores for {table}")
    print(f"{time.perf_counter() - start:f}s")


if __name__ == "__main__":
    main(*sys.argv[1:])
