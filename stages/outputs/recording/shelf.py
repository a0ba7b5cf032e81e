"""The recordings folder: names, writes and the quota."""

import os
import re
import unicodedata
from collections import defaultdict, deque
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

_SUFFIXES = (".mp4", ".vtt")
_HEAD_BYTES = 8192
_SLUG_BYTES = 80
_STAMP = "%Y%m%d-%H%M%S"


def slug(title: str) -> str:
    """Letters and digits of any script, joined by hyphens: safe in a file name anywhere."""
    text = unicodedata.normalize("NFKC", title).lower()
    words = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text).split()
    return "-".join(words).encode()[:_SLUG_BYTES].decode(errors="ignore").strip("-") or "story"


class Shelf:
    """One channel's recordings. Each method may block, or raise `OSError`."""

    def __init__(self, folder: Path, channel: str, quota: int) -> None:
        self.folder = folder
        self.quota = quota
        self._channel = channel
        self._older: deque[dict[Path, int]] = deque()
        self._used = 0

    def mark(self, stem: str) -> str:
        """Stands near the start of each file. A renamed or copied file no longer matches it."""
        return f"storycast recording {self._channel}/{stem};"

    def new_stem(self, story: int, title: str) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._survey()
        name = f"{self._channel}-{datetime.now(UTC):{_STAMP}}-{story}-{slug(title)}"
        stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(
            stem
            for stem in stems
            if not any(os.path.lexists(self.folder / (stem + each)) for each in _SUFFIXES)
        )

    def make_room(self, size: int) -> None:
        """Count `size` more bytes, first deleting the oldest recordings if they would not fit."""
        while self._older and self._used + size > self.quota:
            for path, freed in self._older.popleft().items():
                if self._is_ours(path):
                    path.unlink(missing_ok=True)
                self._used -= freed
        self._used += size

    def remove(self, story: int, since: datetime) -> None:
        """Delete a story's recordings. Older ones had its number in another store."""
        name = re.compile(rf"{re.escape(self._channel)}-(\d{{8}}-\d{{6}})-{story}-.*")
        for path in self.folder.iterdir() if self.folder.is_dir() else ():
            found = name.fullmatch(path.name)
            if found and found[1] >= f"{since:{_STAMP}}" and self._is_ours(path):
                path.unlink(missing_ok=True)

    def _is_ours(self, path: Path) -> bool:
        named = path.suffix in _SUFFIXES and path.name.startswith(f"{self._channel}-")
        with suppress(OSError):
            if named and not path.is_symlink() and path.is_file():
                with path.open("rb") as file:
                    return os.fsencode(self.mark(path.stem)) in file.read(_HEAD_BYTES)
        return False

    def _survey(self) -> None:
        found = []
        for path in filter(self._is_ours, self.folder.iterdir()):
            with suppress(FileNotFoundError):
                facts = path.stat()
                found.append((facts.st_mtime_ns, path, facts.st_size))
        pairs: dict[str, dict[Path, int]] = defaultdict(dict)
        for _, path, size in sorted(found):
            pairs[path.stem][path] = size
        self._older = deque(pairs.values())
        self._used = sum(size for _, _, size in found)


class GrowingFile:
    """A new file that only ever ends after a whole piece. It is made with its first one."""

    def __init__(self, shelf: Shelf, name: str) -> None:
        self.size = 0
        self._shelf = shelf
        self._path = shelf.folder / name
        self._descriptor: int | None = None

    def append(self, piece: bytes) -> None:
        self._shelf.make_room(len(piece))
        if self._descriptor is None:
            self._descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        try:
            rest = memoryview(piece)
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        except OSError:
            with suppress(OSError):
                os.ftruncate(self._descriptor, self.size)
            raise
        self.size += len(piece)

    def discard(self) -> None:
        self.size = 0
        self.close()

    def close(self) -> None:
        """Never raises. An empty file is removed."""
        if self._descriptor is not None:
            with suppress(OSError):
                os.close(self._descriptor)
                if not self.size:
                    self._path.unlink()
            self._descriptor = None
