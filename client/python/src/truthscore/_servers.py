"""Which servers a client calls: those named, the default one, or a private one."""

import ipaddress
import itertools
import math
import random
import re
import socket
import threading
import time
from contextlib import closing, suppress
from weakref import WeakSet

import grpc

from truthscore import _private
from truthscore._channels import Channel, GrpcChannel, Target, grpc_is_usable
from truthscore._errors import Error
from truthscore._forked import ForkedChannel
from truthscore._settings import Settings, is_local

DEFAULT_ADDRESS = "127.0.0.1:50051"
# How soon a new replica gets calls while the others are well.
_LOOKUP_LIFETIME = 10.0
_PROBE_SECONDS = 2.0


class Servers:
    """Gives a channel to each replica. A channel stays with one host.

    Names are looked up here, because gRPC would send the RPCs of one attempt to different
    hosts, and would look a name up again only every 30 seconds.
    """

    def __init__(self, settings: Settings) -> None:
        self.named = settings.server.replace(",", " ").split()
        # Short-lived clients would otherwise all call the first address.
        self.turns = itertools.count(random.randrange(1 << 16))
        self._settings = settings
        self._lock = threading.RLock()
        self._private = False if self.named else settings.private_server or None
        self._hosts: dict[str, list[str]] = {}  # by name, as last looked up
        self._looked_up = -math.inf
        self._channels: dict[tuple[str, str | None], Channel] = {}
        # A channel to a former replica closes once the calls under way have let go of it.
        self._open: WeakSet[Channel] = WeakSet()
        self._closed = False

    def is_private(self) -> bool:
        """Tell whether calls go to the private server.

        That is decided once, so that no other engine or state stands in for a default
        server that is being restarted.
        """
        with self._lock:
            if self._private is None:
                self._private = not self._default_is_served()
            return self._private

    def replicas(self, max_age: float = _LOOKUP_LIFETIME) -> list[Channel]:
        """Return the channels in a steady order, as of at most max_age seconds ago."""
        if self._closed:
            raise ValueError("the client is closed")
        if time.monotonic() - self._looked_up >= max_age:
            # After a failure the last answer stands, since those hosts may well be up.
            self._hosts = {name: _look_up(name) or self._hosts.get(name, []) for name in self.named}
            self._looked_up = time.monotonic()
        with self._lock:
            wanted: list[tuple[str, str | None]] = []
            for name in [_private.address()] if self.is_private() else self.named:
                # With no hosts, gRPC is given the address, and reports what is wrong with it.
                wanted += [(name, host) for host in self._hosts.get(name, [])] or [(name, None)]
            self._channels = {
                key: self._channels.get(key) or self._connect(*key)
                for key in wanted or [(DEFAULT_ADDRESS, None)]
            }
            return list(self._channels.values())

    def check(self) -> Error | None:
        """Return why no replica takes calls, or None if one does."""
        deadline, failure = time.monotonic() + _PROBE_SECONDS, None
        for channel in self.replicas():
            failure = self._probe(channel, deadline - time.monotonic())
            if failure is None:
                break
        return failure

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for channel in list(self._open):
                channel.close()

    def _connect(self, address: str, host: str | None) -> Channel:
        if self._private:
            target = Target(address, (("grpc.enable_http_proxy", 0),))
        else:
            target = self._settings.target(address, host)
        channel = GrpcChannel(target) if grpc_is_usable() else ForkedChannel(target)
        self._open.add(channel)
        return channel

    def _default_is_served(self) -> bool:
        host, _, port = DEFAULT_ADDRESS.rpartition(":")
        try:
            socket.create_connection((host, int(port)), _PROBE_SECONDS).close()
        except OSError:
            return False
        # Many other gRPC services use this port.
        with closing(self._connect(DEFAULT_ADDRESS, None)) as channel:
            failure = self._probe(channel, _PROBE_SECONDS)
        return failure is None or failure.code != grpc.StatusCode.UNIMPLEMENTED

    def _probe(self, channel: Channel, seconds: float) -> Error | None:
        try:
            list(channel.start("FindMissingFiles", b"", seconds, self._settings.metadata()))
        except Error as failure:
            return failure
        return None


def _look_up(address: str) -> list[str]:
    """Return "ip:port" for each host of a name, or nothing for what is left to gRPC."""
    found = re.fullmatch(r"(?:dns:///)?([\w.-]+):(\d+)", address)
    if not found:
        return []
    name, port = found.groups()
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return []
    if not is_local(address) and _proxied(name):
        return []
    try:
        answers = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    ips = sorted({str(answer[4][0]) for answer in answers})
    return [f"ipv6:[{ip}]:{port}" if ":" in ip else f"ipv4:{ip}:{port}" for ip in ips]


def _proxied(name: str) -> bool:
    """Tell whether gRPC reaches a host through a proxy, which looks the name up."""
    from urllib import request  # It is slow to import, and most servers are local.

    proxies = request.getproxies_environment()
    return bool(proxies.keys() & {"grpc", "https", "http"}) and not request.proxy_bypass(name)
