"""Keeps one healthy worker for a model. It alone tells the healer what happens, and obeys it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from daemon.api.status import Kind, ModelStatus
from daemon.healing.condition import Condition, Phase, fallback_detail, name_of
from daemon.healing.healer import Attempt, Healer, Remedy
from daemon.healing.incidents import Case, Incidents
from daemon.healing.lineup import Lineup
from daemon.healing.pace import PaceWatch
from daemon.healing.successors import Offer
from daemon.healing.upgrades import Upgrades, as_healed
from daemon.system.tasks import Wakeup
from daemon.workers.protocol import Done, Launcher, Load, Reclone, Reload, Verify, Worker
from stages.backend import ModelSpec
from stages.faults import Fault

log = logging.getLogger(__name__)


def _now() -> float:
    return asyncio.get_running_loop().time()


class Supervisor:
    """Its coroutines are for the model's own task; `wake` asks that task to call `tend`."""

    def __init__(
        self,
        kind: Kind,
        specs: Sequence[ModelSpec],
        launch: Launcher,
        incidents: Incidents,
        wake: Callable[[], None],
    ) -> None:
        self.healer = Healer(specs)
        self.worker: Worker | None = None
        self.load_s = 0.0
        """Of the first load, or of the one after its last rest."""
        self._kind = kind
        self._incidents = incidents
        self._wake = wake
        self._reconfigured = Wakeup()
        self._lineup = Lineup(kind, specs, launch, wake)
        self._upgrades = Upgrades(self._lineup, launch, wake)
        self._condition = Condition()
        self._pace = PaceWatch(kind, incidents)
        self._offer: Offer | None = None

    @property
    def spec(self) -> ModelSpec:
        return self._lineup.specs[self.healer.backend]

    @property
    def wanted(self) -> tuple[ModelSpec, ...]:
        return self._lineup.wanted

    @property
    def ready(self) -> bool:
        alive = self.worker is not None and not self.worker.death
        return alive and self._condition.phase is Phase.READY

    @property
    def asleep(self) -> bool:
        return self._condition.phase in (Phase.RESTING, Phase.WAKING)

    @property
    def standing(self) -> tuple[bool, bool, int]:
        """Lower is better."""
        down = self.healer.down and (not self.ready or self._condition.on_trial)
        return not self.ready, down, self.healer.backend

    @property
    def has_fallback(self) -> bool:
        return self.healer.has_alternative

    @property
    def being_tuned(self) -> bool:
        return self._upgrades.being_tuned

    @property
    def preferred_trouble(self) -> str:
        return self._lineup.preferred_trouble

    def status(self) -> ModelStatus:
        state, detail = self._condition.describe(self.healer, self._lineup)
        pid = self.worker.pid if self.worker else None
        runtime = self.worker.abilities.runtime if self.worker else None
        tuning = self._upgrades.tuning_detail
        return ModelStatus(
            *(state, self.spec.backend, pid, self._condition.rebuilds, self.spec.model),
            detail or (self._pace.fault.detail if self._pace.fault else ""),
            runtime=runtime.name if runtime else "",
            tuning=tuning or (runtime.detail if runtime and not runtime.tuned else ""),
        )

    def reconfigure(self, specs: Sequence[ModelSpec]) -> None:
        if tuple(specs) != self._lineup.wanted:
            self._lineup.wanted, self._lineup.preferred_trouble = tuple(specs), ""
            self._reconfigured.ring()
            self._wake()

    @asynccontextmanager
    async def standing_by(
        self, specs: Sequence[ModelSpec]
    ) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Load the first of a new list beside the working backend, from any task.

        It takes over, between two jobs, if what this gives is called.
        """
        worker = await self._lineup.load(self._lineup.request(specs, 0), lambda _: None)
        offer = Offer(worker, tuple(specs), asyncio.Event())

        async def take_over() -> None:
            if worker.death:
                raise worker.death
            self._offer = offer
            self._wake()
            await offer.taken.wait()

        try:
            yield take_over
        finally:
            self._offer = None
            if not offer.taken.is_set():
                await worker.stop()

    async def close(self) -> None:
        await self._upgrades.end()
        await self._replace_worker(None)

    async def rest(self) -> None:
        """Give up the worker. `tend` loads the same backend again, with the same precautions."""
        self._condition.phase = Phase.RESTING
        await self._upgrades.end_search_for_backend()
        await self._replace_worker(None)
        self._pace.reset()
        self._pace.report(self.spec.backend)

    async def tend(self) -> Worker:
        """Return a worker that is fit for a job, however long that takes."""
        while True:
            if self.worker is None:
                await self._first_load()
            elif self.worker.death:
                await self.repair(self.worker.death)
            elif self._pace.fault and self.healer.wants_speed:
                await self.repair(self._pace.fault)
            elif not await self._upgrade(self.worker):
                self._pace.report(self.spec.backend)
                return self.worker

    async def run(self, worker: Worker, job: object) -> Done:
        """Do one job. Raise `Fault` if it fails, or drags on while another backend is at hand."""
        if on_trial := self._condition.on_trial:
            self._condition.hold_trial()
        try:
            done = await self._pace.run(worker, self.spec, job, self.healer.wants_speed)
        finally:
            if on_trial:
                self._condition.begin_trial()
        if self._pace.keeps_up:
            self.healer.kept_up()
        return done

    def job_succeeded(self) -> None:
        self.healer.worked()
        self._condition.end_trial()

    def job_set_aside(self, worker: Worker, fault: Fault) -> Attempt | None:
        """Return the step for `heal`, if so many jobs have failed that the backend is to blame."""
        return self.healer.job_set_aside(fault, worker.abilities, _now())

    def batches_shrunk(self) -> None:
        self.healer.forget_cures()

    async def repair(
        self, fault: Fault, first: Attempt | None = None, failed_input: str = ""
    ) -> None:
        """Heal a fault that belongs to no one job, as an incident of its own."""
        case = self._incidents.open(self._kind, self.spec.backend, fault, failed_input)
        await self.heal(fault, case, first)
        # No job failed, so the checks just passed are all the proof that is due.
        self.healer.cured()
        case.close()

    async def heal(
        self,
        fault: Fault,
        case: Case,
        step: Attempt | None = None,
        job_waits: Callable[[], bool] = lambda: False,
    ) -> None:
        """Climb the ladder until a worker passes its checks.

        While `job_waits`, that job stands in for a server's probe, which could otherwise take
        every good answer of a server that fails by turns.
        """
        condition, rebuilt, last = self._condition, False, None
        self._wake()
        while True:
            self._note(fault)
            alive = self.worker.abilities if self.worker and not self.worker.death else None
            step = step or self.healer.choose(fault, alive, _now())
            condition.phase = Phase.PAUSING if step.brief and not rebuilt else Phase.REPAIRING
            case.trying(step.remedy)
            rebuilt |= step.remedy is not Remedy.RETRY
            try:
                proven = await self._apply(step, job_waits)
                break
            except Fault as again:
                if again.detail not in (fault.detail, last):
                    log.warning("%s model (%s): %s", self._kind, self.spec.backend, again)
                fault, step, last = again, None, fault.detail
        condition.rebuilds += rebuilt and condition.ever_loaded
        if proven:
            self._mark_ready()
        else:
            if condition.phase is Phase.REPAIRING:
                condition.begin_trial()
            condition.phase, condition.ever_loaded = Phase.READY, True

    def _note(self, fault: Fault) -> None:
        self._condition.trouble = fault.detail
        if self.healer.backend == 0 and not self._lineup.swapping:
            self._lineup.preferred_trouble = fault.detail

    def _mark_ready(self) -> None:
        self._condition.phase, self._condition.ever_loaded = Phase.READY, True
        if self.healer.down and self.healer.doubted:
            self._condition.begin_trial()
        else:
            self._condition.end_trial()
        if backend := self.healer.backend:
            log.warning("%s model: %s", self._kind, fallback_detail(self._lineup, backend))
        else:
            runtime = self.worker.abilities.runtime if self.worker else None
            on = f" on {runtime.name}" if runtime else ""
            log.info("%s model: %s is ready%s", self._kind, name_of(self.spec), on)

    async def _apply(self, step: Attempt, job_waits: Callable[[], bool]) -> bool:
        """Say whether the worker has passed its checks, or is left for a job to prove."""
        if self.worker and step.remedy in (Remedy.RETRY, Remedy.CLONE, Remedy.RELOAD):
            if step.remedy is Remedy.RETRY:
                tried = self._lineup.wanted
                if await self._try_new_config():
                    return True
                await self._reconfigured.wait(step.delay_s)
                if self._lineup.wanted != tried and await self._try_new_config():
                    return True
                if job_waits():
                    return False
            else:
                await self.worker.call(Reclone() if step.remedy is Remedy.CLONE else Reload())
            await self.worker.call(Verify())
            return True
        await self._replace_worker(None)
        if step.remedy is Remedy.NEXT_BACKEND:
            await self._upgrades.end()
            if step.delay_s:
                await self._reconfigured.wait(step.delay_s)
            if self.healer.down and await self._try_new_config():
                return True
        probe = not (self.spec.url and self.healer.down and job_waits())
        await self._start_worker(probe)
        return probe

    async def _first_load(self) -> None:
        if self._condition.phase is Phase.RESTING:
            self._condition.phase, self._condition.progress = Phase.WAKING, "starting"
        began = _now()
        try:
            await self._start_worker()
        except Fault as fault:
            await self.repair(fault)
        else:
            self.load_s = _now() - began
            self._mark_ready()

    async def _start_worker(self, probe: bool = True) -> None:
        healer, lineup = self.healer, self._lineup
        load = lineup.request(lineup.specs, healer.backend, healer.patient)
        load = replace(as_healed(load, healer, healer.backend), probe=probe)
        await self._replace_worker(await lineup.load(load, self._condition.show_progress))

    async def _try_new_config(self) -> bool:
        """If none of the new list works, the old list stays."""
        if successor := await self._lineup.load_any_wanted(self._condition.show_progress):
            self.healer = Healer(self._lineup.specs, self._lineup.specs.index(successor.spec))
            await self._replace_worker(successor.worker)
            await self._upgrades.end()
        return successor is not None

    async def _replace_worker(self, worker: Worker | None) -> None:
        old, self.worker = self.worker, worker
        if worker:
            self.healer.loaded(worker.abilities)
            self._pace.reset()
        if old:
            await old.stop()

    def _adopt_wanted(self, spec: ModelSpec) -> None:
        specs = self._lineup.specs = self._lineup.wanted
        self.healer = Healer(specs, specs.index(spec))

    async def _upgrade(self, worker: Worker) -> bool:
        """Move towards the best backend that is wanted. Say whether the worker has changed."""
        if offer := self._offer:
            self._offer, self._lineup.wanted = None, offer.specs
            self._adopt_wanted(offer.specs[0])
            offer.taken.set()
            await self._replace_worker(offer.worker)
            self._mark_ready()
            return True
        if self._lineup.swapping and self.spec in self._lineup.wanted:
            old = self.healer
            self._adopt_wanted(self.spec)
            self.healer.inherit(old)
            self.healer.loaded(worker.abilities)
        if successor := await self._upgrades.other_backend(self.healer):
            if self._lineup.swapping:
                self._adopt_wanted(successor.spec)
            else:
                self.healer.returned_to(self._lineup.specs.index(successor.spec))
        else:
            load, demoted = Load(self._kind, self.spec), self.healer.demoted(self.healer.backend)
            wanted = self._lineup.wanted
            successor = await self._upgrades.tuned_form(load, worker.abilities.runtime, demoted)
            if successor is None:
                # Either may have happened while a search was being ended.
                return worker.death is not None or self._lineup.wanted != wanted
        await self._replace_worker(successor.worker)
        self._mark_ready()
        return True
