"""What an image backend is asked, and what it gives."""

from dataclasses import dataclass
from typing import Protocol

from stages.backend import Floats, ModelSpec


class ImageSpec(ModelSpec):
    """One entry of `models.image`."""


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
