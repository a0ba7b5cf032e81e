"""Why the store could not do something."""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

_LOCKED = "another program has locked it; end that program's transaction"
_FULL = "its disk is full; free some space there"
_READ_ONLY = "it is read-only; let this user write to it and to its folder"
_CAUSES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_PROTOCOL: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
}
_OF_THE_DISK = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOMEM)
_NO_ROOM_BYTES = 100_000


class StoreError(Exception):
    """The work was not done. That says nothing about what the store holds."""


class Unavailable(StoreError):
    """The file is the trouble, so the same work may succeed later."""


def code(error: BaseException) -> int:
    """SQLite's primary result code, or 0 for an error from elsewhere."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: BaseException) -> bool:
    return code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def may_pass(error: BaseException) -> bool:
    return code(error) in (*_CAUSES, *_OF_THE_DISK) or is_damage(error)


def cause(error: BaseException, folder: Path) -> str:
    """For people, with the cure. SQLite calls some full or read-only disks an I/O error."""
    if code(error) in _CAUSES:
        return _CAUSES[code(error)]
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return _FULL
    if code(error) in _OF_THE_DISK or isinstance(error, OSError):
        with suppress(OSError):
            if shutil.disk_usage(folder).free < _NO_ROOM_BYTES:
                return _FULL
            if not os.access(folder, os.W_OK):
                return _READ_ONLY
    return str(error)
