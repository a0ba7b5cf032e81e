"""Keeps the text model on the best writer that the machine can carry."""

import asyncio
import logging
import time
from collections.abc import Callable

from daemon.config.schema import Config
from daemon.healing.healer import TOO_SLOW, Remedy
from daemon.healing.incidents import Incidents
from daemon.models.auto import strain
from daemon.models.auto.choice import Choice
from daemon.models.auto.machine import choice_for
from daemon.models.auto.preparing import launch_large, prepare_writer, require_memory
from daemon.models.model import Model
from daemon.system.tasks import crew, keep_running
from daemon.workers.protocol import Launcher, Listener, Load, Worker
from stages.faults import Fault
from stages.runtime.backoff import Backoff
from stages.text.protocol import TextSpec

log = logging.getLogger(__name__)

_HOUR_S = 3600.0
_DAY_S = 24 * _HOUR_S
# Even at the lowest priority a conversion takes memory bandwidth, so the buffer fills first.
_SETTLE_S = 45.0
# The machine may have been busy when it was found too slow.
_TIMED_AGAIN_S = 7 * _DAY_S


def _say(model: Model, why: str, level: int = logging.INFO) -> None:
    if not model.choice.startswith(why):
        log.log(level, "text model: auto: %s", why)
    model.choice = why


async def _until(holds: Callable[[], bool]) -> None:
    while not holds():  # noqa: ASYNC110
        await asyncio.sleep(1)


class Chooser:
    """The model is to load through `launch`. Off air nobody waits, so speed does not count."""

    def __init__(self, launch: Launcher, incidents: Incidents, on_air: bool = True) -> None:
        self._launch = launch
        self._incidents = incidents
        self._on_air = on_air
        self._config = Config()
        self._choice: Choice | None = None
        self._large_in_list = False
        self._changed = asyncio.Event()
        self._probation = Backoff(_HOUR_S, _DAY_S)

    def choose(
        self, config: Config, model: Model | None, story_in_hand: bool
    ) -> tuple[TextSpec, ...]:
        """At the start and at each reload: the list to run now."""
        old, choice = self._choice, choice_for(config)
        self._config = config
        if not (old and choice and choice.same_terms_as(old)):
            self._choice = choice
            self._large_in_list = bool(choice and self._at_once(choice, model, story_in_hand))
            self._changed.set()
        return self._specs

    @property
    def _specs(self) -> tuple[TextSpec, ...]:
        return self._choice.specs(self._large_in_list) if self._choice else self._config.models.text

    def _at_once(self, choice: Choice, model: Model | None, story_in_hand: bool) -> bool:
        if not self._on_air:
            return choice.fits_off_air
        if choice.before or not choice.ready:
            return choice.ready
        if model:
            return model.spec.model != choice.small.spec.model
        return story_in_hand or choice.speaks_in_time

    async def launch(self, load: Load, listener: Listener) -> Worker:
        large = self._choice.large if self._choice else None
        if large and load.spec == large.spec and not load.in_background:
            return await launch_large(large, self._launch, load, listener)
        return await self._launch(load, listener)

    async def run(self, model: Model) -> None:
        def failed() -> None:
            log.exception("text model: choosing the writer failed, and begins again")

        async with crew() as tasks:
            while True:
                await self._changed.wait()
                await tasks.stop("writer")
                self._changed.clear()
                # Again, in case the large writer took over just as a reload came.
                model.reconfigure(self._specs)
                model.choice = ""
                work = keep_running(lambda: self._pursue(model), failed, Backoff(60, _DAY_S))
                tasks.start("writer", work)

    async def _pursue(self, model: Model) -> None:
        clock = asyncio.get_running_loop().time
        while choice := self._choice:
            began = clock()
            try:
                if not (self._large_in_list or await self._bring_in(model, choice)):
                    return
                await self._watch(model, self._choice or choice)
            except Fault as fault:
                trouble = f"{choice.small.name} writes, because {fault.detail}"
            self._large_in_list = False
            model.reconfigure(self._specs)
            if not self._on_air:
                _say(model, trouble, logging.WARNING)
                return
            if clock() - began > _DAY_S:
                self._probation.reset()
            wait_s = self._probation.next_s()
            _say(model, f"{trouble}. The next try is in {wait_s / _HOUR_S:.0f} h", logging.WARNING)
            await asyncio.sleep(wait_s)
            # A tuned form may have been dropped as damaged.
            self._choice = choice_for(self._config)

    async def _bring_in(self, model: Model, choice: Choice) -> bool:
        """Say whether the large writer has taken over. If it has not, it never will."""
        if not self._on_air:
            _say(model, choice.why_off_air)
            return False
        while not choice.ready:
            _say(model, choice.why)
            if not choice.worth_preparing:
                if choice.before or not (choice.obstacle and choice.obstacle.measured_at):
                    return False
                age_s = max(time.time() - choice.obstacle.measured_at, 0)
                await asyncio.sleep(max(_TIMED_AGAIN_S - age_s, _HOUR_S))
                choice = choice_for(self._config) or choice
            choice = self._choice = await self._time_next(model, choice)
        assert choice.large
        if choice.before:
            model.reconfigure(choice.specs(large=True))
        else:
            _say(model, f"{choice.why}; it takes over from {choice.small.name} at a story's end")
            await _until(lambda: model.status().state == "healthy")
            try:
                require_memory(choice.large)
                await model.hand_over(choice.specs(large=True))
            except Fault as fault:
                detail = f"{choice.large.name} could not be loaded: {fault.detail}"
                raise Fault(fault.name, detail) from fault
        self._large_in_list = True
        return True

    async def _time_next(self, model: Model, choice: Choice) -> Choice:
        def progress(message: str) -> None:
            model.choice = f"{choice.why}: {message}"

        await _until(lambda: model.status().state == "healthy")
        writer = choice.next_to_time
        if writer is choice.small or not choice.small.speed or model.being_tuned:
            await asyncio.sleep(_SETTLE_S)
            await _until(lambda: not model.being_tuned)
        try:
            return choice.measured(writer, await prepare_writer(writer, self._launch, progress))
        except Fault as fault:
            detail = f"{writer.name} could not be prepared: {fault.detail}"
            raise Fault(fault.name, detail) from fault

    async def _watch(self, model: Model, choice: Choice) -> None:
        """Raise `Fault` once the large writer has to go."""
        large, pace = choice.large, strain.Strain()
        assert large
        model.choice = ""
        _say(model, choice.why if self._on_air else choice.why_off_air)
        while True:
            await asyncio.sleep(strain.LOOK_S)
            state = model.status().state
            if state == "fallback" and model.spec == choice.small.spec and not choice.before:
                raise Fault("failed", f"{large.name} has failed: {model.preferred_trouble}")
            if model.spec != large.spec or state not in ("healthy", "fallback"):
                pace.excuse()
            elif self._on_air and pace.too_slow(model.least_buffer_s):
                fault = Fault(
                    TOO_SLOW,
                    f"{large.name} was too slow on air: it wrote for {strain.WINDOW_S} s "
                    "without rest, and a channel's buffer still ran low",
                )
                case = self._incidents.open("text", large.spec.backend, fault)
                case.trying(Remedy.NEXT_BACKEND)
                case.close()
                raise fault
