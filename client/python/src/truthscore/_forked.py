"""Channels for a forked child that cannot call gRPC, as under multiprocessing.

A fresh interpreter makes the child's RPCs for it, and ends with it. Each RPC has a socket
of its own, which carries pickles: the RPC's arguments and any further requests one way, and
its responses the other, each series ended by None or, for a failure, by an Error.
"""

import functools
import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO
from weakref import WeakSet

import grpc

from truthscore._channels import GrpcChannel, Metadata, Rpc, Target
from truthscore._errors import Error


class ForkedChannel:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._rpcs: WeakSet[_ForkedRpc] = WeakSet()

    def start(
        self, method: str, request: bytes | Iterator[bytes], timeout: float, metadata: Metadata
    ) -> Rpc:
        only = request if isinstance(request, bytes) else None
        further = iter(()) if isinstance(request, bytes) else request
        rpc = _ForkedRpc((self._target, method, only, timeout, metadata), further)
        self._rpcs.add(rpc)
        return rpc

    def close(self) -> None:
        for rpc in list(self._rpcs):
            rpc.cancel()


class _ForkedRpc:
    def __init__(self, arguments: object, further: Iterator[bytes]) -> None:
        self._arguments, self._further = arguments, further
        self._link: socket.socket | None = None
        self._cancelled = False

    def __iter__(self) -> Iterator[bytes]:
        self._link, far_end = socket.socketpair()
        with self._link as link, link.makefile("rb") as reader:
            with far_end, suppress(ConnectionError):  # The reader finds out.
                socket.send_fds(_interpreter(os.getpid()).control(), [b"."], [far_end.fileno()])
            with suppress(ConnectionError):  # The server may refuse an upload before its end.
                _send(link, self._arguments)
                for request in self._further:
                    _send(link, request)
                _send(link, None)
            try:
                while (response := pickle.load(reader)) is not None:
                    if isinstance(response, Error):
                        raise response
                    yield response
            except (EOFError, ConnectionError, pickle.UnpicklingError):
                code = grpc.StatusCode.CANCELLED if self._cancelled else grpc.StatusCode.UNAVAILABLE
                raise Error(code, "the call of this forked process was cut off") from None

    def cancel(self) -> None:
        self._cancelled = True
        if self._link:
            _hang_up(self._link)


class _Interpreter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def control(self) -> socket.socket:
        """Return the socket that takes new RPCs, starting the interpreter if need be."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._control, far_end = socket.socketpair()
                with far_end:
                    self._process = subprocess.Popen(
                        [sys.executable, "-c", f"import {__name__} as m; m.serve()"],
                        stdin=far_end.fileno(),
                        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                        start_new_session=True,
                    )
            return self._control


@functools.cache
def _interpreter(_pid: int) -> _Interpreter:
    return _Interpreter()


def serve() -> None:
    """Make the RPCs whose sockets arrive on stdin, until that ends."""
    control = socket.socket(fileno=sys.stdin.fileno())
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        link = socket.socket(fileno=descriptors[0])
        threading.Thread(target=_make_rpc, args=[link], daemon=True).start()
    os._exit(0)  # Calls under way have nobody left to answer.


_channel = functools.lru_cache(GrpcChannel)


def _make_rpc(link: socket.socket) -> None:
    with link, link.makefile("rb") as reader, suppress(EOFError, ConnectionError):
        target, method, only, timeout, metadata = pickle.load(reader)
        requests = _received(reader)
        channel = _channel(target)
        rpc = channel.start(method, requests if only is None else only, timeout, metadata)
        if only is not None:
            threading.Thread(target=_cancel_at_end, args=[reader, rpc], daemon=True).start()
        try:
            for response in rpc:
                _send(link, response)
            _send(link, None)
        except Error as error:
            _send(link, error)
        finally:
            rpc.cancel()
            _hang_up(link)


def _received(reader: BinaryIO) -> Iterator[bytes]:
    # An upload that is cut short does no harm, as it is stored under its own digest.
    with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        while (request := pickle.load(reader)) is not None:
            yield request


def _cancel_at_end(reader: BinaryIO, rpc: Rpc) -> None:
    with suppress(OSError, ValueError):
        reader.read()
    rpc.cancel()


def _send(link: socket.socket, value: Any) -> None:
    link.sendall(pickle.dumps(value))


def _hang_up(link: socket.socket) -> None:
    with suppress(OSError):  # It may be closed already.
        link.shutdown(socket.SHUT_RDWR)
