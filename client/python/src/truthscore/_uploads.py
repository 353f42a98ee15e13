"""Gets the files of this machine to the server, hashing and sending each one once."""

import hashlib
import io
import os
import sys
import threading
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple
from weakref import WeakValueDictionary

from truthscore._call import Call
from truthscore._errors import Error
from truthscore._files import Attachment, LocalFile, Stamp, in_memory, stamp_of
from truthscore.v1.files_pb2 import (
    FindMissingFilesRequest,
    FindMissingFilesResponse,
    UploadRequest,
    UploadResponse,
)

_CHUNK_BYTES = 1 << 20
# From this size a file's digest is remembered, and its sketch asked for. A smaller one is
# hashed in a few milliseconds.
_LARGE_BYTES = 4 << 20
_SKETCHED_BYTES = 1 << 16
_MAX_DIGESTS = 16_384
# Exceeds the coarsest timestamps in use, FAT's two seconds.
_SETTLING_NS = 3 * 10**9


class _Digest(NamedTuple):
    sha256: str
    begun_at: int
    lasting: bool
    """Any later write would have changed the file's stamp."""


class Uploads:
    """Remembers digests, and keeps threads that need one file from all working on it."""

    def __init__(self) -> None:
        self._digests: dict[Stamp, _Digest] = {}
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        self._guard = threading.Lock()

    def send(self, call: Call, attachments: Sequence[Attachment], *, by_path: bool) -> None:
        """Make each file available to the server, and write into its field how.

        With by_path, the server reads this machine's files where they are.
        """
        files = list(dict.fromkeys(attachment.file for attachment in attachments))
        shared = {attachment.file for attachment in attachments if attachment.query is None}
        for file in files:
            with _reporting_to(file):
                if by_path and (path := file.shared_path()):
                    if file in shared:  # A resumed batch must rest on the same truth.
                        file.check_unchanged()
                    file.sent.path = path
                elif not file.sent.WhichOneof("source"):
                    file.sent.sha256 = self._digest(call, file)
        missing = set(find_missing(call, (file.sent.sha256 for file in files if file.sent.sha256)))
        for file in files:
            if file.sent.sha256 not in missing:
                continue
            with call.holding(self._lock(file.sent.sha256)), _reporting_to(file):
                if find_missing(call, [file.sent.sha256]):  # Another thread may have sent it.
                    file.sent.sha256 = upload(call, file)
        for attachment in attachments:
            attachment.field.MergeFrom(attachment.file.sent)

    def _digest(self, call: Call, file: LocalFile) -> str:
        with file.open() as stream:
            file.check_unchanged()
            stat = None if isinstance(stream, io.BytesIO) else os.fstat(stream.fileno())
            if stat is None or stat.st_size < _LARGE_BYTES:
                return _hash(call, file, stream)
            stamp = stamp_of(stat)
            with call.holding(self._lock(stamp)):
                known = self._digests.get(stamp)
                # Any digest will do that another thread began after this call named the file.
                if known and (known.lasting or known.begun_at > file.named_at):
                    return known.sha256
                begun_at = time.time_ns()
                lasting = _stamp_will_show_writes(stream, begun_at - stat.st_ctime_ns)
                # An upload tells the digest too, so a file that is surely new is not hashed here.
                is_new = _has_nothing_like(call, stream)
                sha256 = upload(call, file) if is_new else _hash(call, file, stream)
                if len(self._digests) >= _MAX_DIGESTS:
                    self._digests.clear()
                self._digests[stamp] = _Digest(sha256, begun_at, lasting)
                return sha256

    def _lock(self, key: Hashable) -> threading.Lock:
        with self._guard:
            return self._locks.setdefault(key, threading.Lock())


def _stamp_will_show_writes(stream: BinaryIO, age_ns: int) -> bool:
    """Make sure, where that can be done, that any write from now on moves a file's timestamps.

    A write soon after another may leave them alone. A write through a mapping never moves
    them in memory, and on a disk only if its page has been saved since the last one.
    Windows keeps no time of change.
    """
    if age_ns < _SETTLING_NS or sys.platform == "win32" or in_memory(stream):
        return False
    with suppress(OSError):  # A file system that cannot sync is read-only.
        os.fsync(stream)
    return True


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
        file.check_unchanged()
        requests = (UploadRequest(data=chunk) for chunk in _chunks(stream))
        sha256 = call.ask("Upload", requests, UploadResponse).sha256
    file.check_unchanged()
    return sha256


def _hash(call: Call, file: LocalFile, stream: BinaryIO) -> str:
    digest = hashlib.sha256()
    for chunk in _chunks(stream):
        call.time_left()
        digest.update(chunk)
    file.check_unchanged()
    return digest.hexdigest()


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    # gRPC's own thread may ask for another chunk after a failed upload closed the file.
    while not stream.closed and (chunk := stream.read(_CHUNK_BYTES)):
        yield chunk


@contextmanager
def _reporting_to(file: LocalFile) -> Iterator[None]:
    """Leave it to the server whether a file that cannot be sent costs one query or the call."""
    try:
        yield
    except OSError as error:
        file.sent.unreadable = error.strerror or str(error)
    except Error as error:
        if error.reason != "LIMIT_EXCEEDED":
            raise
        file.sent.too_large = error.message
