"""Carries a client's requests to its servers, with their files, and brings back the answers."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from truthscore._batch import Batch
from truthscore._call import Call
from truthscore._errors import Error, logger
from truthscore._files import Attachments, ChangedError
from truthscore._relay import Event, Relay
from truthscore._servers import Servers
from truthscore._settings import Settings
from truthscore._uploads import Uploads

T = TypeVar("T")

_CURES = {
    grpc.StatusCode.UNAUTHENTICATED: "Set TRUTHSCORE_TOKEN to the server's token.",
    grpc.StatusCode.UNIMPLEMENTED: "Another service has that address. Correct TRUTHSCORE_SERVER.",
}
_CURE = (
    "Start it with `truthscore serve`, correct the address, or unset TRUTHSCORE_SERVER "
    "to score on this machine with no server to run."
)


class Connection:
    """What outlasts a call: the channels and the digests. A forked child gets its own."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pid, self._servers, self._uploads = os.getpid(), Servers(settings), Uploads()
        if self._servers.named and (failure := self._servers.check()):
            cure = _CURES.get(failure.code, _CURE)
            logger.error("cannot use the server at %s. %s (%s)", settings.server, cure, failure)

    def __reduce__(self) -> tuple[type["Connection"], tuple[Settings]]:
        return Connection, (self._settings,)

    def servers(self) -> Servers:
        if self._pid != os.getpid():
            self._servers, self._uploads = Servers(self._settings), Uploads()
            self._pid = os.getpid()
        return self._servers

    def ask(self, attempt: Callable[[Call], T]) -> T:
        """Make a call that has one answer."""
        call = Call(self.servers(), self._settings)
        [answer] = call.retry(lambda: [attempt(call)])
        return answer

    def stream(
        self, method: str, request: Message, files: Attachments, event: type[Event]
    ) -> Generator[Event, None, None]:
        """Make a call that has a stream of events."""
        call, batch = Call(self.servers(), self._settings), Batch(request)
        relay: Relay[Event] = Relay(call)
        by_path = self.servers().is_private()
        # The server reads such files anew for each request.
        may_differ = by_path or files.any_on_server

        def events() -> Generator[Event, None, None]:
            self._uploads.send(call, batch.needed(files.local), by_path=by_path)
            for received in call.stream(method, batch.request(), event):
                batch.renumber(received)
                yield received

        def attempt() -> Iterator[Event]:
            while True:
                before = relay.results
                batch.resume_at(before)
                try:
                    with closing(events()) as received:
                        whole = yield from relay.attempt(received, batch.chosen.start)
                except Error as error:
                    changed = may_differ or isinstance(error, ChangedError)
                    if error.reason == "FILE_CHANGED" and relay.results and changed:
                        # The results to come would rest on another file than those delivered.
                        call.repeatable = False
                    no_room = error.reason in {"STORE_FULL", "FILE_NOT_STORED"}
                    if not (no_room and call.repeatable and not may_differ and batch.narrow()):
                        raise
                else:
                    if whole and not (batch.widen() and relay.results > before):
                        return

        yield from call.retry(attempt)
