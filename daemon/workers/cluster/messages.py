"""What the daemon says to a driver, and through it to an actor."""

from dataclasses import dataclass

from daemon.config.sections.ray import Placement
from daemon.workers.protocol import Answer, Request
from stages.faults import Fault


@dataclass(frozen=True)
class Connect:
    """The driver answers with `Nodes`, and is told a node's id, or `None` to look again.

    Once it has started the actor there, it only passes bytes on.
    """

    address: str
    placement: Placement


@dataclass(frozen=True)
class Node:
    id: str
    address: str
    total: dict[str, float]
    free: dict[str, float]
    is_local: bool = False
    """The daemon runs on it."""


@dataclass(frozen=True)
class Nodes:
    alive: tuple[Node, ...]


@dataclass(frozen=True)
class Ask:
    worker: int
    request: Request | None
    """`Load` launches the worker, and `None` stops it."""


@dataclass(frozen=True)
class Told:
    worker: int
    answer: Answer


@dataclass(frozen=True)
class Died:
    worker: int
    fault: Fault


@dataclass(frozen=True)
class Logged:
    level: str
    message: str


@dataclass(frozen=True)
class Heartbeat:
    version: str
    """Of storycast on the node."""


News = Nodes | Told | Died | Logged | Heartbeat | Fault
"""A `Fault` is the driver's last word."""
