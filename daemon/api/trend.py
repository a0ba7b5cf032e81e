"""The plots of the console, as the API gives them."""

from dataclasses import dataclass
from typing import Literal

from daemon.api.status import Kind

Span = Literal["10m", "2h", "24h", "7d"]


SPANS_S: dict[Span, int] = {"10m": 600, "2h": 7200, "24h": 86_400, "7d": 604_800}


STEPS = 120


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
