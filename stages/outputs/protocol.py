"""What an output is given, and what it must do."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from stages.graphics.settings import VideoSettings
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed


@dataclass(frozen=True)
class OutputStatus:
    name: str
    """The destination, without its secrets."""
    state: Literal["connecting", "live", "retrying", "stopped", "resting"]
    detail: str = ""


@dataclass(frozen=True)
class OutputContext:
    channel: str
    feed: Feed
    video: VideoSettings
    folder: Path
    """The channel's own folder under `state_dir`. It may not exist yet."""
    webrtc: WebrtcSettings = field(default_factory=WebrtcSettings)


class Output(Protocol):
    """Built as `Output(url, context)`, which does no I/O."""

    @property
    def status(self) -> OutputStatus: ...

    async def run(self) -> None:
        """Deliver until cancelled, reconnecting as needed. Never block the event loop."""


@dataclass(frozen=True)
class Withdrawal:
    """A story was dumped. Times are samples on the playout clock."""

    story: int
    at: int
    seen_until: int
    """Media from before this time may hold some of it."""


@runtime_checkable
class Counting(Protocol):
    """An output that can tell whether it has an audience may have this too.

    Any other keeps an on-demand channel playing while its state is `live`.
    """

    @property
    def watched(self) -> bool: ...


@runtime_checkable
class Keeping(Protocol):
    """An output that keeps what has aired may have this too."""

    def withdraw(self, withdrawal: Withdrawal) -> None:
        """Offer none of that story from now on. It is called on the event loop."""
