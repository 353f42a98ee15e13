"""RPCs as bytes in and bytes out. Nothing else in the package calls gRPC's core."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet

import grpc

from truthscore._errors import from_rpc

Metadata = list[tuple[str, str]]


class Target(NamedTuple):
    """All that it takes to open a channel."""

    address: str
    options: tuple[tuple[str, int | str], ...]
    tls: tuple[bytes | None, ...] | None = None
    """The PEM authorities, key and certificate, or None for plain text."""


class Rpc(Protocol):
    def __iter__(self) -> Iterator[bytes]:
        """Yield the responses, and raise Error if the RPC then fails."""

    def cancel(self) -> None:
        """End the RPC, from any thread."""


class Channel(Protocol):
    def start(
        self, method: str, request: bytes | Iterator[bytes], timeout: float, metadata: Metadata
    ) -> Rpc: ...

    def close(self) -> None: ...


class GrpcChannel:
    """A channel of this process's own gRPC."""

    def __init__(self, target: Target) -> None:
        global _used
        _used = True
        if target.tls is None:
            self._channel = grpc.insecure_channel(target.address, target.options)
        else:
            credentials = grpc.ssl_channel_credentials(*target.tls)
            self._channel = grpc.secure_channel(target.address, credentials, target.options)
        _open.add(self)

    def start(
        self, method: str, request: bytes | Iterator[bytes], timeout: float, metadata: Metadata
    ) -> Rpc:
        # On the wire, a single response is a stream of one.
        channel = self._channel
        shape = channel.unary_stream if isinstance(request, bytes) else channel.stream_stream
        invoke = shape(f"/truthscore.v1.ScoringService/{method}")
        return _GrpcRpc(invoke(request, timeout=timeout, metadata=metadata))

    def close(self) -> None:
        self._channel.close()


class _GrpcRpc:
    def __init__(self, rpc: Any) -> None:
        self._rpc = rpc

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._rpc
        except grpc.RpcError as failure:
            raise from_rpc(failure) from None

    def cancel(self) -> None:
        self._rpc.cancel()


_open: WeakSet[GrpcChannel] = WeakSet()
_inherited: list[GrpcChannel] = []
_used = _used_before_fork = False


def grpc_is_usable() -> bool:
    """Tell whether gRPC can be called here. Once used, it hangs or aborts in a forked child."""
    return not _used_before_fork


def _after_fork() -> None:
    global _used_before_fork
    _used_before_fork = _used
    _inherited.extend(_open)  # Even freeing them would call gRPC.


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
