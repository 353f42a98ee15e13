"""Print the mean time of a HappyScorer call: happy_scorer.py [--later] FOLDER REGION QUERY...

With --later, the first call is left out, with its uploads or its start of a private server.
"""

import sys
import time

from truthscore import HappyScorer


def main(folder: str, region: str, *queries: str, later: bool) -> None:
    start = time.perf_counter()
    scorer = HappyScorer()
    for index, query in enumerate(queries):
        metrics = scorer.score_vcf(
            f"{folder}/truth.vcf.gz",
            query,
            f"{folder}/ref.fa",
            region=region,
            mutations_vcf=f"{folder}/mutations.vcf.gz",
        )
        if metrics is None:
            sys.exit(f"no score for {query}")
        if later and index == 0:
            start = time.perf_counter()
    print(f"{(time.perf_counter() - start) / (len(queries) - later):f}s")


if __name__ == "__main__":
    main(*(word for word in sys.argv[1:] if word != "--later"), later="--later" in sys.argv)
