"""Keeps the text model on the best writer that the machine can carry."""

import asyncio
import time

from daemon.config.schema import Config
from daemon.healing.incidents import Incidents
from daemon.models.auto.choice import Choice
from daemon.models.auto.machine import choice_for
from daemon.models.auto.preparing import launch_large, prepare_writer, require_memory
from daemon.models.auto.promotion import (
    DAY_S,
    HOUR_S,
    SETTLE_S,
    Promoted,
    Promotion,
    until,
    until_state,
)
from daemon.models.model import Model
from daemon.workers.protocol import Launcher, Listener, Load, Worker
from stages.faults import Fault
from stages.text.protocol import TextSpec

# The machine may have been busy when it was found too slow.
_TIMED_AGAIN_S = 7 * DAY_S


class Chooser:
    """The model is to load through `launch`. Off air nobody waits, so speed does not count."""

    def __init__(self, launch: Launcher, incidents: Incidents, on_air: bool = True) -> None:
        self._launch = launch
        self.promotion = Promotion("text", "text model: auto", self, incidents, on_air)
        self._on_air = on_air
        self._config = Config()
        self._choice: Choice | None = None
        self._large_in_list = False
        self._gave_way = False

    def choose(
        self, config: Config, model: Model | None, story_in_hand: bool
    ) -> tuple[TextSpec, ...]:
        """At the start and at each reload: the list to run now."""
        old, choice = self._choice, choice_for(config)
        self._config = config
        if not (old and choice and choice.same_terms_as(old)):
            self._choice, self._gave_way = choice, False
            self._large_in_list = bool(choice and self._at_once(choice, model, story_in_hand))
            self.promotion.begin_again()
        return self.specs

    @property
    def specs(self) -> tuple[TextSpec, ...]:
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

    async def bring_in(self, model: Model) -> Promoted | None:
        if self._gave_way:
            # A tuned form may have been dropped as damaged.
            self._choice, self._gave_way = choice_for(self._config), False
        if not (
            self._choice and (self._large_in_list or await self._take_over(model, self._choice))
        ):
            return None
        choice = self._choice
        assert choice.large
        model.choice = ""
        self.promotion.say(model, choice.why if self._on_air else choice.why_off_air)
        return Promoted(
            choice.large.spec,
            stand_ins=() if choice.before else (choice.small.spec,),
            failed=f"{choice.large.name} has failed: ",
            worked=f"{choice.large.name} was too slow on air: it wrote",
            needs_lead=self._on_air and choice.only_just_fits,
        )

    def give_way(self, fault: Fault) -> str:
        assert self._choice
        self._large_in_list, self._gave_way = False, True
        return f"{self._choice.small.name} writes, because {fault.detail}"

    async def _take_over(self, model: Model, choice: Choice) -> bool:
        """Say whether the large writer has taken over. If it has not, it never will."""
        if not self._on_air:
            self.promotion.say(model, choice.why_off_air)
            return False
        while not choice.ready:
            self.promotion.say(model, choice.why)
            if not choice.worth_preparing:
                if choice.before or not (choice.obstacle and choice.obstacle.measured_at):
                    return False
                age_s = max(time.time() - choice.obstacle.measured_at, 0)
                await asyncio.sleep(max(_TIMED_AGAIN_S - age_s, HOUR_S))
                choice = choice_for(self._config) or choice
            choice = self._choice = await self._time_next(model, choice)
        assert choice.large
        if choice.before:
            model.reconfigure(choice.specs(large=True))
        else:
            self.promotion.say(
                model, f"{choice.why}; it takes over from {choice.small.name} at a story's end"
            )
            await until_state(model, "healthy")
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

        await until_state(model, "healthy", "resting")
        writer = choice.next_to_time
        if writer is choice.small or not choice.small.speed or model.being_tuned:
            await asyncio.sleep(SETTLE_S)
            await until(lambda: not model.being_tuned)
        try:
            return choice.measured(writer, await prepare_writer(writer, self._launch, progress))
        except Fault as fault:
            detail = f"{writer.name} could not be prepared: {fault.detail}"
            raise Fault(fault.name, detail) from fault
