"""Passes on to the logger what a caller should know before trusting a result."""

from collections.abc import Generator, Iterator
from contextlib import closing

from truthscore._errors import logger
from truthscore._relay import AnyEvent, Event
from truthscore.v1.annotations_pb2 import ScoreAnnotationsResponse
from truthscore.v1.compare_pb2 import CompareVCFResponse


def logging_warnings(events: Generator[Event, None, None]) -> Generator[Event, None, None]:
    """Yield the events, and log each of their warnings once."""
    seen: set[str] = set()
    with closing(events):
        for event in events:
            for warning in _warnings(event):
                if warning not in seen:
                    seen.add(warning)
                    logger.warning("%s", warning)
            yield event


def _warnings(event: AnyEvent) -> Iterator[str]:
    if isinstance(event, ScoreAnnotationsResponse):
        yield from event.notes.notes
        return
    label = "" if isinstance(event, CompareVCFResponse) else event.result.label
    for tally in event.result.warnings:
        sentence = tally.message or f"{tally.input}: {tally.reason} ({tally.count})"
        yield f"{label}: {sentence}" if label and tally.input == "query" else sentence
    if not isinstance(event, CompareVCFResponse) and (lines := event.result.shadow.differences):
        yield f"{label}: hap.py and the native engine differ in {lines} lines"
