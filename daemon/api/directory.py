"""The channels as other people's apps see them: in a playlist, a guide and a podcast."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from stages.graphics.brand import Logo
from stages.graphics.settings import VideoSettings
from stages.rating.rules import Rating


@dataclass(frozen=True)
class Listing:
    name: str
    title: str
    description: str
    language: str
    rating: Rating
    """The least strict of the channel's own and its shows'."""
    logo: Logo | None
    video: VideoSettings
    edition: str
    """Changes with the title and the logo. Apps keep a picture for as long as its URL stays."""

    @property
    def logo_path(self) -> str | None:
        return f"/{self.name}/logo.png?v={self.logo.edition}" if self.logo else None

    @property
    def cover_path(self) -> str:
        return f"/{self.name}/cover.jpg?v={self.edition}"


@dataclass(frozen=True)
class GuideEntry:
    start: datetime
    end: datetime
    title: str
    description: str
    language: str
    rating: Rating | None
    """`None` while the channel is off the air."""


@dataclass(frozen=True)
class Episode:
    """A finished story whose speech is all kept."""

    number: int
    guid: str
    title: str
    summary: str
    aired_at: datetime
    duration_s: float
    size: int
    """Of its MP3, in bytes."""
    edition: str
    """Changes if the bytes of its MP3 do."""
    has_picture: bool


class Directory(Protocol):
    """What reads the store raises `Refused` if the store does not answer."""

    @property
    def listings(self) -> Mapping[str, Listing]:
        """By channel, in the config's order."""

    def for_others(self, url: str) -> str:
        """A base URL that other machines can open, if `url` is loopback and they may."""

    def guide(self, now: float) -> dict[str, list[GuideEntry]]:
        """For each channel, in order and with no gap. Any thread may call it."""

    async def cover(self, channel: str) -> bytes:
        """A square JPEG."""

    async def episodes(self, channel: str) -> list[Episode]:
        """Newest first."""

    async def episode(self, channel: str, number: int) -> Episode:
        """Raises `Refused` if there is none."""

    async def picture(self, channel: str, number: int) -> bytes | None:
        """The first JPEG of an episode."""

    def sound(self, channel: str, number: int, start: int, end: int) -> AsyncGenerator[bytes]:
        """These bytes of an episode's MP3. Raises `Refused` midway if the story goes."""
