"""Reads the config file again for a reload, but not while an editor is half way through it."""

import fcntl
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from daemon.config.load import MAX_FILE_BYTES
from daemon.config.profiles import find_config
from daemon.system.errors import UsageError
from stages.runtime.textfile import TextFileError, read_text

_STILL_S = 0.3
_LOOKS = 10
T = TypeVar("T")


def _has_settings(text: str) -> bool:
    lines = (line.strip() for line in text.splitlines())
    return any(line not in ("", "---") and not line.startswith("#") for line in lines)


def _is_cut_short(text: str, before: str) -> bool:
    """Whole lines may be deleted on purpose. Nobody deletes from mid-line to the end."""
    rest = before.removeprefix(text)
    mid_line = rest != before and not (text.endswith("\n") or rest.startswith("\n"))
    return mid_line and _has_settings(rest.partition("\n")[2])


def _is_being_written(path: Path) -> bool:
    """Linux refuses a read lease while a writer has the file open. It tells only the owner."""
    with suppress(OSError), path.open("rb") as file:
        try:
            # A writer that comes meanwhile raises this signal, which unlike SIGIO is harmless.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
    return False


class Rereader(Generic[T]):
    """Call it off the event loop. `load` reads the file with its overrides."""

    def __init__(self, path: Path | None, load: Callable[[], T]) -> None:
        self._path = find_config(path) if path and os.path.isfile(find_config(path)) else None
        self._load = load
        self._text = _read(self._path) if self._path else ""

    def __call__(self) -> T:
        if self._path is None:
            return self._load()
        for _ in range(_LOOKS):
            text = _read(self._path)
            time.sleep(_STILL_S)
            if _is_being_written(self._path) or text != _read(self._path):
                continue
            self._check(text)
            config = self._load()
            if text == _read(self._path):
                self._text = text
                return config
        raise UsageError(f"{self._path} is still being written; save it, then reload again")

    def _check(self, text: str) -> None:
        if _has_settings(self._text) and not _has_settings(text):
            raise UsageError(f"{self._path} is empty; to mean the defaults, write `version: 1`")
        if _is_cut_short(text, self._text):
            raise UsageError(f"{self._path} breaks off in the middle of a line; save it again")


def _read(path: Path) -> str:
    try:
        return read_text(path, MAX_FILE_BYTES)
    except TextFileError as error:
        raise UsageError(str(error)) from None
