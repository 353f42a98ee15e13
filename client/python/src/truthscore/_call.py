"""One call: its deadline, its cancellation and its attempts."""

import itertools
import random
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from truthscore._errors import Error, from_rpc
from truthscore._settings import Settings

T = TypeVar("T")
M = TypeVar("M", bound=Message)

_FIRST_DELAY = 0.05
_LONGEST_DELAY = 2.0
# Ends a call whose files evict one another from a small store.
_MAX_UPLOADS = 4


class Cancellation:
    """Lets another thread end a call."""

    def __init__(self) -> None:
        self.requested = threading.Event()
        self.rpc: grpc.Call | None = None

    def cancel(self) -> None:
        self.requested.set()
        if self.rpc is not None:
            self.rpc.cancel()


cancellation: ContextVar[Cancellation] = ContextVar("cancellation")
"""Governs the calls begun in a context where it is set."""


class Call:
    """Makes the RPCs of one call, each on the server whose turn it is."""

    def __init__(self, channels: Sequence[grpc.Channel], settings: Settings) -> None:
        self._servers = len(channels)
        self._turns = itertools.cycle(random.sample(channels, len(channels)))
        self._channel = next(self._turns)
        self._settings = settings
        self._deadline = time.monotonic() + settings.timeout
        self._cancellation = cancellation.get(Cancellation())
        self.repeatable = True

    def retry(self, attempt: Callable[[], Iterable[T]]) -> Generator[T, None, None]:
        """Yield from attempt, repeating it while it fails for a passing cause.

        An attempt keeps to one server, so that its uploads are where its request goes.
        """
        policy = RetryPolicy(self._servers, self._settings.retry_for)
        while True:
            try:
                for item in attempt():
                    policy.outage_since = None
                    yield item
                return
            except Error as error:
                wait = policy.wait_after(error, time.monotonic())
                if wait is None or not self.repeatable or wait >= self.time_left():
                    raise
            self._cancellation.requested.wait(wait)
            self._channel = next(self._turns)

    def time_left(self) -> float:
        """Return the seconds to the deadline, or raise if the call is to end."""
        if self._cancellation.requested.is_set():
            raise Error(grpc.StatusCode.CANCELLED, "the call was cancelled")
        if (left := self._deadline - time.monotonic()) <= 0:
            raise Error(grpc.StatusCode.DEADLINE_EXCEEDED, "the call took too long")
        return left

    @contextmanager
    def holding(self, lock: threading.Lock) -> Iterator[None]:
        """Hold a lock, waiting for it no longer than the call lasts."""
        while not lock.acquire(timeout=min(0.1, self.time_left())):
            pass
        try:
            yield
        finally:
            lock.release()

    def ask(self, method: str, request: Message | Iterator[Message], response: type[M]) -> M:
        """Make an RPC that has one response, to one request or a stream of them."""
        channel = self._channel
        shape = channel.unary_unary if isinstance(request, Message) else channel.stream_unary
        with self._running(_bind(shape, method, response).future, request) as rpc:
            answer: M = rpc.result()
            return answer

    def stream(self, method: str, request: Message, response: type[M]) -> Iterator[M]:
        """Make an RPC that has a stream of responses."""
        with self._running(_bind(self._channel.unary_stream, method, response), request) as rpc:
            yield from rpc

    @contextmanager
    def _running(self, start: Callable[..., Any], request: object) -> Iterator[Any]:
        token = self._settings.token
        metadata = [("authorization", f"Bearer {token}")] if token else []
        rpc = self._cancellation.rpc = start(request, timeout=self.time_left(), metadata=metadata)
        try:
            self.time_left()  # a cancel may have come too early to see this RPC
            yield rpc
        except grpc.RpcError as failure:
            raise from_rpc(failure) from None
        finally:
            rpc.cancel()  # frees the server's worker if the caller left early


def _bind(shape: Callable[..., Any], method: str, response: type[Message]) -> Any:
    return shape(
        f"/truthscore.v1.ScoringService/{method}",
        request_serializer=lambda request: request.SerializeToString(),
        response_deserializer=response.FromString,
    )


class RetryPolicy:
    """Decides whether and when one call is tried again."""

    def __init__(self, servers: int, patience: float) -> None:
        self.outage_since: float | None = None
        self._servers = servers
        self._patience = patience
        self._delay = _FIRST_DELAY
        self._failures = 0
        self._uploads = 0

    def wait_after(self, error: Error, now: float) -> float | None:
        """Return the seconds to wait before the next attempt, or None to give up."""
        if error.reason == "FILE_NOT_STORED":
            self._uploads += 1
            return 0 if self._uploads < _MAX_UPLOADS else None
        if error.retry_after:
            # A busy server is making progress, so only the deadline ends the wait.
            self.outage_since = None
        elif error.code != grpc.StatusCode.UNAVAILABLE:
            return None
        elif self.outage_since is None:
            self.outage_since = now
        elif now - self.outage_since >= self._patience and self._failures >= self._servers:
            return None
        self._failures += 1
        if self._failures % self._servers:
            return 0  # another server has yet to be tried
        wait = max(self._delay, error.retry_after)
        self._delay = min(2 * self._delay, _LONGEST_DELAY)
        # Jitter keeps the clients that failed together from returning together.
        return wait * random.uniform(1, 1.5)
