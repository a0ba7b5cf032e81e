"""The SQLite file: opening it, and carrying on when it is full or damaged."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from daemon.store import tables
from daemon.system.errors import Failure

log = logging.getLogger(__name__)

FILE_NAME = "storycast.db"
_MAX_SET_ASIDE = 5
T = TypeVar("T")


def _is_damage(error: sqlite3.Error) -> bool:
    """Anything else is the disk's or the moment's trouble, and the file may be fine."""
    missing_table = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR
    return type(error) is sqlite3.DatabaseError or missing_table or "decode" in str(error)


def _check_version(db: tables.Db, path: Path | str) -> None:
    if (found := tables.version(db)) > tables.FORMAT_VERSION:
        raise Failure(
            f"{path} has format {found}, from a newer storycast than this one, which reads "
            f"format {tables.FORMAT_VERSION}. Upgrade storycast, or set another `state_dir`"
        )


def open_for_reading(state_dir: Path) -> tables.Db:
    """For commands that look at the store, also while the daemon runs."""
    path = state_dir.absolute() / FILE_NAME
    try:
        db = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
        _check_version(db, path)
    except sqlite3.Error as error:
        raise Failure(f"{path} cannot be read: {error}. Has the daemon run here?") from None
    return db


def _connect(path: Path) -> tables.Db:
    try:
        return _open(path, "NORMAL")
    except sqlite3.OperationalError:
        # Sharing with readers needs one more file, for which a full disk has no room.
        return _open(path, "EXCLUSIVE")


def _open(path: Path | str, locking: str) -> tables.Db:
    db = sqlite3.connect(path, timeout=1, check_same_thread=False)
    try:
        db.execute(f"PRAGMA locking_mode = {locking}")
        _check_version(db, path)
        if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(finding.split()))
        # A power cut can then lose the last few writes, but cannot damage the file.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA journal_size_limit = 8000000")
        if tables.version(db) == 0:
            tables.create(db)
    except BaseException:
        db.close()
        raise
    return db


class Database:
    """Use it from one thread at a time. Only a file from a newer release makes it raise."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / FILE_NAME
        self._lasting_warning: str | None = None
        self._write_warning: str | None = None
        try:
            self._db = _connect(self._path)
        except sqlite3.Error as error:
            self._db = self._replace(error) if _is_damage(error) else self._in_memory(error)

    @property
    def warnings(self) -> list[str]:
        return [each for each in (self._lasting_warning, self._write_warning) if each]

    def run(self, work: Callable[[tables.Db], T]) -> T | None:
        """Do `work` as one transaction. `None` if it could not be done."""
        try:
            return self._transact(work)
        except sqlite3.Error as error:
            if _is_damage(error):
                self.close()
                self._db = self._replace(error)
                with suppress(sqlite3.Error):
                    return self._transact(work)
            elif self._write_warning is None:
                self._write_warning = (
                    f"{self._path} cannot be written: {error}. The stream goes on, but a restart "
                    "would lose its place. Free some space on that disk"
                )
                log.error("%s", self._write_warning)
            return None

    def _transact(self, work: Callable[[tables.Db], T]) -> T:
        changes = self._db.total_changes
        with self._db:
            result = work(self._db)
        if self._write_warning and self._db.total_changes > changes:
            self._write_warning = None
            log.info("%s can be written again", self._path)
        return result

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self._db.close()

    def _replace(self, damage: sqlite3.Error) -> tables.Db:
        names = (self._path.with_name(f"{FILE_NAME}.damaged-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        if len(list(self._path.parent.glob(f"{FILE_NAME}.damaged-*[0-9]"))) >= _MAX_SET_ASIDE:
            return self._in_memory(
                f"{damage}; move the {_MAX_SET_ASIDE} damaged files beside it away"
            )
        try:
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self._path}{suffix}").rename(f"{aside}{suffix}")
            db = _connect(self._path)
        except (OSError, sqlite3.Error) as error:
            return self._in_memory(error)
        self._warn(
            f"the store was damaged ({damage}). It is set aside as {aside}; a new one is in use"
        )
        return db

    def _in_memory(self, reason: object) -> tables.Db:
        self._warn(
            f"{self._path} cannot be used: {reason}. The stream goes on, "
            "but nothing is saved until this is mended and storycast is restarted"
        )
        return _open(":memory:", "NORMAL")

    def _warn(self, warning: str) -> None:
        self._lasting_warning = warning
        log.error("%s", warning)
