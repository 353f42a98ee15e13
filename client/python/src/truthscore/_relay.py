"""Joins the attempts at a stream into one stream."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

import grpc

from truthscore._call import Call
from truthscore._errors import Error
from truthscore.v1.annotations_pb2 import ScoreAnnotationsResponse
from truthscore.v1.vcf_pb2 import ScoreVCFResponse

Event = TypeVar("Event", bound=ScoreVCFResponse | ScoreAnnotationsResponse)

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
        self._results = 0

    def attempt(self, events: Iterable[Event]) -> Iterator[Event]:
        """Yield what is new in one attempt's events."""
        held: list[Event] = []
        held_bytes = progress = results = 0
        for event in events:
            kind = event.WhichOneof("event")
            closing = kind in {"result", "scores"}
            if kind == "round":
                yield from self._begin(event)
            elif kind == "progress":
                progress += 1
                if progress > self._progress:
                    self._progress = progress
                    yield event
            elif results < self._results:
                results += closing
            else:
                held.append(event)
                held_bytes += event.ByteSize()
                if closing:
                    self._results = results = results + 1
                    held_bytes = 0
                self._call.repeatable = held_bytes <= _MAX_HELD_BYTES
                if closing or not self._call.repeatable:
                    yield from held
                    held.clear()
        yield from held

    def _begin(self, event: Event) -> Iterator[Event]:
        if self._round is None:
            self._round = event
            yield event
        elif event != self._round:
            message = "the stream broke, and the round's version changed before it resumed"
            raise Error(grpc.StatusCode.ABORTED, message)
