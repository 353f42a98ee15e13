"""Score a table at genus through the Python client: annotations.py TAXDUMP TABLE"""

import sys

from truthscore import Client


def main(taxdump: str, table: str) -> None:
    with Client() as client:
        events = list(client.score_annotations(table, taxdump=taxdump, scores_only=True))
    if not events[-1].HasField("scores"):
        sys.exit(f"no scores for {table}")


if __name__ == "__main__":
    main(*sys.argv[1:])
