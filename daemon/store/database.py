"""The SQLite file: opening it, and finding a way on when it is locked, full, damaged or gone."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from daemon.store.errors import StoreError, Unavailable, cause, code, is_damage, may_pass
from daemon.store.migrations import check_version, copy_whole, migrate
from daemon.store.tables import Db
from daemon.system.errors import Failure

log = logging.getLogger(__name__)

FILE_NAME = "storycast.db"
_MAX_SET_ASIDE = 5
_SUFFIXES = ("-wal", "-shm", "-journal", "")
# Short, because reads wait meanwhile. A write that meets a lock is tried again later.
_LOCK_WAIT_S = 0.02
# A read-only folder has no room for a log. With none there, the file is complete.
_COMPLETE = "mode=ro&immutable=1"
T = TypeVar("T")


def _open(path: Path, query: str, wait_s: float, locking: str = "NORMAL") -> Db:
    db = sqlite3.connect(f"{path.as_uri()}?{query}", wait_s, uri=True, check_same_thread=False)
    try:
        db.text_factory = lambda data: data.decode(errors="replace")
        db.execute(f"PRAGMA locking_mode = {locking}")
        check_version(db, path)
    except BaseException:
        db.close()
        raise
    return db


def open_for_reading(state_dir: Path) -> Db:
    """For commands that look at the store, also while the daemon runs. It may have any format."""
    path = state_dir.absolute() / FILE_NAME
    try:
        try:
            return _open(path, "mode=ro", 5)
        except sqlite3.OperationalError as error:
            if code(error) == sqlite3.SQLITE_BUSY or _has_log(path):
                raise
        return _open(path, _COMPLETE, 5)
    except sqlite3.Error as error:
        if code(error) == sqlite3.SQLITE_BUSY:
            cure = "End the other program's transaction, or free some space if the disk is full"
        elif is_damage(error):
            cure = "Use a backup"
        else:
            cure = "Has the daemon run here, and may this user read its files?"
        raise Failure(f"{path} cannot be read: {error}. {cure}") from None


def _log(path: Path) -> Path:
    return Path(f"{path}-wal")


def _has_log(path: Path) -> bool:
    return os.path.exists(_log(path)) and _log(path).stat().st_size > 0


def _connect(path: Path) -> tuple[Db, bool]:
    """The best connection to be had, and whether it is a makeshift."""
    try:
        return _open(path, "mode=rwc", _LOCK_WAIT_S), False
    except sqlite3.OperationalError as error:
        if code(error) == sqlite3.SQLITE_BUSY:
            raise
    try:
        # Sharing with readers needs one more file, for which a full disk has no room.
        return _open(path, "mode=rwc", _LOCK_WAIT_S, "EXCLUSIVE"), True
    except sqlite3.OperationalError:
        if _has_log(path):
            raise
    return _open(path, _COMPLETE, _LOCK_WAIT_S), True


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


def move_store(path: Path, target: Path) -> None:
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{target}{suffix}")


def store_exists(path: Path) -> bool:
    """A log alone counts, because SQLite would apply it to any file that took the name."""
    return any(os.path.lexists(f"{path}{suffix}") for suffix in _SUFFIXES)


def is_of_the_store(file: Path, state_dir: Path) -> bool:
    store = state_dir / FILE_NAME
    return any(os.path.realpath(file) == os.path.realpath(f"{store}{each}") for each in _SUFFIXES)


def name_aside(path: Path, why: str) -> Path:
    """A free name for a store that must make way. Raises `OSError` if there are too many."""
    for number in range(1, _MAX_SET_ASIDE + 1):
        if not store_exists(aside := path.with_name(f"{path.name}.{why}-{number}")):
            return aside
    raise OSError(f"it must be set aside; move the {_MAX_SET_ASIDE} {why} files beside it away")


class Database:
    """Use it from one thread at a time. Only a file from a newer release fails the constructor.

    `reclaim` locks the folder again after it has been deleted, or raises `Failure`.
    """

    def __init__(self, state_dir: Path, reclaim: Callable[[], None] = lambda: None) -> None:
        self._path = state_dir.absolute() / FILE_NAME
        self._reclaim = reclaim
        self._db: Db | None = None
        self._file: tuple[int, int] | None = None
        """The file that was opened and checked."""
        self._log: tuple[int, int] | None = None
        self._prepared = False
        self._makeshift = False
        self._reconnect = False
        self._lasting_warning: str | None = None
        self._write_warning: str | None = None
        try:
            self.prepare()
        except StoreError as error:
            if isinstance(error.__cause__, Failure):
                raise error.__cause__ from None

    @property
    def warnings(self) -> list[str]:
        return [each for each in (self._lasting_warning, self._write_warning) if each]

    @property
    def takes_writes(self) -> bool:
        return self._write_warning is None

    def prepare(self) -> None:
        """Make sure that the file is there. After a failure, prove that it takes writes again."""
        self.write(_touch if self._write_warning else lambda db: None)

    def read(self, work: Callable[[Db], T]) -> T:
        """`work` cannot write. Raises `StoreError`."""
        return self._attempt(work, writing=False)

    def write(self, work: Callable[[Db], T]) -> T:
        """Do `work` as one transaction. Raises `StoreError`."""
        try:
            return self._attempt(work, writing=True)
        except Unavailable as error:
            warning = f"{self._path} cannot be written: {error}. The stream goes on"
            if warning != self._write_warning:
                log.error("%s", warning)
            self._write_warning = warning
            raise

    def run(self, work: Callable[[Db], T]) -> T | None:
        """Do `work` as one transaction. `None` if it could not be done."""
        for attempt in (self.write,) if self._prepared else (self.write, self.read):
            with suppress(StoreError):
                return attempt(work)
        return None

    def close(self) -> None:
        if self._db:
            with suppress(sqlite3.Error):
                self._db.close()
        self._db, self._prepared, self._reconnect = None, False, False

    def _attempt(self, work: Callable[[Db], T], writing: bool) -> T:
        def once() -> T:
            db = self._for_writing() if writing else self._connection()
            try:
                return self._transact(db, work) if writing else self._query(db, work)
            except sqlite3.Error as error:
                if may_pass(error):
                    raise
                raise StoreError(str(error)) from error

        try:
            try:
                return once()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                self._replace_damaged(error)
                return once()
        except (sqlite3.Error, OSError, Failure) as error:
            # A connection stays as limited as the file was when it was opened.
            if writing and (self._makeshift or code(error) == sqlite3.SQLITE_READONLY):
                self._reconnect = True
            raise Unavailable(cause(error, self._path.parent)) from error

    def _query(self, db: Db, work: Callable[[Db], T]) -> T:
        db.execute("PRAGMA query_only = ON")
        try:
            return work(db)
        finally:
            db.rollback()
            db.execute("PRAGMA query_only = OFF")

    def _transact(self, db: Db, work: Callable[[Db], T]) -> T:
        changes = db.total_changes
        with db:
            result = work(db)
        if self._write_warning and db.total_changes > changes:
            self._write_warning = None
            log.info("%s can be written again", self._path)
        return result

    def _connection(self) -> Db:
        if self._db is None:
            db, self._makeshift = _connect(self._path)
            self._db, file = db, _identity(self._path)
            try:
                if file != self._file:
                    _check_pages(db)
            except sqlite3.Error:
                self.close()
                raise
            self._file, self._log = file, _identity(_log(self._path))
        return self._db

    def _for_writing(self) -> Db:
        if self._file is None or self._file != _identity(self._path):
            self._put_back()
        if self._reconnect:
            self.close()
        db = self._connection()
        if not self._prepared:
            # A power cut can then lose the last few writes, but cannot damage the file.
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA journal_size_limit = 8000000")
            try:
                migrate(db, self._path)
            finally:
                self._log = _identity(_log(self._path))
            self._prepared = True
        return db

    def _put_back(self) -> None:
        """A file that is open can still be read after its name is gone."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._reclaim()
        if self._file is None:
            return
        warning = f"{self._path} was deleted or moved while in use"
        if not self._path.exists() or _identity(_log(self._path)) == self._log:
            # This store's log would ruin another file that it was set aside with.
            for suffix in ("-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        if self._path.exists():
            warning += f", and the file in its place is set aside as {self._set_aside('found')}"
        if self._db:
            copy_whole(self._db, self._path)
        self._warn(f"{warning}. A new store is in use{', with all that it held' * bool(self._db)}")
        self.close()
        self._file = None

    def _replace_damaged(self, damage: sqlite3.Error) -> None:
        self.close()
        self._file = None
        aside = self._set_aside("damaged")
        self._warn(
            f"the store was damaged ({damage}). It is set aside as {aside}; a new one is in use"
        )
        with closing(_connect(self._path)[0]) as db:
            migrate(db, self._path)

    def _set_aside(self, why: str) -> Path:
        aside = name_aside(self._path, why)
        move_store(self._path, aside)
        return aside

    def _warn(self, warning: str) -> None:
        self._lasting_warning = warning
        log.error("%s", warning)


def _touch(db: Db) -> None:
    db.execute("INSERT OR REPLACE INTO channels VALUES ('', '')")
    db.execute("DELETE FROM channels WHERE name = ''")


def _check_pages(db: Db) -> None:
    if (finding := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        error = sqlite3.DatabaseError(" ".join(finding.split()))
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error
