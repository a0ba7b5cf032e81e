"""Writes a backup: a ZIP file with one moment of the store, the rejected outputs and edits."""

import os
import sqlite3
import zipfile
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from daemon.config.edits.history import FOLDER as EDITS
from daemon.config.edits.history import history_file
from daemon.config.edits.uploads import kept_uploads
from daemon.store import rejected, tables
from daemon.store.database import FILE_NAME, open_for_reading
from daemon.store.errors import is_damage
from daemon.store.migrations import check_version, copy_whole, create, require_room
from daemon.store.tables import Db
from daemon.system.errors import Failure

MARK = b"storycast backup, files: "
"""Starts the archive's comment. The count follows, since no checksum covers the list of files."""


@dataclass(frozen=True)
class Contents:
    format: int
    stories: int
    incidents: int

    def __str__(self) -> str:
        return f"format {self.format}; stories: {self.stories}; incidents: {self.incidents}"


def _columns(db: Db) -> set[tuple[str, str]]:
    query = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table'"""
    return {*db.execute(query)}


def examine(db: Db, name: Path) -> Contents:
    """Raises `Failure` unless it is a sound store that this release can take up."""
    found, columns = tables.version(db), _columns(db)
    if found < 1 or not any(table == "segments" for table, _ in columns):
        raise Failure(f"{name} is not a storycast store or backup")
    check_version(db, name, "Upgrade storycast")
    with closing(sqlite3.connect(":memory:")) as model:
        create(model, found)
        if missing := _columns(model) - columns:
            raise Failure(f"{name} is damaged: it lacks {'.'.join(min(missing))}")
    if (finding := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise Failure(f"{name} is damaged: {' '.join(finding.split())}")
    stories, incidents = db.execute(
        """SELECT (SELECT count(*) FROM (
                       SELECT DISTINCT channel, story FROM segments WHERE aired_at IS NOT NULL)),
                  (SELECT count(*) FROM incidents)"""
    ).fetchone()
    return Contents(found, stories, incidents)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _pack_edits(archive: zipfile.ZipFile, state_dir: Path, room: Path) -> None:
    """The edits come first, since an upload is there before any edit names it."""
    file = history_file(state_dir)
    with suppress(FileNotFoundError):
        archive.writestr(str(file.relative_to(state_dir)), file.read_bytes())
    for path in kept_uploads(state_dir):
        with suppress(FileNotFoundError):  # No edit used it.
            require_room(room, path.stat().st_size)
            archive.write(path, path.relative_to(state_dir))


def _pack(store: Path, state_dir: Path, target: Path) -> None:
    outputs = state_dir / rejected.FOLDER
    require_room(target.parent, store.stat().st_size)
    # Nearly all of it is JPEG and Opus, so compression would only take CPU from the stream.
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        archive.write(store, FILE_NAME)
        for path in sorted(outputs.iterdir()) if outputs.is_dir() else ():
            if rejected.NAME.fullmatch(path.name) and not path.is_symlink() and path.is_file():
                with suppress(FileNotFoundError):  # The daemon has just made room.
                    archive.write(path, f"{rejected.FOLDER}/{path.name}")
        _pack_edits(archive, state_dir, target.parent)
        archive.comment = MARK + b"%d" % len(archive.infolist())


def back_up(state_dir: Path, target: Path) -> Contents:
    """It takes no lock that the daemon waits for. A failure leaves `target` as it was."""
    store, folder = state_dir / FILE_NAME, target.parent
    try:
        with (
            closing(open_for_reading(state_dir)) as db,
            TemporaryDirectory(prefix=".storycast-backup-", dir=folder) as drafts,
        ):
            moment, draft = Path(drafts, FILE_NAME), Path(drafts, "backup")
            copy_whole(db, moment)
            with closing(sqlite3.connect(moment)) as copy:
                contents = examine(copy, store)
            _pack(moment, state_dir, draft)
            draft.chmod(0o600)
            sync(draft)
            draft.replace(target)
        with suppress(OSError):  # Not every shared folder allows it.
            sync(folder)
    except sqlite3.Error as error:
        what = "is damaged" if is_damage(error) else f"cannot be copied to {folder}"
        raise Failure(f"{store} {what}: {error}") from None
    except OSError as error:
        packed = (state_dir / rejected.FOLDER, state_dir / EDITS)
        if error.filename and any(map(Path(error.filename).is_relative_to, packed)):
            raise Failure(
                f"{error.filename} cannot be read: {error.strerror}. Run as its owner, or as root"
            ) from None
        raise Failure(f"{target} cannot be written: {error.strerror or error}") from None
    return contents
