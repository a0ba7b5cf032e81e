"""The edits as they are kept in the state folder, with the earlier versions that undo needs."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from daemon.config.edits.forms import uploads_in

FOLDER = "edits"
FILE_NAME = "edits.json"
FORMAT = 1
KEPT_VERSIONS = 21
MAX_VERSION_BYTES = 1_000_000
_MAX_FILE_BYTES = 4 * KEPT_VERSIONS * MAX_VERSION_BYTES

Edits = Mapping[str, Any]
"""By key: `timezone`, `channels.NAME.KEY`, `channels.NAME.shows.SHOW` (null if it is removed), and
`channels.NAME`, which is true for a channel that was added and false for one that was removed."""


class UnreadableEdits(Exception):
    """`damaged` is false when the file may be sound, and then nothing may replace it."""

    def __init__(self, message: str, damaged: bool = False) -> None:
        super().__init__(message)
        self.damaged = damaged


class Version(BaseModel):
    model_config = ConfigDict(frozen=True)

    what: str = ""
    """For people: how it came from the one before."""
    at: str = ""
    edits: dict[str, Any] = {}


class _Header(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int


class History(_Header):
    format: int = FORMAT
    revision: int = 0
    """Rises with every change, and with every undo."""
    versions: tuple[Version, ...] = (Version(),)
    present: int = Field(default=0, ge=0)
    """Which is in force. Those after it have been undone."""
    labels: dict[str, str] = {}
    """What the user's files were called, by the names of their uploads."""

    @model_validator(mode="after")
    def _has_present(self) -> Self:
        if self.present >= len(self.versions):
            raise ValueError("the version in force is missing")
        return self

    @property
    def edits(self) -> Edits:
        return self.versions[self.present].edits

    def uploads(self) -> set[str]:
        """Those that any version names."""
        return uploads_in(self.model_dump_json(include={"versions"}))

    def followed_by(self, edits: Edits, what: str, labels: Mapping[str, str]) -> "History":
        new = Version(what=what, at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", edits=dict(edits))
        versions = (*self.versions[: self.present + 1], new)[-KEPT_VERSIONS:]
        after = History(revision=self.revision + 1, versions=versions, present=len(versions) - 1)
        used = after.uploads()
        kept = {name: label for name, label in {**self.labels, **labels}.items() if name in used}
        return after.model_copy(update={"labels": kept})

    def moved(self, steps: int) -> "History":
        moved = {"present": self.present + steps, "revision": self.revision + 1}
        return self.model_copy(update=moved)


def history_file(state_dir: Path) -> Path:
    return state_dir / FOLDER / FILE_NAME


def read_history(path: Path) -> History:
    """Raise `UnreadableEdits`. With no file, nothing has been edited."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE_BYTES)
        if (found := _Header.model_validate_json(data).format) > FORMAT:
            raise UnreadableEdits(f"{path} has format {found}, from a newer storycast; upgrade it")
        return History.model_validate_json(data)
    except (FileNotFoundError, NotADirectoryError):
        return History()
    except OSError as error:
        raise UnreadableEdits(f"{path} cannot be read: {error.strerror}") from None
    except ValidationError:
        raise UnreadableEdits(f"{path} is damaged", damaged=True) from None


def write_draft(history: History, path: Path) -> Path:
    """A file beside `path`, whole on the disk, for the caller to rename. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.write(history.model_dump_json(indent=1).encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    return draft
