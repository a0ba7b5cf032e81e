"""A model's list of backends, the list that a reload wants instead, and loading from either."""

import asyncio
import logging
import random
from collections.abc import Callable, Sequence

from daemon.api.status import Kind
from daemon.healing.successors import Successor
from daemon.workers.protocol import Launcher, Listener, Load, Worker
from stages.backend import ModelSpec
from stages.faults import Fault
from stages.runtime.backoff import Backoff

log = logging.getLogger(__name__)

# The voice waits for text and speech, so a silent server must give way well within the buffer.
STALL_WITH_FALLBACK_S = 20.0
# A local model that fails late in its load takes CPU from the one on air.
_REST_PER_LOAD_S = 10
_LONGEST_REST_S = 300.0


class Lineup:
    def __init__(
        self, kind: Kind, specs: Sequence[ModelSpec], launch: Launcher, died: Callable[[], None]
    ) -> None:
        self.specs = self.wanted = tuple(specs)
        self.preferred_trouble = ""
        """For people: why the first wanted backend is not in use."""
        self._kind = kind
        self._launch = launch
        self._died = died
        self._chance = random.Random(0)

    @property
    def swapping(self) -> bool:
        return self.wanted != self.specs

    def request(self, specs: Sequence[ModelSpec], backend: int, patient: bool = False) -> Load:
        """A `patient` one lets a server keep silent as long as if it had no fallback."""
        spec = specs[backend]
        hurried = self._kind != "image" and backend < len(specs) - 1 and not patient
        if hurried and spec.url and not spec.stall_s:
            spec = spec.model_copy(update={"stall_s": STALL_WITH_FALLBACK_S})
        return Load(self._kind, spec)

    async def load(self, load: Load, progress: Callable[[str], None]) -> Worker:
        return await self._launch(load, Listener(progress, self._died))

    async def load_any_wanted(self, progress: Callable[[str], None]) -> Successor | None:
        """With the old backend away, any of a new list will do."""
        wanted = self.wanted
        for backend in range(len(wanted) if self.swapping else 0):
            try:
                worker = await self.load(self.request(wanted, backend), progress)
            except Fault as fault:
                self._note(wanted, backend, fault)
            else:
                self.specs = wanted
                return Successor(worker, wanted[backend])
        return None

    async def find(self, loads: dict[int, Load], not_before: Sequence[float]) -> Successor:
        """Load wanted backends beside the working one, until one of them passes its checks."""
        wanted, clock = self.wanted, asyncio.get_running_loop().time
        due = {backend: max(clock(), not_before[backend]) for backend in loads}
        backoffs = {backend: Backoff(5, 50) for backend in loads}
        while True:
            await asyncio.sleep(min(due.values()) - clock())
            backend = min(due, key=lambda each: (max(due[each], clock()), each))
            began = clock()
            try:
                return Successor(await self.load(loads[backend], lambda _: None), wanted[backend])
            except Fault as fault:
                self._note(wanted, backend, fault)
                # Uneven waits cannot fall in step with a server that comes and goes.
                wait_s = backoffs[backend].next_s() * self._chance.uniform(0.8, 1)
                rest_s = 0 if wanted[backend].url else _REST_PER_LOAD_S * (clock() - began)
                wait_s = max(wait_s, min(rest_s, _LONGEST_REST_S), fault.retry_after_s)
                due[backend] = clock() + wait_s

    def _note(self, specs: Sequence[ModelSpec], backend: int, fault: Fault) -> None:
        if backend == 0 and fault.detail != self.preferred_trouble:
            self.preferred_trouble = fault.detail
            log.warning("%s model (%s): %s", self._kind, specs[0].backend, fault)
