"""The plots of the console, as the API gives them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from daemon.api.status import Kind

Span = Literal["10m", "2h", "24h", "7d"]


SPANS_S: dict[Span, int] = {"10m": 600, "2h": 7200, "24h": 86_400, "7d": 604_800}


STEPS = 120


class Reading(NamedTuple):
    """One step of one series. Steps are counted from 1970."""

    step_s: int
    step: int
    measure: str
    name: str
    value: float


@dataclass(frozen=True)
class IncidentMark:
    at: str
    model: Kind


@dataclass(frozen=True)
class Trend:
    """Each list has one value for each step, oldest first; null where nothing was measured."""

    at: str
    """When the last step was read."""
    step_s: int
    buffer_s: dict[str, list[float | None]]
    """Each channel's lowest buffer in the step."""
    stage_s: dict[Kind, list[float | None]]
    """Each model's slowest job in the step."""
    dead_air_s: dict[str, list[float | None]] = field(default_factory=dict)
    """How much of the step was dead air, for the channels that have had any."""
    rerun_s: dict[str, list[float | None]] = field(default_factory=dict)
    """Likewise for reruns."""
    outage_s: list[float | None] = field(default_factory=list)
    """For how much of the step the daemon was not running."""
    week_dead_air_s: dict[str, float] = field(default_factory=dict)
    """The dead air of the last seven days, whatever the span."""
    incidents: tuple[IncidentMark, ...] = ()
    """All that are kept of those in the span."""
