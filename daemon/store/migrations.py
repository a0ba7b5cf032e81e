"""The stored format, as the steps that lead to it from an empty file."""

import math
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from daemon.store.tables import Db, version
from daemon.system.errors import Failure

# The script at index N turns format N into format N + 1. Never edit one that has been released.
MIGRATIONS = [
    """
    CREATE TABLE channels (name TEXT PRIMARY KEY, teller TEXT NOT NULL);
    CREATE TABLE segments (
        channel TEXT NOT NULL, seq INTEGER NOT NULL, story INTEGER NOT NULL, passage TEXT NOT NULL,
        aired_at TEXT, PRIMARY KEY (channel, seq)
    );
    CREATE INDEX stories ON segments (channel, story);
    CREATE TABLE audio (
        channel TEXT NOT NULL, seq INTEGER NOT NULL, samples INTEGER NOT NULL, words TEXT NOT NULL,
        ogg BLOB NOT NULL, PRIMARY KEY (channel, seq)
    );
    CREATE TABLE pictures (
        channel TEXT NOT NULL, seq INTEGER NOT NULL, backend TEXT NOT NULL, jpeg BLOB NOT NULL,
        PRIMARY KEY (channel, seq)
    );
    CREATE TABLE incidents (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, incident TEXT NOT NULL
    );
    """,
    """
    CREATE TABLE notes (
        channel TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (channel, name)
    );
    CREATE TABLE airings (
        channel TEXT NOT NULL, seq INTEGER NOT NULL, source INTEGER NOT NULL, kind TEXT NOT NULL,
        inserted INTEGER NOT NULL, ogg BLOB, PRIMARY KEY (channel, seq)
    );
    INSERT INTO airings
        SELECT channel, seq, seq, 'live', 0, NULL FROM segments WHERE aired_at IS NOT NULL;
    CREATE TABLE reserve (
        channel TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL,
        story INTEGER NOT NULL, seconds REAL NOT NULL, size INTEGER NOT NULL,
        opens INTEGER NOT NULL, closes INTEGER NOT NULL, heard INTEGER NOT NULL,
        policy TEXT NOT NULL, PRIMARY KEY (channel, first)
    );
    """,
    """
    CREATE TABLE dumps (
        number INTEGER PRIMARY KEY, channel TEXT NOT NULL, story INTEGER NOT NULL,
        dump TEXT NOT NULL, recorded_from TEXT
    );
    """,
    """
    CREATE TABLE transcript (
        channel TEXT NOT NULL, seq INTEGER NOT NULL, story INTEGER NOT NULL, report TEXT NOT NULL,
        PRIMARY KEY (channel, seq)
    );
    CREATE TABLE trends (
        step_s INTEGER NOT NULL, step INTEGER NOT NULL, measure TEXT NOT NULL, name TEXT NOT NULL,
        value REAL NOT NULL, PRIMARY KEY (step_s, step, measure, name)
    ) WITHOUT ROWID;
    CREATE TABLE heartbeat (at REAL NOT NULL);
    """,
]
FORMAT_VERSION = len(MIGRATIONS)
KEPT_BACKUPS = 3


def check_version(
    db: Db, path: Path, cure: str = "Upgrade storycast, or set another `state_dir`"
) -> None:
    if (found := version(db)) > len(MIGRATIONS):
        raise Failure(
            f"{path} has format {found}, from a newer storycast than this one, which reads "
            f"format {len(MIGRATIONS)}. {cure}"
        )


def create(db: Db, up_to: int | None = None) -> None:
    """Take the steps that `db` lacks, all or none of them, with no backup."""
    with db:
        _begin_steps(db, up_to)


def _begin_steps(db: Db, up_to: int | None) -> None:
    done = version(db)
    steps = MIGRATIONS[done:up_to]
    db.executescript(
        f"BEGIN IMMEDIATE; {';'.join(steps)}; PRAGMA user_version = {done + len(steps)};"
    )


def migrate(db: Db, path: Path) -> None:
    """Bring the store at `path` to the present format. A failure leaves it as it was."""
    if (found := version(db)) >= len(MIGRATIONS):
        return
    if found:
        # A rehearsal: a step that fails is tried again and again, and must not cost a copy each.
        try:
            _begin_steps(db, None)
        finally:
            db.rollback()
        copies = [path.with_name(f"{path.name}.format-{each}") for each in range(1, found + 1)]
        copy_whole(db, copies[-1])
        for old in [each for each in copies if each.exists()][:-KEPT_BACKUPS]:
            old.unlink()
    create(db)


def require_room(folder: Path, size: int) -> None:
    """Filling the disk first would stop the writes of everything else on it."""
    if shutil.disk_usage(folder).free < size:
        needed = math.ceil(size / 1e6)
        raise OSError(f"a copy of the store needs {needed} MB on that disk; free some space there")


def copy_whole(db: Db, target: Path) -> None:
    """One moment of `db`, whoever writes to it. The copy appears complete or not at all."""
    draft = target.with_name(f"{target.name}.draft")
    draft.unlink(missing_ok=True)
    try:
        # This read fails on a lock, for which `backup` would wait with no end.
        db.execute("BEGIN")
        (size,) = db.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
        require_room(target.parent, size)
        with closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        draft.replace(target)
    finally:
        db.rollback()
        if draft.exists():
            draft.unlink()
