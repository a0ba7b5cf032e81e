"""Puts a better but costlier backend first in a model's list, for as long as it keeps up."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NoReturn, Protocol

from daemon.api.status import Kind, ModelState
from daemon.healing.healer import TOO_SLOW, Remedy
from daemon.healing.incidents import Incidents
from daemon.models.auto import strain
from daemon.models.model import Model
from daemon.system.tasks import crew, keep_running
from stages.backend import ModelSpec
from stages.faults import Fault
from stages.runtime.backoff import Backoff

log = logging.getLogger(__name__)

HOUR_S = 3600.0
DAY_S = 24 * HOUR_S
SETTLE_S = 45.0
"""Even at the lowest priority a load takes memory bandwidth, so the buffer fills first."""


@dataclass(frozen=True)
class Promoted:
    spec: ModelSpec
    stand_ins: Collection[ModelSpec]
    """It has failed once the healer falls back to one of these."""
    failed: str
    """For people: the words before the reason that it failed."""
    worked: str
    """For people: the words before "for a minute without rest"."""
    needs_lead: bool = False


class Candidate(Protocol):
    @property
    def specs(self) -> Sequence[ModelSpec]:
        """The list to run now."""

    async def bring_in(self, model: Model) -> Promoted | None:
        """`None` if there is nothing to watch. Raise `Fault` if a later try may succeed."""

    def give_way(self, fault: Fault) -> str:
        """Leave the list, and say for people what works instead, and why."""


async def until_state(model: Model, *states: ModelState) -> None:
    await until(lambda: model.status().state in states)


async def until(holds: Callable[[], bool]) -> None:
    while not holds():  # noqa: ASYNC110
        await asyncio.sleep(1)


class Promotion:
    """Off air nobody waits, so speed does not count, and there is no second try."""

    def __init__(
        self, kind: Kind, label: str, candidate: Candidate, incidents: Incidents, on_air: bool
    ) -> None:
        self._kind = kind
        self._label = label
        self._candidate = candidate
        self._incidents = incidents
        self._on_air = on_air
        self._changed = asyncio.Event()
        self._probation = Backoff(HOUR_S, DAY_S)

    def begin_again(self) -> None:
        """The config has changed what there is to choose."""
        self._changed.set()

    def say(self, model: Model, why: str, level: int = logging.INFO) -> None:
        if not model.choice.startswith(why):
            log.log(level, "%s: %s", self._label, why)
        model.choice = why

    async def run(self, model: Model) -> None:
        def failed() -> None:
            log.exception("%s: choosing failed, and begins again", self._label)

        async with crew() as tasks:
            while True:
                await self._changed.wait()
                await tasks.stop("pursuit")
                self._changed.clear()
                # Again, in case the better one took over just as a reload came.
                model.reconfigure(self._candidate.specs)
                model.choice = ""
                work = keep_running(lambda: self._pursue(model), failed, Backoff(60, DAY_S))
                tasks.start("pursuit", work)

    async def _pursue(self, model: Model) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            began = clock()
            try:
                if not (promoted := await self._candidate.bring_in(model)):
                    return
                await self._watch(model, promoted)
            except Fault as fault:
                trouble = self._candidate.give_way(fault)
            model.reconfigure(self._candidate.specs)
            if not self._on_air:
                self.say(model, trouble, logging.WARNING)
                return
            if clock() - began > DAY_S:
                self._probation.reset()
            wait_s = self._probation.next_s()
            self.say(model, f"{trouble}. The next try is in {wait_s / 3600:.0f} h", logging.WARNING)
            await asyncio.sleep(wait_s)

    async def _watch(self, model: Model, promoted: Promoted) -> NoReturn:
        """Raise `Fault` once it has to go."""
        pace = strain.Strain()
        model.needs_lead = promoted.spec if promoted.needs_lead else None
        while True:
            await asyncio.sleep(strain.LOOK_S)
            state = model.status().state
            if state == "fallback" and model.spec in promoted.stand_ins:
                raise Fault("failed", promoted.failed + model.preferred_trouble)
            if model.spec != promoted.spec or state not in ("healthy", "fallback"):
                pace.excuse()
            elif self._on_air and pace.too_slow(model.least_buffer_s):
                fault = Fault(
                    TOO_SLOW,
                    f"{promoted.worked} for {strain.WINDOW_S} s without rest, "
                    "and a channel's buffer still ran low",
                )
                case = self._incidents.open(self._kind, promoted.spec.backend, fault)
                case.trying(Remedy.NEXT_BACKEND)
                case.close()
                raise fault
