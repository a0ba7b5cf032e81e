"""Puts a backup, or a bare copy of a store, in the place of a state folder's store."""

import os
import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from daemon.config.edits import history
from daemon.config.edits.forms import UPLOAD
from daemon.config.edits.uploads import uploads_folder
from daemon.store import rejected
from daemon.store.backup import MARK, Contents, examine, sync
from daemon.store.database import FILE_NAME, move_store, name_aside, store_exists
from daemon.store.errors import may_pass
from daemon.store.lock import Claimed, claim, is_claimed
from daemon.store.migrations import require_room
from daemon.system.errors import Failure
from daemon.system.files import keep_old

_DRAFTS = ".restoring"
_SQLITE, _ZIP = b"SQLite format 3\0", b"PK\3\4"


@dataclass(frozen=True)
class Restored:
    contents: Contents
    replaced: Path | None
    """Where the store that was there is now."""
    edits: bool = False
    """The backup had edits, and they are in force."""


def restore(source: Path, state_dir: Path) -> Restored:
    """It migrates nothing, so that the release which wrote an older store can take it up again."""
    is_archive = _is_archive(source)
    drafts = state_dir / _DRAFTS
    try:
        with claim(state_dir):
            shutil.rmtree(drafts, ignore_errors=True)  # Those of a restore that was killed.
            drafts.mkdir(mode=0o700)
            try:
                require_room(drafts, source.stat().st_size)
                (_unpack if is_archive else _copy)(source, drafts)
                contents = _settle(drafts / FILE_NAME, source)
                edits = _join_edits(drafts / history.FILE_NAME, state_dir, source)
                return Restored(contents, _move_in(drafts, state_dir), edits)
            finally:
                shutil.rmtree(drafts, ignore_errors=True)
    except Claimed:
        raise Failure(
            f"storycast is running on the state folder {state_dir}, so nothing was changed. Stop "
            "it (for the service: `systemctl stop storycast`), restore, and start it again"
        ) from None
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        cure = ". Run as the folder's owner, or as root" * isinstance(error, PermissionError)
        raise Failure(f"{state_dir / FILE_NAME} was not replaced: {reason}{cure}") from None


def _is_archive(source: Path) -> bool:
    """Otherwise it is a bare store."""
    try:
        if not stat.S_ISREG(source.stat().st_mode):
            raise Failure(f"{source} is not a plain file; name a file from `storycast backup`")
        with source.open("rb") as file:
            start = file.read(len(_SQLITE))
    except OSError as error:
        raise Failure(f"{source} cannot be read: {error.strerror}") from None
    if not start.startswith((_SQLITE, _ZIP)):
        raise Failure(f"{source} is not a storycast store or backup")
    if source.name == FILE_NAME and is_claimed(source.parent):
        raise Failure(f"{source} is in use; stop its daemon, or restore a `storycast backup` of it")
    return start.startswith(_ZIP)


def _copy(source: Path, drafts: Path) -> None:
    source = source.resolve()
    shutil.copyfile(source, drafts / FILE_NAME)
    for suffix in ("-wal", "-journal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{source}{suffix}", drafts / f"{FILE_NAME}{suffix}")


