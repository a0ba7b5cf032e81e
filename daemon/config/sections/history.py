"""The `history` section of the config file."""

from pydantic import Field

from stages.settings import Settings


class HistorySettings(Settings):
    """How much of what has aired is kept, for each channel, counted in segments."""

    text: int = Field(default=200_000, ge=1)
    """The transcript. A day has about 8,000 segments."""
    pictures: int = Field(default=2_000, ge=1)
    """For exported books and `image_url`. One takes about 100 kB."""
    audio: int = Field(default=200, ge=1)
    """For `audio_url`."""
