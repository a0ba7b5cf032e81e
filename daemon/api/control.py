"""What HTTP, MQTT and chat may ask of the running daemon."""

from typing import Protocol

from daemon.api.commands import AnyCommand
from daemon.api.directory import Directory
from daemon.api.drills import Drills
from daemon.api.status import (
    BufferedPassage,
    DumpReport,
    HeldSuggestion,
    Incident,
    SegmentReport,
    Status,
    StorySummary,
)
from daemon.api.trend import Span, Trend
from stages.faults import Rejected
from stages.outputs.protocol import Output
from stages.playout.feed import Feed


class Control(Protocol):
    @property
    def directory(self) -> Directory: ...

    def status(self) -> Status: ...

    def alive(self) -> bool:
        """Whether every channel's playout clock is advancing."""

    def incidents(self) -> list[Incident]:
        """Oldest first."""

    async def rejected(self, incident: str) -> Rejected | None:
        """The output that opened an incident. It has not been moderated."""

    def trend(self, span: Span) -> Trend: ...

    def drills(self) -> Drills: ...

    def metrics(self) -> bytes:
        """In Prometheus text format."""

    def feed(self, channel: str) -> Feed | None: ...

    def running_outputs(self, channel: str) -> list[Output]: ...

    def recent(self, channel: str) -> list[SegmentReport]:
        """The last segments that aired, oldest first."""

    async def image(self, channel: str, seq: int) -> bytes | None:
        """The JPEG on screen when a recent segment began."""

    async def audio(self, channel: str, seq: int) -> bytes | None:
        """A recent segment's speech as Ogg Opus."""

    async def stories(self, channel: str, before: int | None, most: int) -> list[StorySummary]:
        """Oldest first: the last `most` of those numbered below `before`."""

    async def book(self, channel: str, story: int) -> str | None:
        """What has aired of a story, as one HTML file."""

    def buffer(self, channel: str) -> list[BufferedPassage]:
        """In the order in which they will air."""

    def buffered_image(self, channel: str, passage: int) -> bytes | None: ...

    async def dumps(self, channel: str, most: int) -> list[DumpReport]:
        """The last so many, oldest first."""

    def suggestions(self, channel: str) -> list[HeldSuggestion]:
        """Those that wait for approval, oldest first."""

    async def command(self, channel: str, command: AnyCommand, sender: str) -> None:
        """Carry it out or raise `Refused`. Suggestions are rate-limited per `sender`."""

    async def set_fact(self, channel: str, name: str, value: str) -> None:
        """Offer the latest value of a live fact. It is trimmed and moderated."""
