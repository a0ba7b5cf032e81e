"""Checks cached model files against the checksums that the hub's cache names them by."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_MAX_LINKS = 8


def _expected(path: Path) -> str:
    """Empty for a file with no checksum.

    The first such name counts. A further link leads to the store that repositories share, where
    names are Xet hashes of the same length.
    """
    for _ in range(_MAX_LINKS):
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
        if _CHECKSUM.fullmatch(path.name):
            return path.name
    return ""


def _digest(path: Path, algorithm: str, header: str = "") -> str:
    with path.open("rb") as file:
        digest = hashlib.new(algorithm, header.encode())
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def is_damaged(path: Path) -> bool:
    """The cache names each file by its SHA-256, or by its git hash if it is small."""
    if not (expected := _expected(path)):
        return False
    try:
        if len(expected) == 64:
            return _digest(path, "sha256") != expected
        as_git = _digest(path, "sha1", f"blob {path.stat().st_size}\0")
        # A mirror's ETag, which becomes the name, may be the plain SHA-1.
        return as_git != expected and _digest(path, "sha1") != expected
    except OSError:
        return True


def is_intact(path: Path, records: Sequence[Path]) -> bool:
    """Read the file only if it was written to since it last passed.

    A pass is noted in the first of the folders `records` that takes it.
    """
    if not (expected := _expected(path)):
        return True
    try:
        status = path.stat()
    except OSError:
        return False
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode()
    for folder in records:
        with suppress(OSError):
            if (folder / expected).read_bytes() == stamp:
                return True
    if is_damaged(path):
        return False
    for folder in records:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / expected).write_bytes(stamp)
            break
    return True
