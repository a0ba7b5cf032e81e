"""What HTTP may ask of the running daemon's editor, and what it answers."""

from dataclasses import dataclass
from typing import Any, Protocol

from daemon.config.edits.forms import Change, Trial
from daemon.config.edits.problems import KeyProblem
from daemon.config.edits.uploads import Upload, UploadKind


@dataclass(frozen=True)
class EditedChannel:
    settings: dict[str, Any]
    """Every key of a `ChannelForm`, as it is in force."""
    file: dict[str, Any] | None
    """The same without edits. Null for a channel that the config file lacks."""


@dataclass(frozen=True)
class EditorState:
    revision: str
    rule: str
    """For people: which wins."""
    timezone: str | None
    machine_time: str
    """The zone and the offset that hold with no `timezone`."""
    channels: dict[str, EditedChannel]
    defaults: dict[str, Any]
    """The settings of a new channel."""
    edited: list[str]
    """The keys of the edits in force. `channels.NAME` is one that was added or removed."""
    pinned: list[str]
    """The keys that `--set` decides."""
    clashes: list[KeyProblem]
    """The edits that are kept but not in force, each with the reason."""
    trouble: str
    """Why the stored edits cannot be read."""
    voices: list[str]
    labels: dict[str, str]
    """What the uploads in use were called."""
    upload_bytes: dict[str, int]
    """The limit for each kind."""
    undo: str | None
    """For people: what undo would take back."""
    redo: str | None


@dataclass(frozen=True)
class Sample:
    title: str = ""
    text: str = ""
    picture: str | None = None
    """A JPEG file, in base64."""
    sound: str | None = None
    """A WAV file, in base64."""
    notes: tuple[str, ...] = ()
    """For people: why a part is missing."""


class Editing(Protocol):
    """Each may raise `Refused`, and those that take settings `Misfit`."""

    def state(self) -> EditorState: ...

    async def change(self, change: Change) -> None: ...

    async def move(self, revision: str, steps: int) -> None:
        """Undo with -1, and redo with 1."""

    async def upload(self, kind: UploadKind, label: str, data: bytes) -> Upload: ...

    async def uploaded_picture(self, name: str) -> bytes:
        """A small PNG."""

    async def config_picture(self, channel: str, character: str | None) -> bytes:
        """The same for a logo, or a character's picture, that the config file names."""

    async def preview(self, trial: Trial) -> Sample: ...

    async def export(self) -> str: ...
