"""The server that this process starts for itself when there is no other.

It listens on a Unix socket in a folder that only this user can enter. It watches its stdin
and its parent, and so ends with this process however that ends.
"""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import grpc

from truthscore._errors import Error, logger

# A socket's whole path must fit in about 100 bytes.
_LONGEST_TEMP_DIR = 70


class _Server:
    def __init__(self) -> None:
        command = [_binary(), "serve"]
        if sys.platform == "darwin":
            command.append("--unconfined")  # macOS has no means to confine a worker.
        fits = len(tempfile.gettempdirb()) <= _LONGEST_TEMP_DIR
        self.folder = Path(tempfile.mkdtemp(prefix="truthscore-", dir=None if fits else "/tmp"))
        self.socket = self.folder / "socket"
        try:
            # In a session of its own, it is spared the Ctrl-C that interrupts a notebook's cell.
            self.process = subprocess.Popen(
                [*command, "--private", self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            self.folder.rmdir()
            raise _cannot_start(str(error)) from error
        stdout, stderr = self.process.stdout, self.process.stderr
        assert stdout is not None
        assert stderr is not None
        with stdout:
            ready = stdout.readline() == b"ready\n"
        if not ready:
            with stderr:
                cause = stderr.read().decode(errors="replace").strip()
            self.stop()
            raise _cannot_start(cause or f"exit status {self.process.returncode}")
        threading.Thread(target=self._pass_on, args=[stderr], daemon=True).start()

    def _pass_on(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            logger.warning("private server: %s", line.decode(errors="replace").rstrip())
        if self.process.stderr:
            self.process.stderr.close()

    def is_reachable(self) -> bool:
        # A system may clear old files out of its temporary folder.
        return self.process.poll() is None and self.socket.exists()

    def stop(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


_lock = threading.Lock()
_server: _Server | None = None


def address() -> str:
    """Return the address of this process's server, starting one if none is running."""
    global _server
    with _lock:
        if _server and not _server.is_reachable():
            _server.stop()
            logger.warning("the private server ended (%s); restarting", _server.process.returncode)
            _server = None
        _server = _server or _Server()
        return "unix:" + quote(bytes(_server.socket))


@atexit.register
def stop() -> None:
    """End this process's server. The next call would start another."""
    global _server
    server, _server = _server, None
    if server:
        server.stop()


def _disown() -> None:
    """Let a forked child start a server of its own, which then ends with that child."""
    global _lock, _server
    _lock, _server = threading.Lock(), None


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


def _binary() -> str:
    """Prefer the program that was installed with this package, since it has the same version."""
    import importlib.metadata  # It is slow to import, and a named server has no use for it.

    with suppress(importlib.metadata.PackageNotFoundError):
        for file in importlib.metadata.files("truthscore") or []:
            if file.name == "truthscore" and os.access(path := str(file.locate()), os.X_OK):
                return path
    if found := shutil.which("truthscore"):
        return found
    raise _cannot_start(
        "this package was installed without the truthscore program, and none is on PATH. "
        "Install a wheel for Linux or macOS, or install again with Go 1.26 on PATH "
        "(pip install --force-reinstall --no-cache-dir), or name a server in TRUTHSCORE_SERVER"
    )


def _cannot_start(cause: str) -> Error:
    return Error(grpc.StatusCode.UNAVAILABLE, f"cannot start a private server: {cause}")
