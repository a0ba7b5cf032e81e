"""What an image backend is asked, and what it gives."""

from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from stages.backend import Floats, ModelSpec


class ImageSpec(ModelSpec):
    """One entry of `models.image`."""

    width: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    """In pixels. By default, the model's own size."""
    height: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    """In pixels. By default, the model's own size."""
    steps: int | None = Field(default=None, ge=1, le=200)
    """Denoising steps. By default, what is known to suit the model."""
    guidance: float | None = Field(default=None, ge=0, le=50)
    """The guidance scale. By default, what is known to suit the model."""
    slicing: bool = False
    """Compute attention in slices. This saves memory, but gives NaN on some devices."""
    safety_checker: str | None = None
    """The hub name or folder of a safety checker, for a model that comes without one."""


@dataclass(frozen=True)
class ImageJob:
    scene: str
    """Trimmed from the end if the text encoder cannot take it all."""
    style: str = ""
    negative: str = ""
    seed: int = 0


class ImageBackend(Protocol):
    def paint(self, job: ImageJob) -> Floats:
        """Return height × width × RGB, nominally from 0 to 1, with any NaN left in."""