def _unpack(source: Path, drafts: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            if not archive.comment.startswith(MARK):
                raise Failure(f"{source} is not a storycast backup, or is cut short")
            if archive.comment != MARK + b"%d" % len(members):
                raise zipfile.BadZipFile("some of its files are missing")
            for member in members:
                if member.compress_type != zipfile.ZIP_STORED or member.header_offset < 0:
                    raise zipfile.BadZipFile("its list of files is wrong")
                folder, _, name = member.filename.rpartition("/")
                is_output = folder == rejected.FOLDER and rejected.NAME.fullmatch(name)
                is_edit = member.filename == str(history.history_file(Path())) or (
                    folder == str(uploads_folder(Path())) and UPLOAD.fullmatch(name)
                )
                # Opening checks the name. A newer release may add files; its format is refused.
                with archive.open(member) as content:
                    if is_output or is_edit or member.filename == FILE_NAME:
                        with (drafts / name).open("wb") as file:
                            shutil.copyfileobj(content, file)
    except (zipfile.BadZipFile, EOFError, RuntimeError, ValueError) as error:
        raise Failure(f"{source} is damaged or cut short ({error}); use another backup") from None


def _settle(store: Path, source: Path) -> Contents:
    """Check the copy, and fold its log into it."""
    try:
        with closing(sqlite3.connect(store)) as db:
            contents = examine(db, source)
            db.execute("PRAGMA journal_mode = DELETE")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if isinstance(error, sqlite3.OperationalError) and may_pass(error):
            raise
        raise Failure(f"{source} is damaged or cut short ({error}); use another backup") from None
    return contents


def _join_edits(draft: Path, state_dir: Path, source: Path) -> bool:
    """The backup's edits follow those that are here, so that undo leads back to them."""
    if not draft.exists():
        return False
    try:
        theirs = history.read_history(draft)
    except history.UnreadableEdits as error:
        if not error.damaged:
            raise Failure(
                str(error).replace(str(draft), f"the list of edits in {source}")
            ) from None
        draft.unlink()  # They were not in force when the backup was made, either.
        return False
    with suppress(history.UnreadableEdits):
        if (ours := history.read_history(history.history_file(state_dir))).revision:
            joined = ours.followed_by(theirs.edits, "Restored a backup", theirs.labels)
            history.write_draft(joined, draft).replace(draft)
    return True


def _put_edits(draft: Path, state_dir: Path) -> None:
    file = history.history_file(state_dir)
    try:
        history.read_history(file)
    except history.UnreadableEdits:
        keep_old(file)
    draft.replace(file)


def _owner(state_dir: Path) -> tuple[int, int]:
    """The daemon's user, who has the folder, or else the store in a folder of root's."""
    status = state_dir.stat()
    if status.st_uid == 0:
        with suppress(FileNotFoundError):
            status = (state_dir / FILE_NAME).stat()
    return status.st_uid, status.st_gid


def _move_in(drafts: Path, state_dir: Path) -> Path | None:
    store, outputs = state_dir / FILE_NAME, state_dir / rejected.FOLDER
    aside = name_aside(store, "replaced") if store_exists(store) else None
    user, group = _owner(state_dir)
    mode = stat.S_IMODE(store.stat().st_mode) | 0o600 if store.exists() else 0o640

    def hand_over(path: Path) -> None:
        """Only root can, and a store that the daemon could not write to is no use."""
        if user not in (0, path.lstat().st_uid):
            os.chown(path, user, group, follow_symlinks=False)

    uploads, edits = uploads_folder(state_dir), drafts / history.FILE_NAME
    for path in [*drafts.iterdir()]:
        path.chmod(mode)
        sync(path)
        hand_over(path)
        # Each is named for its incident, so those of the replaced store can stay beside them.
        if rejected.NAME.fullmatch(path.name) and not os.path.lexists(outputs / path.name):
            outputs.mkdir(mode=0o700, exist_ok=True)
            hand_over(outputs)
            shutil.move(path, outputs / path.name)
        elif path == edits or UPLOAD.fullmatch(path.name):
            for folder in (uploads.parent, uploads):
                folder.mkdir(exist_ok=True)
                hand_over(folder)
            if path != edits:
                shutil.move(path, uploads / path.name)
    try:
        if aside:
            move_store(store, aside)
        (drafts / FILE_NAME).rename(store)
    except BaseException:
        if aside and (drafts / FILE_NAME).exists():
            move_store(aside, store)
        raise
    try:
        if edits.exists():
            _put_edits(edits, state_dir)
    except OSError as error:
        raise Failure(f"the store was restored, but not the edits: {error.strerror}") from None
    with suppress(OSError):
        sync(state_dir)
    return aside
