"""One call for each job. Each takes the arguments of the Client's method of its name."""

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar

from truthscore._annotation_scores import AnnotationScores
from truthscore._client import Client
from truthscore._comparison import Comparison
from truthscore._scores import Ranking, Scores
from truthscore._settings import Settings

P = ParamSpec("P")
T = TypeVar("T")

# Calls share a client, and so its connections and digests, until the environment changes.
_client = functools.lru_cache(maxsize=1)(Client)


def _job(
    method: Callable[Concatenate[Client, P], Iterable[Any]], gather: Callable[[Iterable[Any]], T]
) -> Callable[P, T]:
    def job(*args: P.args, **kwargs: P.kwargs) -> T:
        return gather(method(_client(Settings()), *args, **kwargs))

    # help() and notebooks show the method's arguments, and pickle finds the job by its name.
    job.__name__ = job.__qualname__ = method.__name__
    job.__doc__ = method.__doc__
    _, *parameters = inspect.signature(method).parameters.values()
    vars(job)["__signature__"] = inspect.Signature(parameters)
    return job


score_vcf = _job(Client.score_vcf, Scores.of)
rank = _job(Client.rank, Ranking.of)
compare_vcf = _job(Client.compare_vcf, Comparison.of)
score_annotations = _job(Client.score_annotations, AnnotationScores.of)
