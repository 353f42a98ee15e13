"""Makes Minos's own HappyScorer class score with truthscore, or beside it."""

import inspect
import logging
import math
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from truthscore._errors import logger
from truthscore._happy import HappyScorer

Metrics = dict[str, Any]


def switch(scoring: ModuleType, *, shadow: bool) -> None:
    """Replace score_vcf within their class, so that every name for the class has the change."""
    theirs = getattr(scoring, "HappyScorer", None)
    if not inspect.isclass(theirs) or not hasattr(theirs, "score_vcf"):
        raise LookupError(f"{scoring.__name__} has no class HappyScorer with a score_vcf")
    their_init, their_score_vcf = theirs.__init__, theirs.score_vcf
    if _parameters(their_score_vcf) != _parameters(HappyScorer.score_vcf):
        raise TypeError(
            f"its signature has changed to score_vcf{inspect.signature(their_score_vcf)}"
        )

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        their_init(self, *args, **kwargs)
        _show_log()
        if shadow:
            logger.info(
                "shadow mode: hap.py scores, and truthscore's metrics are compared with its"
            )
        else:
            logger.info("scoring in place of Minos's HappyScorer")
        self._truthscore = HappyScorer()

    def score_vcf(self: Any, *args: Any, **kwargs: Any) -> Metrics | None:
        _show_log()
        ours: HappyScorer = self._truthscore
        if not shadow:
            return ours.score_vcf(*args, **kwargs)
        metrics: Metrics | None = their_score_vcf(self, *args, **kwargs)
        try:
            _compare(
                ours, metrics, inspect.signature(ours.score_vcf).bind(*args, **kwargs).arguments
            )
        except Exception as error:  # Nothing here may cost a miner their score.
            logger.warning("shadow: truthscore failed: %s", error)
        return metrics

    for method in __init__, score_vcf:
        setattr(theirs, method.__name__, method)


def _parameters(function: Callable[..., object]) -> list[tuple[object, ...]]:
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


def _show_log() -> None:
    """Bittensor silences every logger but its own, and a validator must hear why it got None."""
    logger.setLevel(logging.INFO)
    if not logger.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("truthscore %(levelname)s: %(message)s"))
        logger.addHandler(handler)
        logger.propagate = False


def _compare(scorer: HappyScorer, theirs: Metrics | None, job: Mapping[str, Any]) -> None:
    """Log how our metrics differ from theirs. Their files are left as they wrote them."""
    names = "truth_vcf", "query_vcf", "reference_fasta", "confident_bed", "mutations_vcf"
    files: list[Any] = [job.get(name) for name in names]
    [result] = scorer._request(*files, region=job.get("region"), metrics_only=True)
    if result.no_score_reason:
        differences = [f"only hap.py gave metrics ({result.no_score_reason})"] if theirs else []
    elif not theirs:
        differences = ["only truthscore gave metrics"]
    else:
        differences = [
            f"{name} is {value} by hap.py and {result.metrics.get(name)} by truthscore"
            for name, value in sorted(theirs.items())
            if isinstance(value, int | float)
            and not math.isclose(value, result.metrics.get(name, math.nan))
        ]
    if differences:
        logger.warning("shadow: %s differs: %s", job["query_vcf"], "; ".join(differences))
    else:
        logger.info("shadow: %s agrees", job["query_vcf"])
