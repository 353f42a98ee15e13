"""One call: its deadline, its cancellation and its attempts."""

import itertools
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from truthscore._channels import Rpc
from truthscore._errors import Error
from truthscore._retry import RetryPolicy
from truthscore._servers import Servers
from truthscore._settings import Settings

T = TypeVar("T")
M = TypeVar("M", bound=Message)


class Cancellation:
    """Lets another thread end a call."""

    def __init__(self) -> None:
        self.requested = threading.Event()
        self.rpc: Rpc | None = None

    def cancel(self) -> None:
        self.requested.set()
        if self.rpc is not None:
            self.rpc.cancel()


cancellation: ContextVar[Cancellation] = ContextVar("cancellation")
"""Governs the calls begun in a context where it is set."""


class Call:
    """Makes the RPCs of one call, each on the replica whose turn it is."""

    def __init__(self, servers: Servers, settings: Settings) -> None:
        self._servers = servers
        self._settings = settings
        self._deadline = time.monotonic() + settings.timeout
        self._cancellation = cancellation.get(Cancellation())
        self.policy = RetryPolicy(settings.retry_for)
        self.repeatable = True

    def retry(self, attempt: Callable[[], Iterable[T]]) -> Generator[T, None, None]:
        """Yield from attempt, repeating it while it fails for a passing cause.

        An attempt keeps to one replica, so that its uploads are where its request goes.
        """
        replicas = self._servers.replicas()
        for turn in itertools.count(next(self._servers.turns)):
            self._channel = replicas[turn % len(replicas)]
            try:
                yield from attempt()
                return
            except Error as error:
                wait = self.policy.wait_after(error, len(replicas), time.monotonic())
                if wait is None or not self.repeatable or wait >= self.time_left():
                    raise
            if wait:
                self._cancellation.requested.wait(wait)
                # Every replica has failed, so the servers may have moved.
                replicas = self._servers.replicas(max_age=wait)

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
        [answer] = self.stream(method, request, response)
        return answer

    def stream(
        self, method: str, request: Message | Iterator[Message], response: type[M]
    ) -> Iterator[M]:
        """Make an RPC that has a stream of responses."""
        wire = (
            request.SerializeToString()
            if isinstance(request, Message)
            else (message.SerializeToString() for message in request)
        )
        rpc = self._channel.start(method, wire, self.time_left(), self._settings.metadata())
        self._cancellation.rpc = rpc
        try:
            self.time_left()  # A cancel may have come too early to see this RPC.
            yield from map(response.FromString, rpc)
        finally:
            rpc.cancel()  # This frees the server's worker if the caller left early.
