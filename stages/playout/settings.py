"""The settings of a channel's music."""

from pathlib import Path

from pydantic import Field

from stages.settings import Settings


class MusicSettings(Settings):
    folder: Path
    """Audio files to play under the voice."""
    volume: float = Field(default=0.25, ge=0, le=1)
    """The music's level between words, where 1 is the loudness that all files are brought to."""
