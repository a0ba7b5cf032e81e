"""What the daemon and a worker say to each other."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from daemon.api.status import Kind
from stages.backend import ModelSpec, Runtime
from stages.faults import Fault
from stages.text.speed import Speed


@dataclass(frozen=True)
class Load:
    """Build the backend, record its canary and try it. Answered with `Abilities`."""

    kind: Kind
    spec: ModelSpec
    safe_precision: bool = False
    reference: bool = False
    tune: bool = False
    """Only convert the model and try it, at the lowest priority. The worker is then stopped."""
    replica: int = 0
    """Which of a model's replicas asks."""
    probe: bool = True
    """Off when a waiting job will show whether a server works."""
    measure: bool = False
    """Only time a local text model, at the lowest priority. The worker is then stopped."""

    @property
    def in_background(self) -> bool:
        return self.tune or self.measure


@dataclass(frozen=True)
class Run:
    """Do a job, check the result, then check the canary."""

    job: object


@dataclass(frozen=True)
class RunBatch:
    """Do jobs together, then check the canary. The value has a result or a `Fault` for each."""

    jobs: tuple[object, ...]


@dataclass(frozen=True)
class Verify:
    """Check the canary and do the kind's probe job."""

    as_job: bool = False
    """It stands in for the next job, so a drill that waits for one strikes now."""


@dataclass(frozen=True)
class Reclone:
    pass


@dataclass(frozen=True)
class Reload:
    pass


@dataclass(frozen=True)
class Damage:
    fault: str


Request = Load | Run | RunBatch | Verify | Reclone | Reload | Damage


@dataclass(frozen=True)
class Abilities:
    clones: bool
    has_canary: bool
    runtime: Runtime | None = None
    batch_size: int = 1
    speed: Speed | None = None
    """The answer to `measure`."""
    job_bytes: int = 0
    """The memory that each further job of a batch may need."""


@dataclass(frozen=True)
class Progress:
    message: str


@dataclass(frozen=True)
class Done:
    value: object = None
    work_s: float = 0.0
    canary_s: float = 0.0


Answer = Progress | Done | Fault


class Worker(Protocol):
    """A loaded backend, somewhere else. It takes one call at a time."""

    @property
    def pid(self) -> int | None: ...

    @property
    def abilities(self) -> Abilities: ...

    @property
    def death(self) -> Fault | None:
        """Why the worker is gone, if it is."""

    async def call(self, request: Request) -> Done:
        """Raise `Fault` on failure, and at the latest when the call's deadline passes."""

    async def stop(self) -> None: ...


@dataclass(frozen=True)
class Listener:
    """How a worker reaches its owner between answers."""

    progress: Callable[[str], None]
    died: Callable[[], None]


Launcher = Callable[[Load, Listener], Awaitable[Worker]]
"""Gives a worker that has passed its checks, or raises `Fault` and leaves nothing behind."""
