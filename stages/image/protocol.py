"""What an image backend is asked, and what it gives."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, Self

from pydantic import Field, model_validator

from stages.backend import Floats, ModelSpec
from stages.image.schedulers import SchedulerName
from stages.settings import Settings


class Lora(Settings):
    model: str = Field(min_length=1)
    """A .safetensors file, here or on the hub. For `comfyui`, its name on the server."""
    weight: float = Field(default=1, ge=-4, le=4)
    """How strongly it acts."""


class IpAdapter(Settings):
    model: str = Field(min_length=1)
    """A .safetensors file, here or on the hub, that was made for the model's family."""
    encoder: str | None = None
    """The folder or hub name of its image encoder. By default, `image_encoder` beside the file."""
    weight: float = Field(default=0.6, gt=0, le=2)
    """How closely a figure follows its portrait, at the cost of the scene."""


class ImageSpec(ModelSpec):
    """One entry of `models.image`."""

    width: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    """In pixels. By default, the model's own size, in the frame's shape where it allows that."""
    height: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    """In pixels. If only one of the two is given, a model paints a square."""
    steps: int | None = Field(default=None, ge=1, le=200)
    """Denoising steps. By default, what is known to suit the model."""
    guidance: float | None = Field(default=None, ge=0, le=50)
    """The guidance scale. By default, what is known to suit the model."""
    slicing: bool = False
    """Compute attention in slices. This saves memory, but gives NaN on some devices."""
    safety_checker: str | None = None
    """The hub name or folder of a safety checker, for a model that comes without one."""
    loras: tuple[Lora, ...] = Field(default=(), max_length=16)
    """LoRAs to apply to the model."""
    scheduler: SchedulerName | None = None
    """How to denoise. By default, as the model does."""
    workflow: Path | None = None
    """For `comfyui`, a workflow in API format. By default, a plain one for `model`."""
    base: str | None = None
    """For a single-file `model`, the pipeline that it was made from. By default, the file tells."""
    offload: Literal["auto", "off", "model", "layers"] = "auto"
    """Keep the weights in main memory, and lend the card one network or one block at a time."""
    ip_adapter: IpAdapter | None = None
    """Keeps each character like their portrait."""

    @model_validator(mode="after")
    def _one_kind_of_attention(self) -> Self:
        if self.slicing and self.ip_adapter:
            raise ValueError("`slicing` would switch `ip_adapter` off; use `offload` instead")
        return self


Framing = Literal["wide", "medium", "close", "insert"]


@dataclass(frozen=True)
class Figure:
    """Someone in a picture."""

    name: str
    look: str = ""
    sex: Literal["female", "male", ""] = ""
    speaks: bool = False
    rank: int | None = None
    """Their place in the channel's cast, or a guest's after it. It tells two of a kind apart."""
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
    told: str = ""
    """The narration that is heard meanwhile, without the dialogue."""


@dataclass(frozen=True)
class ImageJob:
    scene: str
    """Trimmed from the end if the text encoder cannot take it all."""
    style: str = ""
    negative: str = ""
    seed: int = 0
    shot: Shot | None = None
    aspect: float | None = None
    """The width of the channel's frame over its height."""


class ImageBackend(Protocol):
    def paint(self, job: ImageJob) -> Floats:
        """Return height × width × RGB, nominally from 0 to 1, with any NaN left in."""
