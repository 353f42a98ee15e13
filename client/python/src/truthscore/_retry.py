"""Whether and when a call is tried again. client/testdata/cases.json holds the rules."""

import random
from collections import Counter

import grpc

from truthscore._errors import Error

_FIRST_DELAY = 0.05
_LONGEST_DELAY = 2.0
# Ends a call whose stream keeps breaking before its next result, as it would if that job
# brought down every server that took it.
_MAX_BREAKS = 10

ATTEMPTS_AFTER = {"FILE_NOT_STORED": 4, "FILE_CHANGED": 3, "WORKER_DIED": 3}
"""The attempts at one result, for faults that usually pass but that an input could repeat."""


class RetryPolicy:
    """The failures of one call since its last result."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.advanced()

    def answered(self) -> None:
        """Record that a server took up the present attempt."""
        self._answered = True

    def advanced(self) -> None:
        """Record that the present attempt delivered a result."""
        self._delay = 0.0
        self._failures = 0  # since the last wait
        self._by_reason: Counter[str] = Counter()
        self._breaks = 0
        self._answered = False
        self._outage_since: float | None = None

    def wait_after(self, error: Error, replicas: int, now: float) -> float | None:
        """Return the seconds to wait before the next attempt, or None to give up."""
        if self._answered and self._breaks < _MAX_BREAKS:
            self._breaks += 1
            self._outage_since = None
        self._answered = False
        self._failures += 1
        tried_all = self._failures >= replicas

        if error.reason in ATTEMPTS_AFTER:
            self._by_reason[error.reason] += 1
            if self._by_reason[error.reason] >= ATTEMPTS_AFTER[error.reason]:
                return None
        elif error.retry_after:
            # A busy server is making progress, so only the deadline ends the wait.
            self._outage_since = None
        elif error.code != grpc.StatusCode.UNAVAILABLE and error.reason != "STORE_FULL":
            return None
        elif self._outage_since is None:
            self._outage_since = now
        elif now - self._outage_since >= self._patience and tried_all:
            return None
        if not tried_all:
            return 0
        self._failures = 0
        self._delay = min(max(2 * self._delay, _FIRST_DELAY), _LONGEST_DELAY)
        # Jitter keeps the clients that failed together from returning together.
        return max(self._delay, error.retry_after) * random.uniform(1, 1.5)
