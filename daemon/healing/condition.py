"""Where a model stands between broken and well, and how that is told to people."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from daemon.api.status import ModelState
from daemon.healing.healer import Healer
from daemon.healing.lineup import Lineup
from stages.backend import ModelSpec

# Channels may send no jobs to a model that is down, so a doubt that waits for a job must lapse.
_TRIAL_S = 60.0


class Phase(Enum):
    REPAIRING = auto()
    PAUSING = auto()
    """The short wait before a request is sent again. Channels should go on counting on it."""
    READY = auto()
    RESTING = auto()
    """Unloaded, since nothing needs it."""
    WAKING = auto()


def name_of(spec: ModelSpec) -> str:
    return f"{spec.backend} ({spec.model})" if spec.model else spec.backend


def fallback_detail(lineup: Lineup, backend: int) -> str:
    return (
        f"the {name_of(lineup.specs[backend])} fallback is in use instead of "
        f"{lineup.specs[0].backend}: {lineup.preferred_trouble or 'that is still loading'}"
    )


@dataclass
class Condition:
    phase: Phase = Phase.REPAIRING
    ever_loaded: bool = False
    rebuilds: int = 0
    progress: str = "starting"
    """For people: how far a load has come."""
    trouble: str = ""
    """For people: the last fault."""
    _trial_until: float | None = None
    _clock: Callable[[], float] = time.monotonic
    """The event loop's. It is kept, as tellers are made in threads, and ask which model leads."""

    def show_progress(self, message: str) -> None:
        self.progress = message

    def begin_trial(self) -> None:
        """The worker takes jobs, but is not called well until one succeeds."""
        self._clock = asyncio.get_running_loop().time
        self._trial_until = self._clock() + _TRIAL_S

    def hold_trial(self) -> None:
        self._trial_until = math.inf

    def end_trial(self) -> None:
        self._trial_until = None

    @property
    def on_trial(self) -> bool:
        until = self._trial_until
        return until is not None and self._clock() < until

    def describe(self, healer: Healer, lineup: Lineup) -> tuple[ModelState, str]:
        if self.phase is Phase.RESTING:
            return "resting", ""
        if self.phase is Phase.WAKING:
            return "loading", self.progress
        if self.phase is Phase.REPAIRING or self.on_trial:
            if healer.down:
                why = "its replies cannot be used" if healer.doubted else "no backend works"
                return "down", f"{why}; still trying. {self.trouble}"
            return ("rebuilding", self.trouble) if self.ever_loaded else ("loading", self.progress)
        if healer.backend:
            return "fallback", fallback_detail(lineup, healer.backend)
        if lineup.swapping:
            why = lineup.preferred_trouble or "loading"
            return "healthy", f"the new config's model is not ready: {why}"
        return "healthy", f"asking again: {self.trouble}" if self.phase is Phase.PAUSING else ""
