"""What makes one channel's stories its own."""

from pydantic import Field

from stages.settings import Settings


class Persona(Settings):
    premise: str = Field(
        default="Mira keeps a lighthouse, and a fox brings her letters.",
        min_length=1,
        max_length=2000,
    )
    """The world that every story on the channel is set in."""
    temperature: float = Field(default=0.8, ge=0, le=2)
    """Higher is more surprising; zero always takes the likeliest word."""
    language: str = "en"
    """The language of the story, as a code such as `en` or `de`."""
    voice: str | None = None
    """The narrator. By default, the speech backend's own voice."""
    speed: float = Field(default=1.0, ge=0.5, le=2)
    """The pace of speech."""
    style: str = Field(default="storybook illustration, soft light", max_length=300)
    """Added to every picture prompt."""
    negative: str = Field(default="", max_length=300)
    """What pictures should not show, for models that use guidance."""
