"""Keeps one healthy worker for a model: applies the healer's remedies, and swaps in successors."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from daemon.api.status import Kind, ModelState, ModelStatus
from daemon.healing.healer import Attempt, Healer, Remedy
from daemon.healing.incidents import Case, Incidents
from daemon.healing.successors import Search, Successor
from daemon.healing.tuner import Tuner
from daemon.system.tasks import Wakeup
from daemon.workers.protocol import Launcher, Listener, Load, Reclone, Reload, Verify, Worker
from stages.backend import ModelSpec
from stages.faults import Fault
from stages.runtime.backoff import Backoff

log = logging.getLogger(__name__)

# The voice waits for text and speech, so a silent server must give way well within the buffer.
_STALL_WITH_FALLBACK_S = 20.0


def _now() -> float:
    return asyncio.get_running_loop().time()


def _name(spec: ModelSpec) -> str:
    return f"{spec.backend} ({spec.model})" if spec.model else spec.backend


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
        self._kind = kind
        self._specs = self._wanted = tuple(specs)
        self._launch = launch
        self._incidents = incidents
        self._wake = wake
        self._reconfigured = Wakeup()
        self._search = Search(wake)
        self._tuning = Search(wake)
        self._tuner = Tuner(launch, wake)
        self._rebuilds = 0
        self._ever_loaded = False
        self._ready = False
        self._progress = "starting"
        self._trouble = ""
        self._preferred_trouble = ""

    @property
    def spec(self) -> ModelSpec:
        return self._specs[self.healer.backend]

    @property
    def ready(self) -> bool:
        return self._ready and self.worker is not None and not self.worker.death

    @property
    def _down(self) -> bool:
        """The healer goes on saying so until a job succeeds, and for that it must be given one."""
        return self.healer.down and (self.healer.doubted or not self.ready)

    @property
    def standing(self) -> tuple[bool, bool, int]:
        """Lower is better."""
        return not self.ready, self._down, self.healer.backend

    def status(self) -> ModelStatus:
        state: ModelState
        if self.healer.down and self.healer.doubted:
            state, detail = "down", f"its replies cannot be used; still trying. {self._trouble}"
        elif self._ready and self.healer.backend:
            state, detail = "fallback", self._fallback_detail()
        elif self._ready:
            swapping = (
                f"the new config's model is not ready: {self._preferred_trouble or 'loading'}"
            )
            state, detail = "healthy", swapping if self._wanted != self._specs else ""
        elif self.healer.down:
            state, detail = "down", f"no backend works; still trying. {self._trouble}"
        elif self._ever_loaded:
            state, detail = "rebuilding", self._trouble
        else:
            state, detail = "loading", self._progress
        pid = self.worker.pid if self.worker else None
        runtime = self.worker.abilities.runtime if self.worker else None
        tuning = self._tuner.detail if self._tuning.goal else ""
        return ModelStatus(
            *(state, self.spec.backend, pid, self._rebuilds, self.spec.model, detail),
            runtime=runtime.name if runtime else "",
            tuning=tuning or (runtime.detail if runtime and not runtime.tuned else ""),
        )

    def _fallback_detail(self) -> str:
        return (
            f"the {_name(self.spec)} fallback is in use instead of {self._specs[0].backend}: "
            f"{self._preferred_trouble or 'that is still loading'}"
        )

    def reconfigure(self, specs: Sequence[ModelSpec]) -> None:
        if tuple(specs) != self._wanted:
            self._wanted = tuple(specs)
            self._preferred_trouble = ""
            self._reconfigured.ring()
            self._wake()

    async def close(self) -> None:
        await self._search.end()
        await self._tuning.end()
        await self._stop_worker()

    async def tend(self) -> Worker:
        """Return a worker that is fit for a job, however long that takes."""
        while True:
            if self.worker is None:
                await self._first_load()
            elif self.worker.death:
                await self.repair(self.worker.death)
            elif not (await self._follow_config() or await self._follow_tuning()):
                return self.worker

    async def _first_load(self) -> None:
        try:
            await self._start_worker()
        except Fault as fault:
            await self.repair(fault)
        else:
            self._mark_ready()

    async def repair(
        self, fault: Fault, first: Attempt | None = None, failed_input: str = ""
    ) -> None:
        """Heal a fault that belongs to no one job, as an incident of its own."""
        case = self._incidents.open(self._kind, self.spec.backend, fault, failed_input)
        await self.heal(fault, case, first)
        # No job failed, so the checks just passed are all the proof that is due.
        self.healer.cured()
        case.close()

    async def heal(self, fault: Fault, case: Case, step: Attempt | None = None) -> None:
        """Climb the ladder until a worker passes its checks."""
        self._ready = False
        self._wake()
        rebuilt = False
        while True:
            self._note(fault)
            alive = self.worker.abilities if self.worker and not self.worker.death else None
            step = step or self.healer.choose(fault, alive, _now())
            case.trying(step.remedy)
            rebuilt |= step.remedy is not Remedy.RETRY
            try:
                await self._apply(step)
                break
            except Fault as again:
                if again.detail != fault.detail:
                    log.warning("%s model (%s): %s", self._kind, self.spec.backend, again)
                fault, step = again, None
        self._rebuilds += rebuilt and self._ever_loaded
        self._mark_ready()

    def _note(self, fault: Fault) -> None:
        self._trouble = fault.detail
        if self.healer.backend == 0 and self._wanted == self._specs:
            self._preferred_trouble = fault.detail

    def _mark_ready(self) -> None:
        self._ready = self._ever_loaded = True
        if self.healer.backend:
            log.warning("%s model: %s", self._kind, self._fallback_detail())
        else:
            runtime = self.worker.abilities.runtime if self.worker else None
            on = f" on {runtime.name}" if runtime else ""
            log.info("%s model: %s is ready%s", self._kind, _name(self.spec), on)

    async def _apply(self, step: Attempt) -> None:
        in_place = step.remedy in (Remedy.RETRY, Remedy.CLONE, Remedy.RELOAD)
        if self.worker and in_place:
            if step.remedy is Remedy.RETRY:
                tried = self._wanted
                if await self._try_new_config():
                    return
                await self._reconfigured.wait(step.delay_s)
                if self._wanted != tried and await self._try_new_config():
                    return
            else:
                await self.worker.call(Reclone() if step.remedy is Remedy.CLONE else Reload())
            await self.worker.call(Verify())
            return
        await self._stop_worker()
        if step.remedy is Remedy.NEXT_BACKEND:
            await self._search.end()
            await self._tuning.end()
            if step.delay_s:
                await self._reconfigured.wait(step.delay_s)
            if self.healer.down and await self._try_new_config():
                return
        await self._start_worker()

    async def _try_new_config(self) -> bool:
        """With the old backend away, any new one will do. If none works, the old list stays."""
        wanted = self._wanted
        for backend in range(len(wanted) if wanted != self._specs else 0):
            try:
                worker = await self._load(wanted, backend, self._show_progress)
            except Fault as fault:
                self._note_preferred(wanted, backend, fault)
            else:
                self._adopt(wanted, backend)
                await self._install(worker)
                await self._search.end()
                return True
        return False

    def _show_progress(self, message: str) -> None:
        self._progress = message

    async def _start_worker(self) -> None:
        await self._install(await self._load(self._specs, self.healer.backend, self._show_progress))

    async def _install(self, worker: Worker) -> None:
        old, self.worker = self.worker, worker
        self.healer.loaded(worker.abilities)
        if old:
            await old.stop()

    async def _load(
        self, specs: tuple[ModelSpec, ...], backend: int, progress: Callable[[str], None]
    ) -> Worker:
        spec = specs[backend]
        if spec.url and not spec.stall_s and self._kind != "image" and backend < len(specs) - 1:
            spec = spec.model_copy(update={"stall_s": _STALL_WITH_FALLBACK_S})
        healer = self.healer if specs == self._specs else Healer(specs)
        load = Load(self._kind, spec, healer.safe_precision(backend), healer.demoted(backend))
        return await self._launch(load, Listener(progress, self._wake))

    def _note_preferred(self, specs: tuple[ModelSpec, ...], backend: int, fault: Fault) -> None:
        if backend == 0 and fault.detail != self._preferred_trouble:
            self._preferred_trouble = fault.detail
            log.warning("%s model (%s): %s", self._kind, specs[0].backend, fault)

    async def _stop_worker(self) -> None:
        worker, self.worker = self.worker, None
        if worker:
            await worker.stop()

    def _adopt(self, specs: tuple[ModelSpec, ...], backend: int) -> None:
        self._specs = specs
        self.healer = Healer(specs, backend)

    async def _follow_tuning(self) -> bool:
        """Move towards the tuned form of the present backend. Say whether anything was awaited."""
        assert self.worker
        runtime = self.worker.abilities.runtime
        demoted = self.healer.demoted(self.healer.backend)
        wanted = runtime and not runtime.tuned and (runtime.untried or demoted)
        goal = (self.spec, demoted) if wanted else None
        if self._tuning.goal not in (None, goal):
            await self._tuning.end()
            return True
        if successor := self._tuning.take():
            await self._install(successor.worker)
            self._mark_ready()
            return True
        if goal and self._tuning.goal is None:
            find = self._tuner.restore if demoted else self._tuner.convert
            self._tuning.start(goal, find(Load(self._kind, self.spec)))
        return False

    async def _follow_config(self) -> bool:
        """Move towards the best backend that is wanted. Say whether anything had to be awaited."""
        assert self.worker
        if self._search.goal not in (None, self._wanted):
            await self._search.end()
            return True
        if successor := self._search.take():
            await self._promote(successor)
            return True
        if self._wanted != self._specs and self.spec in self._wanted:
            old = self.healer
            self._adopt(self._wanted, self._wanted.index(self.spec))
            self.healer.inherit(old)
            self.healer.loaded(self.worker.abilities)
        if self._search.goal is None and (self._wanted != self._specs or self.healer.backend):
            self._search.start(self._wanted, self._find_successor())
        return False

    async def _promote(self, successor: Successor) -> None:
        backend = self._wanted.index(successor.spec)
        if self._wanted != self._specs:
            self._adopt(self._wanted, backend)
        else:
            self.healer.returned_to(backend)
        await self._install(successor.worker)
        self._mark_ready()

    async def _find_successor(self) -> Successor:
        """Load better backends beside the working one, until one of them passes its checks."""
        wanted = self._wanted
        swapping = wanted != self._specs
        # A mistyped first choice must not trade a working one for its fallback.
        candidates = range(min(self.healer.backend + swapping, len(wanted)))
        swap_backoff = Backoff(5, 300)
        if self._preferred_trouble and not swapping:
            await asyncio.sleep(self.healer.return_delay_s(_now()))
        while True:
            retry_after_s = 0.0
            for backend in candidates:
                try:
                    worker = await self._load(wanted, backend, lambda message: None)
                    return Successor(worker, wanted[backend])
                except Fault as fault:
                    retry_after_s = max(retry_after_s, fault.retry_after_s)
                    self._note_preferred(wanted, backend, fault)
            delay_s = swap_backoff.next_s() if swapping else self.healer.return_delay_s(_now())
            await asyncio.sleep(max(delay_s, retry_after_s))
