"""Where the server is, and how it is reached."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path

from truthscore._channels import Metadata, Target

_CHANNEL_OPTIONS = [
    ("grpc.service_config_disable_resolution", 1),  # spares a DNS query for TXT records
    ("grpc.initial_reconnect_backoff_ms", 100),
    # Despite its name, this is how long an address that has gone silent can hold up a call.
    ("grpc.min_reconnect_backoff_ms", 5_000),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    # Pings find a dead server however long a job stays silent.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]


def switch(name: str) -> bool | None:
    """Read an environment variable as Minos does. Unset, it is None."""
    value = os.environ.get(name)
    return None if value is None else value.strip().lower() in {"1", "true", "yes", "on"}


def _text(name: str) -> str:
    return os.environ.get(name, "")


def _token() -> str:
    path = _text("TRUTHSCORE_TOKEN_FILE")
    tokens = (Path(path).read_text("utf-8-sig") if path else _text("TRUTHSCORE_TOKEN")).split()
    return tokens[0] if tokens else ""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A client's settings. The defaults come from the variables that the command line reads."""

    server: str = field(default_factory=lambda: _text("TRUTHSCORE_SERVER"))
    """An address, or several with commas between, which take turns.

    Empty means the server at 127.0.0.1:50051 or, if there is none, a private one.
    """
    private_server: bool = field(default_factory=lambda: bool(switch("TRUTHSCORE_PRIVATE_SERVER")))
    """With no server named, use a private one whatever is at 127.0.0.1:50051."""
    token: str = field(default_factory=_token, repr=False)
    """Sent as a bearer token."""
    tls: bool = field(default_factory=lambda: bool(switch("TRUTHSCORE_TLS")))
    """Use TLS on loopback too. Any other address uses it anyway."""
    plaintext: bool = field(default_factory=lambda: bool(switch("TRUTHSCORE_PLAINTEXT")))
    """Use no TLS, wherever the server is."""
    server_ca: str | Path = field(default_factory=lambda: _text("TRUTHSCORE_SERVER_CA"))
    """A file of PEM certificates to trust instead of gRPC's own."""
    client_cert: str | Path = field(default_factory=lambda: _text("TRUTHSCORE_CLIENT_CERT"))
    """A PEM certificate to present."""
    client_key: str | Path = field(default_factory=lambda: _text("TRUTHSCORE_CLIENT_KEY"))
    """The key of client_cert."""
    timeout: float = 6 * 3600
    """The seconds that a call may take, with its uploads and retries."""
    retry_for: float = 10
    """The seconds that a call keeps trying while no server is available."""

    def __post_init__(self) -> None:
        if not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("a token must be printable ASCII")  # gRPC's error would quote it
        if self.plaintext and self._asks_for_tls():
            raise ValueError("plaintext contradicts tls, server_ca and client_cert")
        if bool(self.client_cert) != bool(self.client_key):
            raise ValueError("client_cert and client_key must be given together")

    def _asks_for_tls(self) -> bool:
        return bool(self.tls or self.server_ca or self.client_cert)

    def metadata(self) -> Metadata:
        """Return what every RPC carries."""
        return [("authorization", f"Bearer {self.token}")] if self.token else []

    def target(self, address: str, resolved: str | None = None) -> Target:
        """Return how to reach an address or, under its name, one host that it resolved to."""
        local = is_local(address)
        # gRPC would send even loopback traffic, and so in clear, to an http_proxy.
        proxy = not local and not resolved
        options: list[tuple[str, int | str]]
        options = [*_CHANNEL_OPTIONS, ("grpc.enable_http_proxy", int(proxy))]
        if resolved:
            name = address.removeprefix("dns:///")
            options += [("grpc.default_authority", name), ("grpc.ssl_target_name_override", name)]
            address = resolved
        if self.plaintext or (local and not self._asks_for_tls()):
            return Target(address, tuple(options))
        files = self.server_ca, self.client_key, self.client_cert
        pems = (Path(file).read_bytes() if file else None for file in files)
        return Target(address, tuple(options), tuple(pems))


def is_local(address: str) -> bool:
    """Tell whether traffic to an address stays on this machine."""
    host = address.rpartition(":")[0]
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or address.startswith("unix:")
