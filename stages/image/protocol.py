"""What an image backend is asked, and what it gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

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


Framing = Literal["wide", "medium", "close", "insert"]


@dataclass(frozen=True)
class Figure:
    """Someone in a picture."""

    name: str
    look: str = ""
    sex: Literal["female", "male", ""] = ""
    speaks: bool = False
    rank: int | None = None
    """Their place in the channel's cast, by which two of a kind are told apart."""
    picture: Path | None = None
    """The user's own drawing of them."""


@dataclass(frozen=True)
class Shot:
    """What a picture shows, in parts. Where a part is empty, the job's `scene` may still say it."""

    place: str = ""
    indoors: bool | None = None
    who: tuple[Figure, ...] = ()
    action: str = ""
    things: tuple[str, ...] = ()
    """The most important first. An `insert` is of that one."""
    framing: Framing = "wide"
    world: str = ""
    """The channel's scenery and premise, which are the same in all its pictures."""
    backdrop: Path | None = None
    """The user's own drawing of the place."""


@dataclass(frozen=True)
class ImageJob:
    scene: str
    """Trimmed from the end if the text encoder cannot take it all."""
    style: str = ""
    negative: str = ""
    seed: int = 0
    shot: Shot | None = None


class ImageBackend(Protocol):
    def paint(self, job: ImageJob) -> Floats:
        """Return height × width × RGB, nominally from 0 to 1, with any NaN left in."""
