"""The pictures, character cards and books that edits name. Each is named for its content."""

import hashlib
import io
import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Literal

from PIL import Image

from daemon.config.edits.forms import UPLOAD
from daemon.config.edits.history import FOLDER
from stages.books.book import load_book
from stages.books.formats import SUFFIXES
from stages.image import artwork
from stages.story import character_cards

UploadKind = Literal["picture", "card", "book"]

MAX_BYTES: dict[UploadKind, int] = {
    "picture": artwork.MAX_BYTES,
    "card": character_cards.MAX_FILE_BYTES,
    "book": 50_000_000,
}
MAX_FILES = 200
MAX_TOTAL_BYTES = 500_000_000
UNUSED_S = 3600.0
"""An upload that no edit names may belong to a form that is still open."""
_DRAFT = ".draft-"
_KEPT_SIDE = 1024
_THUMBNAIL_SIDE = 192


class NoRoom(ValueError):
    pass


@dataclass(frozen=True)
class Upload:
    name: str
    """What to give as a `logo`, `picture`, `card` or `read`."""
    label: str
    """What the file was called."""
    character: str = ""
    """A card's name."""
    who: str = ""
    """What a card says of them."""


def uploads_folder(state_dir: Path) -> Path:
    return state_dir / FOLDER / "uploads"


def kept_uploads(state_dir: Path) -> list[Path]:
    folder = uploads_folder(state_dir)
    found = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in found if UPLOAD.fullmatch(p.name) and p.is_file() and not p.is_symlink()]


def find_upload(state_dir: Path, name: str, thorough: bool = False) -> Path:
    """Raise `ValueError`. Only a `thorough` look reads it."""
    path = uploads_folder(state_dir).absolute() / name
    if not (UPLOAD.fullmatch(name) and os.path.isfile(path) and os.access(path, os.R_OK)):
        raise ValueError("the uploaded file is gone; upload it again")
    if thorough and name.startswith("book"):
        load_book(path)
    elif thorough and name.startswith("picture"):
        artwork.read_artwork(path)
    return path


def _png(picture: Image.Image, side: int) -> bytes:
    """The pixels alone: a photograph would also tell where it was taken."""
    bare, file = picture.copy(), io.BytesIO()
    bare.info.clear()
    bare.thumbnail((side, side))
    bare.save(file, "PNG")
    return file.getvalue()


def thumbnail(path: Path) -> bytes:
    """Raise `ValueError`."""
    return _png(artwork.read_artwork(path), _THUMBNAIL_SIDE)


def clear_unused(state_dir: Path, used: Collection[str]) -> None:
    drafts = uploads_folder(state_dir).glob(f"{_DRAFT}*")
    for path in (*kept_uploads(state_dir), *drafts):
        if path.name not in used and time.time() - path.stat().st_mtime > UNUSED_S:
            path.unlink()


def _require_room(state_dir: Path, name: str, size: int) -> None:
    sizes = [path.stat().st_size for path in kept_uploads(state_dir) if path.name != name]
    if len(sizes) >= MAX_FILES or sum(sizes) + size > MAX_TOTAL_BYTES:
        raise NoRoom(
            f"uploads are limited to {MAX_FILES} files and {MAX_TOTAL_BYTES // 10**6} MB in all; "
            "one is deleted once no channel uses it and undo cannot bring it back"
        )


def _suffix(kind: UploadKind, label: str, data: bytes) -> str:
    """A book's tells its format, where its first bytes do not."""
    if kind != "book":
        return ".json" if kind == "card" and not data.startswith(b"\x89PNG") else ".png"
    suffix = Path(label).suffix.lower()
    longer = {".markdown": ".md", ".xhtml": ".html"}
    return longer.get(suffix, suffix) if suffix in SUFFIXES else ".txt"


def keep_upload(state_dir: Path, kind: UploadKind, label: str, data: bytes) -> Upload:
    """Read it as a channel would. Raise `ValueError`, naming it by its label, or `OSError`."""
    label = "".join(filter(str.isprintable, re.split(r"[/\\]", label)[-1]))[-100:] or f"the {kind}"
    if not data:
        raise ValueError(f"{label} is empty")
    folder, suffix, card = uploads_folder(state_dir), _suffix(kind, label, data), None
    name = f"{kind}-{hashlib.sha256(data).hexdigest()[:32]}{suffix}"
    folder.mkdir(parents=True, exist_ok=True)
    _require_room(state_dir, name, len(data))
    with NamedTemporaryFile(dir=folder, prefix=_DRAFT, suffix=suffix, delete=False) as file:
        draft = Path(file.name)
    try:
        draft.write_bytes(data)
        if kind == "picture":
            draft.write_bytes(_png(artwork.read_artwork(draft), _KEPT_SIDE))
            _require_room(state_dir, name, draft.stat().st_size)
        elif kind == "card":
            card = character_cards.read_card(draft)
        else:
            load_book(draft)
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.chmod(folder.stat().st_mode & 0o666)
        draft.replace(folder / name)
    except NoRoom:
        raise
    except ValueError as error:
        raise ValueError(str(error).replace(str(draft), label)) from None
    finally:
        draft.unlink(missing_ok=True)
    return Upload(name, label, card.name, card.who) if card else Upload(name, label)
