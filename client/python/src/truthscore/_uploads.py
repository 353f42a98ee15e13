"""Gets the files of this machine to the server, hashing and sending each one once."""

import hashlib
import io
import os
import threading
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from weakref import WeakValueDictionary

from truthscore._call import Call
from truthscore.v1.files_pb2 import (
    File,
    FindMissingFilesRequest,
    FindMissingFilesResponse,
    UploadRequest,
    UploadResponse,
)

StrPath = str | os.PathLike[str]
Source = StrPath | bytes | File
"""A path on this machine, a file's content, or a File, which is sent as it is."""

_PIECE_BYTES = 1 << 20
# A smaller file is hashed in about the time that asking for its sketch would take.
_LARGE_BYTES = 4 << 20
_SKETCHED_BYTES = 1 << 16
_MAX_DIGESTS = 16_384
# Exceeds the coarsest timestamps in use, FAT's two seconds.
_SETTLING_NS = 3 * 10**9


def text(path: StrPath) -> str:
    """Spell a path, which may hold any bytes, as a protobuf string, which may not."""
    return os.fsencode(path).decode(errors="replace")


class LocalFile:
    """A file, a pipe or bytes. It is open only in use, as a batch may have thousands."""

    def __init__(self, source: StrPath | bytes) -> None:
        self._source = source if isinstance(source, bytes) else Path(source)
        self.named_at = time.time_ns()

    def open(self) -> BinaryIO:
        if isinstance(self._source, Path):
            if self._source.is_file():
                return self._source.open("rb")
            self._source = self._source.read_bytes()  # a pipe can be read only once
        return io.BytesIO(self._source)


class Uploads:
    """Remembers digests, and keeps threads that need one file from all working on it."""

    def __init__(self) -> None:
        # By a file's identity: its digest, and when the hashing began.
        self._digests: dict[Hashable, tuple[str, int]] = {}
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def send(self, call: Call, files: Sequence[tuple[LocalFile, File]]) -> None:
        """Upload what the server lacks, and write each file's digest into its field."""
        for file, field in files:
            with _reporting_to(field), file.open() as stream:
                field.sha256 = self._digest(call, file, stream)
        missing = set(find_missing(call, (field.sha256 for _, field in files if field.sha256)))
        for file, field in files:
            if field.sha256 not in missing:
                continue
            with call.holding(self._lock(field.sha256)), _reporting_to(field):
                if find_missing(call, [field.sha256]):  # unless sent meanwhile
                    field.sha256 = upload(call, file)

    def _digest(self, call: Call, file: LocalFile, stream: BinaryIO) -> str:
        if isinstance(stream, io.BytesIO):
            return _hash(call, stream)
        stat = os.fstat(stream.fileno())
        identity = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
        with call.holding(self._lock(identity)):
            digest, hashed_at = self._digests.get(identity, ("", 0))
            # A write soon after another may leave the timestamps alone. So a digest holds
            # only if it was taken once they had settled, or since the file was named.
            if not digest or hashed_at < min(stat.st_ctime_ns + _SETTLING_NS, file.named_at):
                hashed_at = time.time_ns()
                # An upload tells the digest too, so a file that is surely new is not hashed here.
                is_new = stat.st_size >= _LARGE_BYTES and _has_nothing_like(call, stream)
                digest = upload(call, file) if is_new else _hash(call, stream)
                if len(self._digests) >= _MAX_DIGESTS:
                    self._digests.clear()
                self._digests[identity] = digest, hashed_at
            return digest

    def _lock(self, key: Hashable) -> threading.Lock:
        with self._guard:
            return self._locks.setdefault(key, threading.Lock())


def find_missing(call: Call, digests: Iterable[str]) -> list[str]:
    """Return the digests that the server has no file for."""
    request = FindMissingFilesRequest(sha256=digests)
    if not request.sha256:
        return []
    return list(call.ask("FindMissingFiles", request, FindMissingFilesResponse).sha256)


def _has_nothing_like(call: Call, stream: BinaryIO) -> bool:
    """Ask the server for a file by its sketch, which needs only the start and the size."""
    start, size = stream.read(_SKETCHED_BYTES), stream.seek(0, os.SEEK_END)
    stream.seek(0)
    sketch = hashlib.sha256(start + size.to_bytes(8, "big")).hexdigest()
    request = FindMissingFilesRequest(sketches=[sketch])
    return bool(call.ask("FindMissingFiles", request, FindMissingFilesResponse).sketches)


def upload(call: Call, file: LocalFile) -> str:
    """Send a file and return its digest."""
    with file.open() as stream:
        requests = (UploadRequest(data=piece) for piece in _pieces(stream))
        return call.ask("Upload", requests, UploadResponse).sha256


def _hash(call: Call, stream: BinaryIO) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(stream):
        call.time_left()
        digest.update(piece)
    return digest.hexdigest()


def _pieces(stream: BinaryIO) -> Iterator[bytes]:
    # gRPC's own thread may ask for another piece after a failed upload closed the file.
    while not stream.closed and (piece := stream.read(_PIECE_BYTES)):
        yield piece


@contextmanager
def _reporting_to(field: File) -> Iterator[None]:
    """Leave it to the server whether an unreadable file costs one query or the call."""
    try:
        yield
    except OSError as error:
        field.unreadable = error.strerror or str(error)
