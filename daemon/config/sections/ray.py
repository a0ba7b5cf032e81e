"""The `ray` section of the config file."""

import re
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from daemon.api.status import Kind
from stages.backend import ModelSpec
from stages.settings import Settings

_ADDRESS = re.compile(r"(\[[0-9a-fA-F:]+\]|[A-Za-z0-9][A-Za-z0-9.-]*):([0-9]{1,5})")
_BUILT_IN = ("cpu", "gpu", "memory", "object_store_memory")

# Ray counts in steps of this size.
_Amount = Annotated[float, Field(ge=0.0001, le=1e9)]


class Placement(Settings):
    """What each replica of one model needs."""

    replicas: int = Field(default=1, ge=1, le=64)
    """How many copies of the model work at once. They are spread over the nodes."""
    cpus: float = Field(default=1, ge=0, le=1024)
    """CPUs for each replica. It runs as many threads, unless its entry sets `threads`."""
    gpus: float = Field(default=0, ge=0, le=64)
    """GPUs for each replica. A fraction lets models share one."""
    resources: dict[str, _Amount] = Field(default_factory=dict, max_length=16)
    """Custom resources for each replica, as the nodes declare them."""
    entries: int = Field(default=1, ge=1)
    """How many entries, from the top of the model's list, run on Ray. The others, and those with
    a `url`, stay on this machine."""

    @field_validator("cpus", "gpus")
    @classmethod
    def _check_amount(cls, amount: float) -> float:
        if 0 < amount < 0.0001 or (amount > 1 and amount % 1):
            raise ValueError("Ray takes a whole number, or a fraction from 0.0001 to 1")
        return amount

    @field_validator("resources")
    @classmethod
    def _check_names(cls, resources: dict[str, float]) -> dict[str, float]:
        for name in resources:
            if name.lower() in _BUILT_IN:
                raise ValueError(f"{name} is not a custom resource; use `cpus` or `gpus`")
        return resources

    @property
    def needs(self) -> dict[str, float]:
        """By Ray's names."""
        needs = {"CPU": self.cpus, "GPU": self.gpus, **self.resources}
        return {name: amount for name, amount in needs.items() if amount}

    def on_ray(self, specs: Sequence[ModelSpec]) -> list[ModelSpec]:
        return [spec for spec in specs[: self.entries] if not spec.url]


class RaySettings(Settings):
    address: str
    """`HOST:PORT` of a running cluster's head. This machine must be one of its nodes."""
    text: Placement | None = None
    image: Placement | None = None
    speech: Placement | None = None
    moderation: Placement | None = None

    @field_validator("address")
    @classmethod
    def _check_address(cls, address: str) -> str:
        match = _ADDRESS.fullmatch(address)
        if not (match and 0 < int(match[2]) < 65536):
            raise ValueError(
                "expected HOST:PORT, as given to `ray start --address`, such as 10.0.0.1:6379"
            )
        return address

    @model_validator(mode="after")
    def _check_placed(self) -> Self:
        if not (self.text or self.image or self.speech or self.moderation):
            raise ValueError(
                "no model is placed on the cluster; add one, such as `image: {cpus: 2}`"
            )
        return self

    def placement(self, kind: Kind) -> Placement | None:
        """The judge of ratings is small, and always runs here."""
        placement: Placement | None = getattr(self, kind, None)
        return placement
