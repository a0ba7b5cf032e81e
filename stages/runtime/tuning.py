"""Keeps converted models, each with the verdict of its trial against the reference.

An entry is a folder that appears whole or not at all. Its name follows the model's files, the
recipe and the processor, so a change to any of them calls for a new trial.
"""

import fcntl
import hashlib
import json
import os
import platform
import shutil
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from stages.backend import Verdict
from stages.faults import Cause, Fault

KEPT_ENTRIES = 8
_VERDICT = "verdict.json"
_LONGEST_WAIT_S = 3600
_ARITHMETIC = ("avx", "amx", "fma", "f16c", "sse", "asimd", "sve", "i8mm", "bf16")


NOT_ON_CPU = Verdict(None, "only a model on the CPU is tuned")
"""Never kept: the same model may run on the CPU another day."""


def require_room(name: str, memory_bytes: float, disk_bytes: float, draft: Path) -> None:
    """This is no verdict: there may be room another day."""
    for what, free, needed in (
        ("memory", psutil.virtual_memory().available, memory_bytes),
        (f"disk space in {draft.parent}", shutil.disk_usage(draft).free, disk_bytes),
    ):
        if free < needed:
            detail = (
                f"tuning {name} needs {needed / 2**30:.1f} GiB of free {what}, and there is "
                f"{free / 2**30:.1f}. Make room, or set `tuning: off`"
            )
            raise Fault("no_room_to_tune", detail, Cause.UNAVAILABLE)


def converted_files(folder: Path) -> list[Path]:
    return sorted(path for path in _files(folder) if path.name != _VERDICT)


def checksum(files: Iterable[Path]) -> int:
    """Of every byte: the canary would record a model that was damaged on disk as healthy."""
    total = 0
    for path in files:
        with path.open("rb") as file:
            while block := file.read(1 << 18):
                total = zlib.crc32(block, total)
    return total


def cache_folder() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".cache") / "storycast" / "tuned"


def _processor() -> str:
    """Integer kernels round and overflow differently with each instruction set."""
    with suppress(OSError), open("/proc/cpuinfo") as lines:
        for line in lines:
            if line.startswith(("flags", "Features")):
                return " ".join(sorted(f for f in line.split() if f.startswith(_ARITHMETIC)))
    return platform.machine()


def _identity(model: Path) -> list[tuple[str, int, int]]:
    files = sorted(path for path in model.rglob("*") if path.is_file())
    return [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]


class Entry:
    """`recipe` names all else that the result depends on: settings, code and library versions."""

    def __init__(self, model: Path, recipe: str) -> None:
        key = hashlib.sha256(repr((_identity(model), recipe, _processor())).encode())
        self.folder = cache_folder() / key.hexdigest()[:20]

    def verdict(self) -> Verdict | None:
        """`None` if the model has not been tried, or what was kept of it is incomplete."""
        try:
            stored = json.loads((self.folder / _VERDICT).read_text())
            if stored.pop("sizes") != _sizes(self.folder):
                return None
            verdict = Verdict(**stored)
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return None
        with suppress(OSError):
            # Not `touch`, which would put a file in the place of a folder that was just dropped.
            os.utime(self.folder)
        return verdict

    def make(
        self, convert: Callable[[Path], Verdict], progress: Callable[[str], None] = lambda _: None
    ) -> Verdict:
        """`convert` fills the folder that it is given. Of a failed model only the verdict stays."""
        cache = self.folder.parent
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / ".lock").open("w") as lock:
            _wait_for_turn(lock.fileno(), progress)
            if verdict := self.verdict():
                return verdict
            draft = cache / ".draft"
            try:
                verdict = convert(_emptied(draft))
                if verdict.runtime is None:
                    _emptied(draft)
                stored = {**asdict(verdict), "sizes": _sizes(draft)}
                (draft / _VERDICT).write_text(json.dumps(stored, indent=1))
                _flush(draft)
                self.drop()
                draft.rename(self.folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            _evict(cache)
        return verdict

    def drop(self) -> None:
        """For an entry that proves damaged. It is converted again."""
        shutil.rmtree(self.folder, ignore_errors=True)


def _wait_for_turn(lock: int, progress: Callable[[str], None]) -> None:
    """One conversion at a time: each takes gigabytes."""
    for _ in range(_LONGEST_WAIT_S):
        with suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        progress("waiting for another conversion")
        time.sleep(1)
    raise TimeoutError("another conversion has been running for an hour")


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _sizes(folder: Path) -> dict[str, int]:
    return {str(path.relative_to(folder)): path.stat().st_size for path in converted_files(folder)}


def _flush(folder: Path) -> None:
    """After a power cut, a file of the right size might otherwise hold zeros."""
    for path in _files(folder):
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _evict(cache: Path) -> None:
    entries = sorted(cache.glob("[!.]*"), key=lambda folder: folder.stat().st_mtime, reverse=True)
    for folder in entries[KEPT_ENTRIES:]:
        shutil.rmtree(folder, ignore_errors=True)
