"""Whether the daemon can write its state and its models, and has room for them."""

import os
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from daemon.doctor.finding import Finding, size
from daemon.store.database import FILE_NAME, open_for_reading
from daemon.system.errors import Failure

_SPARE_BYTES = 500_000_000


@dataclass(frozen=True)
class Use:
    what: str
    folder: Path
    setting: str
    """What moves it."""
    coming_bytes: int = 0
    """Without room for these, the daemon cannot do what the config asks."""


def _nearest(folder: Path) -> Path:
    folder = folder.absolute()
    return next(each for each in (folder, *folder.parents) if os.path.lexists(each))


def _unwritable(folder: Path) -> str | None:
    """By trying: permissions do not tell of a read-only mount."""
    try:
        with tempfile.TemporaryFile(dir=_nearest(folder)):
            return None
    except OSError as error:
        return str(error.strerror)


def check_state(folder: Path) -> Finding:
    if reason := _unwritable(folder):
        cure = f"Make {_nearest(folder)} a folder that this user may write to, or set state_dir"
        return Finding("state", "fail", f"{folder} cannot be written: {reason}", cure)
    if not (file := folder / FILE_NAME).exists():
        return Finding("state", "ok", f"{folder} can be written, and holds no stories yet")
    if not os.access(file, os.R_OK | os.W_OK):
        cure = "Run as the user who owns it, give it to this user with chown, or set state_dir"
        return Finding("state", "fail", f"{file} is closed to this user", cure)
    try:
        with closing(open_for_reading(folder)) as db:
            db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except (Failure, sqlite3.Error) as error:
        if isinstance(error, Failure) and not isinstance(error.__context__, sqlite3.Error):
            detail, _, cure = str(error).rpartition(". ")
            return Finding("state", "fail", detail, cure)
        cure = "Restore it from a backup; otherwise the daemon sets it aside and starts afresh"
        return Finding("state", "warn", f"{file} is damaged", cure)
    return Finding("state", "ok", f"{folder} can be written, and its stories can be read")


def check_caches(uses: Sequence[Use]) -> Iterator[Finding]:
    for use in uses:
        if use.coming_bytes and (reason := _unwritable(use.folder)):
            detail = f"{use.folder}, for {use.what}, cannot be written: {reason}"
            yield Finding("disk", "fail", detail, f"Point {use.setting} at a writable folder")


def check_room(uses: Sequence[Use]) -> Iterator[Finding]:
    disks: dict[int, list[Use]] = defaultdict(list)
    for use in uses:
        if os.path.exists(near := _nearest(use.folder)):
            disks[near.stat().st_dev].append(use)
    for shared in disks.values():
        free = shutil.disk_usage(_nearest(shared[0].folder)).free
        coming = sum(use.coming_bytes for use in shared)
        places = ", ".join(f"{use.what} ({use.folder})" for use in shared)
        detail = f"{size(free)} free for {places}; about {size(coming)} are still to come"
        if free >= coming + _SPARE_BYTES:
            yield Finding("disk", "ok", detail)
        else:
            settings = " or ".join(use.setting for use in shared)
            cure = f"Free {size(coming + _SPARE_BYTES - free)}, or point {settings} at another disk"
            yield Finding("disk", "fail" if free < coming else "warn", detail, cure)
