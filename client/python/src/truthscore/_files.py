"""The files of this machine that a request names."""

import io
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import grpc

from truthscore._errors import Error
from truthscore.v1.files_pb2 import File

StrPath = str | os.PathLike[str]
Source = StrPath | bytes | File
"""A path on this machine, a file's content, or a File, which is sent as it is."""

Stamp = tuple[int, ...]
"""What the file system records of a file. If that differs, the file was written."""


def text(path: StrPath) -> str:
    """Spell a path, which may hold any bytes, as a protobuf string, which may not."""
    return os.fsencode(path).decode(errors="replace")


def name_of(source: Source) -> str:
    if isinstance(source, File):
        return source.name or source.path
    return "" if isinstance(source, bytes) else text(source)


def listed(sources: Source | Iterable[Source]) -> Iterable[Source]:
    return [sources] if isinstance(sources, str | os.PathLike | bytes | File) else sources


def stamp_of(stat: os.stat_result) -> Stamp:
    return stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def in_memory(stream: BinaryIO) -> bool:
    """Tell whether a file is on tmpfs or hugetlbfs, the only file systems that know of seals."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(stream, 1034)  # F_GET_SEALS, which not every build of Python names
            return True
    return False


class ChangedError(Error):
    """A FILE_CHANGED that the client found in a file of its own."""


class LocalFile:
    """A file, a pipe or bytes. It is open only in use, as a batch may have thousands."""

    def __init__(self, source: StrPath | bytes) -> None:
        self._source = source if isinstance(source, bytes) else Path(source).absolute()
        self._name = name_of(source)
        self._stamp: Stamp | None = None
        self.named_at = time.time_ns()
        self.sent = File()
        """What stands for it in a request. It has no source until that is known."""

    def open(self) -> BinaryIO:
        if isinstance(self._source, Path):
            if self._source.is_file():
                return self._source.open("rb")
            self._source = self._source.read_bytes()  # A pipe can be read only once.
        return io.BytesIO(self._source)

    def shared_path(self) -> str | None:
        """Return a path by which another process can read the same file, if there is one."""
        if isinstance(self._source, bytes) or not os.path.isfile(self._source):  # noqa: PTH113
            return None
        path = str(self._source)
        per_process = path.startswith(("/dev/fd/", "/dev/stdin", "/proc/"))
        return None if per_process or text(path) != path else path

    def check_unchanged(self) -> None:
        """Raise if the file was written since the last check, forgetting what was known of it."""
        if isinstance(self._source, bytes):
            return
        before, self._stamp = self._stamp, stamp_of(self._source.stat())
        if before not in {None, self._stamp}:
            self.sent, self.named_at = File(), time.time_ns()
            message = f"{self._name} changed during the call"
            raise ChangedError(grpc.StatusCode.ABORTED, message, "FILE_CHANGED")


@dataclass(frozen=True)
class Attachment:
    """A place where a request names a local file."""

    file: LocalFile
    field: File
    query: int | None
    """The index of its query in a batch, or None if the whole call rests on it."""


class Attachments:
    """Collects the files of one request."""

    def __init__(self) -> None:
        self.local: list[Attachment] = []
        self.any_on_server = False
        self._by_source: dict[StrPath | bytes, LocalFile] = {}

    def add(self, source: Source | None, field: File, query: int | None = None) -> None:
        """Make a field of the request stand for source. None leaves the field unset."""
        if isinstance(source, File):
            field.CopyFrom(source)
            self.any_on_server |= bool(source.path)
        elif source is not None:
            field.name = name_of(source)
            key = source if isinstance(source, bytes) else os.fspath(source)
            file = self._by_source.setdefault(key, LocalFile(source))
            self.local.append(Attachment(file, field, query))
