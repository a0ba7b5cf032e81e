"""What every kind of backend has in common.

A backend is built in a worker process as `Backend(spec, context)`, which loads the model. It gets
one call at a time, from one thread, and reports trouble by raising `Fault`. Each kind asks for one
method (see `protocol.py` in `text`, `image` and `speech`). The abilities here are optional.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue, SecretStr

from stages.settings import Settings

Floats = NDArray[np.float32]


class ModelSpec(Settings):
    """One entry of a model list."""

    backend: str
    """A built-in backend, or `their_module:TheirClass`."""
    model: str | None = None
    """A hub name, a folder or file, a model's name on its server, or for text [`auto`](auto.md)."""
    url: SecretStr | None = None
    """The address of a model server."""
    api_key: SecretStr | None = None
    """Sent to a model server as a bearer token."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    """Where a local model runs."""
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    """The number format of a local model."""
    tuning: Literal["auto", "off"] = "auto"
    """`auto` converts a local model for a quicker CPU runtime, if it then proves as good. It
    applies while `precision` is `auto`."""
    threads: int | None = Field(default=None, ge=1, le=1024)
    """CPU threads. By default the cores are shared out among the models."""
    stall_s: float | None = Field(default=None, gt=0)
    """How long a call may show no progress. By default this follows the model's measured pace."""
    memory_limit_mb: int | None = Field(default=None, ge=1)
    """The worker is replaced past this size. By default this follows its size when loaded."""
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields for each request to a server, or settings for a backend of your own."""


def _ignore(message: str) -> None:
    pass


@dataclass(frozen=True)
class Context:
    """What the worker gives a backend."""

    threads: int = 1
    safe_precision: bool = False
    """Set after a numeric fault: use the safest number format, whatever the spec says."""
    progress: Callable[[str], None] = _ignore
    """Puts off the deadline. Call it on real progress only: bytes fetched, a step done. While
    loading, the message is shown to people."""
    reference: bool = False
    """Set after a tuned model has failed: run the plain one."""

    def allows_tuning(self, spec: ModelSpec) -> bool:
        wanted = spec.tuning == "auto" and spec.precision == "auto"
        return wanted and not (self.reference or self.safe_precision)


@dataclass(frozen=True)
class Runtime:
    """How a loaded backend runs its model."""

    name: str
    """Such as `torch bfloat16` or `onnxruntime int8`."""
    tuned: bool = False
    untried: bool = False
    """A tuned form is possible, and has no verdict yet."""
    detail: str = ""
    """For people: why the tuned form was dropped, or what runs beside it."""


@runtime_checkable
class Cloning(Protocol):
    def reclone(self) -> None:
        """Throw away everything mutable and take a fresh clone of the template."""


@runtime_checkable
class Canaried(Protocol):
    def canary(self) -> Floats:
        """Answer a small fixed input. This runs after every job, so it must be cheap.

        The worker compares the answer with the one given at load (see `stages.runtime.canary`).
        """


@runtime_checkable
class Reloading(Protocol):
    def reload(self) -> None:
        """Load the weights again. Without this, the worker builds the backend anew."""


@runtime_checkable
class Drillable(Protocol):
    def damage(self, fault: str) -> None:
        """Do real damage for a drill, telling no check. Raise `ValueError` for an unknown fault."""


@dataclass(frozen=True)
class Verdict:
    runtime: str | None
    """What passed, such as `onnxruntime int8`. `None` if nothing did."""
    detail: str
    """For people: what was measured, and against which limit."""
    facts: dict[str, float | str] = field(default_factory=dict)
    """Figures of the trial, and whatever else the backend needs at load."""


@runtime_checkable
class Tuned(Protocol):
    """A backend with a quicker form of its model. It loads that form if the cache holds a
    good verdict (`stages.runtime.tuning`), and the plain one otherwise: loading never converts.
    """

    @property
    def runtime(self) -> Runtime: ...

    @staticmethod
    def tune(spec: Any, context: Context) -> Verdict:
        """Convert the model, try it against the reference, and keep the verdict.

        This runs in a worker of its own at the lowest priority, while the plain model is on air.
        """


@runtime_checkable
class Batching(Protocol):
    @property
    def batch_size(self) -> int:
        """How many jobs it can do together. Above 1, the kind's `Checked.run_batch(jobs)` gets
        them, and returns a result or a `Fault` for each. With an attribute `job_bytes`, each
        further job raises the default memory limit by that much."""


@runtime_checkable
class Closing(Protocol):
    def close(self) -> None:
        """Release connections before the backend is dropped."""
