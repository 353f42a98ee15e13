"""Joins the attempts at a stream into one stream."""

from collections.abc import Generator, Iterable, Iterator
from typing import Generic, TypeVar

import grpc

from truthscore._call import Call
from truthscore._errors import Error
from truthscore._retry import ATTEMPTS_AFTER
from truthscore.v1.annotations_pb2 import ScoreAnnotationsResponse
from truthscore.v1.compare_pb2 import CompareVCFResponse
from truthscore.v1.rank_pb2 import RankResponse
from truthscore.v1.vcf_pb2 import ScoreVCFResponse

AnyEvent = ScoreVCFResponse | RankResponse | CompareVCFResponse | ScoreAnnotationsResponse
Event = TypeVar("Event", bound=AnyEvent)

# A result that outgrows this is delivered as it comes, and cannot be asked for again
# if it then breaks off.
_MAX_HELD_BYTES = 16 << 20


class Relay(Generic[Event]):
    """Delivers no event twice, and each result whole from one attempt."""

    def __init__(self, call: Call) -> None:
        self._call = call
        # What has been delivered, over all attempts.
        self._round: Event | None = None
        self._progress = 0
        self.results = 0
        # The attempts in which the next result met a passing fault.
        self._losses = 0

    def attempt(self, events: Iterable[Event], skipped: int) -> Generator[Event, None, bool]:
        """Yield what is new in one attempt's events, and return whether they were all taken.

        They are not if a query is to be scored again. The request may have left out the
        first queries, each of which had one progress event and one result.
        """
        held: list[Event] = []
        held_bytes, progress, results = 0, skipped, skipped
        for event in events:
            self._call.policy.answered()
            kind = event.WhichOneof("event")
            closing = kind in {"result", "scores"}
            if kind == "round":
                yield from self._begin(event)
            elif kind == "progress":
                progress += 1
                if progress > self._progress:
                    self._progress = progress
                    yield event
            elif results < self.results:
                results += closing
            elif closing and self._call.repeatable and self._worth_repeating(event):
                self._losses += 1
                return False
            else:
                held.append(event)
                held_bytes += event.ByteSize()
                if closing:
                    results += 1
                    self.results, self._losses, held_bytes = results, 0, 0
                    self._call.policy.advanced()
                self._call.repeatable = held_bytes <= _MAX_HELD_BYTES
                if closing or not self._call.repeatable:
                    yield from held
                    held.clear()
        yield from held
        return True

    def _worth_repeating(self, event: Event) -> bool:
        if not isinstance(event, ScoreVCFResponse | RankResponse):
            return False
        return self._losses + 1 < ATTEMPTS_AFTER.get(event.result.no_score.reason, 0)

    def _begin(self, event: Event) -> Iterator[Event]:
        if self._round is None:
            self._round = event
            yield event
        elif event != self._round:
            message = "the stream broke, and the round's version changed before it resumed"
            raise Error(grpc.StatusCode.ABORTED, message)
