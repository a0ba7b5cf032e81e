"""The settings of a channel's picture and sound."""

from pathlib import Path

from pydantic import Field

from stages.settings import Settings


class VideoSettings(Settings):
    width: int = Field(default=1280, ge=160, le=3840, multiple_of=2)
    height: int = Field(default=720, ge=90, le=2160, multiple_of=2)
    fps: int = Field(default=30, ge=1, le=60)
    bitrate_kbps: int = Field(default=3000, ge=100, le=50_000)
    """The most that the video may use."""
    captions: bool = True
    """Draw captions into the picture."""


class MusicSettings(Settings):
    folder: Path
    """Audio files to play under the voice."""
    volume: float = Field(default=0.25, ge=0, le=1)
