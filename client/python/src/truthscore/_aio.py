"""The asyncio client.

Reading and hashing files needs a thread in any case, so each call runs the blocking
client on a thread of its own, and uploads and retries are written once.
"""

import asyncio
import contextvars
import functools
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, Concatenate, ParamSpec, TypeVar

from truthscore._call import Cancellation, cancellation
from truthscore._client import Client
from truthscore._settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


class _CallThread:
    """Runs the steps of one call. The loop's own executor is too small to wait in."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "truthscore")
        self._cancellation = Cancellation()
        self._context = contextvars.copy_context()
        self._context.run(cancellation.set, self._cancellation)

    async def run(self, step: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._executor.submit(self._context.run, step))

    def close(self) -> None:
        self._cancellation.cancel()
        self._executor.shutdown(wait=False)


def _awaited(
    method: Callable[Concatenate[Client, P], T],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    @functools.wraps(method)
    async def call(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with closing(_CallThread()) as thread:
            return await thread.run(lambda: method(self._client, *args, **kwargs))

    return call


def _streamed(
    method: Callable[Concatenate[Client, P], Generator[T, None, None]],
) -> Callable[Concatenate["AsyncClient", P], AsyncGenerator[T, None]]:
    @functools.wraps(method)
    async def call(
        self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs
    ) -> AsyncGenerator[T, None]:
        with closing(_CallThread()) as thread:
            events = await thread.run(lambda: method(self._client, *args, **kwargs))
            while (event := await thread.run(lambda: next(events, None))) is not None:
                yield event

    return call


class AsyncClient:
    """Client for asyncio. Cancelling a task ends its call, on the server too."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._client = Client(settings)

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    close = _awaited(Client.close)
    score_vcf = _streamed(Client.score_vcf)
    rank = _streamed(Client.rank)
    compare_vcf = _streamed(Client.compare_vcf)
    score_annotations = _streamed(Client.score_annotations)
    resolve_round = _awaited(Client.resolve_round)
    forget_round = _awaited(Client.forget_round)
    upload = _awaited(Client.upload)
    find_missing_files = _awaited(Client.find_missing_files)
