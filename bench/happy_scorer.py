"""Print the mean time of a HappyScorer call: happy_scorer.py ROUND_FOLDER REGION QUERY..."""

import sys
import time

from truthscore import HappyScorer


def main(folder: str, region: str, *queries: str) -> None:
    start = time.perf_counter()
    scorer = HappyScorer()
    for query in queries:
        metrics = scorer.score_vcf(
            f"{folder}/truth.vcf.gz",
            query,
            f"{folder}/ref.fa",
            region=region,
            mutations_vcf=f"{folder}/mutations.vcf.gz",
        )
        if metrics is None:
            sys.exit(f"no score for {query}")
    print(f"{(time.perf_counter() - start) / len(queries):f}s")


if __name__ == "__main__":
    main(*sys.argv[1:])
