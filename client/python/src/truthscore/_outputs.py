"""Writes the files that a server sends back."""

import os
from collections.abc import Iterable
from pathlib import Path

from truthscore._errors import logger


def replace(path: Path, content: bytes) -> None:
    """Write a file so that no reader sees part of it."""
    partial = path.with_name(f".truthscore-{os.urandom(8).hex()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except BaseException:
        remove([partial])
        raise


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            logger.error("cannot remove %s: %s", path, error.strerror)
