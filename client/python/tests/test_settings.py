import shutil
import subprocess
from typing import Any

import pytest

from tests.harness import free_address, lacking
from truthscore import Client, Error, Settings, _servers
from truthscore._settings import is_local


def reach(**settings: Any) -> bool:
    with Client(Settings(retry_for=0, **settings)) as client:
        return bool(client.resolve_round().version)


@pytest.mark.parametrize("address", ["127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "localhost:1"])
def test_loopback_is_local(address):
    assert is_local(address)


@pytest.mark.parametrize("address", ["192.0.2.1:1", "localhost.example:1", "127.0.0.1.example:1"])
def test_nothing_else_is_local(address):
    assert not is_local(address)


def test_an_address_not_known_to_be_local_gets_nothing_in_clear(proxy):
    address = f"dns:///{proxy.address}"
    with pytest.raises(Error, match="UNAVAILABLE"):
        reach(server=address)
    assert proxy.calls == []
    assert reach(server=address, plaintext=True)


def test_loopback_traffic_goes_to_no_http_proxy(server, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{free_address()}")
    monkeypatch.setenv("no_grpc_proxy", "")
    assert reach(server=server.address)


def test_token(serve, tmp_path, monkeypatch):
    (tokens := tmp_path / "tokens").write_bytes(b"\xef\xbb\xbfthe-first-token\r\nthe-second\r\n")
    server = serve("--token-file", tokens)
    with pytest.raises(Error, match="UNAUTHENTICATED"):
        reach(server=server.address)
    monkeypatch.setenv("TRUTHSCORE_TOKEN_FILE", str(tokens))
    assert reach(server=server.address)
    assert "the-first-token" not in repr(Settings())


def test_tls_with_a_client_certificate(serve, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        lacking("openssl")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    make += [
        "-addext",
        "subjectAltName=IP:127.0.0.1,DNS:scoring.test",
        "-out",
        str(cert),
        "-keyout",
        str(key),
    ]
    subprocess.run(make, check=True, capture_output=True)
    server = serve("--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert)

    with pytest.raises(Error, match="UNAVAILABLE"):
        reach(server=server.address, tls=True, client_cert=cert, client_key=key)
    monkeypatch.setenv("TRUTHSCORE_SERVER_CA", str(cert))
    with pytest.raises(Error, match="UNAVAILABLE"):
        reach(server=server.address)
    assert reach(server=server.address, client_cert=cert, client_key=key)

    # The certificate must have the server's name, though the client connects to an address.
    monkeypatch.setattr(_servers, "_look_up", lambda _: [f"ipv4:{server.address}"])
    port = server.address.partition(":")[2]
    assert reach(server=f"scoring.test:{port}", client_cert=cert, client_key=key)
    with pytest.raises(Error, match="UNAVAILABLE"):
        reach(server=f"other.test:{port}", client_cert=cert, client_key=key)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"plaintext": True, "tls": True}, "contradicts"),
        ({"client_cert": "cert.pem"}, "together"),
        ({"token": "secret\n"}, "^a token must be printable ASCII$"),
    ],
)
def test_unfit_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Settings(**settings)
