"""Looks for a better worker than the one on air: another backend, or its own tuned form."""

from collections.abc import Callable
from dataclasses import replace

from daemon.healing.healer import Healer
from daemon.healing.lineup import Lineup
from daemon.healing.successors import Search, Successor
from daemon.healing.tuner import Tuner
from daemon.workers.protocol import Launcher, Load
from stages.backend import Runtime


def as_healed(load: Load, healer: Healer, backend: int) -> Load:
    """The load, with the precautions that the healer has taken for that backend."""
    safe, plain = healer.safe_precision(backend), healer.demoted(backend)
    return replace(load, safe_precision=safe, reference=plain)


class Upgrades:
    """It reads the healer and never changes it. `wake` is called when a search ends."""

    def __init__(self, lineup: Lineup, launch: Launcher, wake: Callable[[], None]) -> None:
        self._lineup = lineup
        self._backends = Search(wake)
        self._tuning = Search(wake)
        self._tuner = Tuner(launch, wake)

    @property
    def tuning_detail(self) -> str:
        return self._tuner.detail if self._tuning.goal else ""

    @property
    def being_tuned(self) -> bool:
        return self._tuning.running

    async def end(self) -> None:
        await self._backends.end()
        await self._tuning.end()

    async def end_search_for_backend(self) -> None:
        await self._backends.end()

    async def other_backend(self, healer: Healer) -> Successor | None:
        """Keep the right search going, and return what it has found."""
        while self._backends.goal not in (None, self._goal(healer)):
            await self._backends.end()
        if successor := self._backends.take():
            return successor
        lineup = self._lineup
        if self._backends.goal is None and (goal := self._goal(healer)):
            loads = {each: lineup.request(lineup.wanted, each) for each in goal[1]}
            not_before = [0.0] * len(lineup.wanted)
            if not lineup.swapping:
                loads = {each: as_healed(load, healer, each) for each, load in loads.items()}
                not_before = [healer.welcome_at(each) for each in range(len(lineup.wanted))]
            self._backends.start(goal, lineup.find(loads, not_before))
        return None

    def _goal(self, healer: Healer) -> tuple[object, list[int]] | None:
        lineup = self._lineup
        if lineup.swapping:
            # A mistyped first choice must not trade a working one for its fallback.
            candidates = [*range(min(healer.backend + 1, len(lineup.wanted)))]
        else:
            candidates = healer.better_backends()
        return ((lineup.specs, lineup.wanted), candidates) if candidates else None

    async def tuned_form(
        self, load: Load, runtime: Runtime | None, demoted: bool
    ) -> Successor | None:
        wanted = runtime and not runtime.tuned and (runtime.untried or demoted)
        goal = (load.spec, demoted) if wanted else None
        if self._tuning.goal not in (None, goal):
            await self._tuning.end()
        if successor := self._tuning.take():
            return successor
        if goal and self._tuning.goal is None:
            find = self._tuner.restore if demoted else self._tuner.convert
            self._tuning.start(goal, find(load))
        return None
