"""What HTTP, MQTT and chat may ask of the running daemon."""

from typing import Protocol

from daemon.commands import Command
from daemon.status import Incident, SegmentReport, Status
from stages.outputs.protocol import Output
from stages.playout.feed import Feed


class Control(Protocol):
    def status(self) -> Status: ...

    def alive(self) -> bool:
        """Whether every channel's playout clock is advancing."""

    def incidents(self) -> list[Incident]:
        """Oldest first."""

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

    async def command(self, channel: str, command: Command, sender: str) -> None:
        """Carry it out or raise `Refused`. Suggestions are rate-limited per `sender`."""

    async def set_fact(self, channel: str, name: str, value: str) -> None:
        """Offer the latest value of a live fact. It is trimmed and moderated."""
