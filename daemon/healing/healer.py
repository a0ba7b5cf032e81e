"""Chooses the remedy for a broken model. It does no I/O and reads no clock."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from daemon.workers.protocol import Abilities
from stages.backend import Context, ModelSpec, Runtime
from stages.faults import Cause, Fault
from stages.runtime.backoff import Backoff


class Remedy(StrEnum):
    RETRY = "retry"
    CLONE = "clone"
    RELOAD = "reload"
    RESTART = "restart"
    REFERENCE = "reference"
    NEXT_BACKEND = "next_backend"
    SET_ASIDE = "set_aside"
    REMOVED = "removed"


TOO_SLOW = "too_slow"
NOT_THE_MODEL = (Cause.INPUT, Cause.FILTERED)

_LADDER = tuple(each for each in Remedy if each not in (Remedy.SET_ASIDE, Remedy.REMOVED))
# A fault that comes a third time within this many jobs was not cured by its last remedy.
_RELAPSE_JOBS = 12
# With another backend at hand, a server is not waited for longer than this.
_PATIENCE_S = 5.0
_RETRIES = 3
_RETRIES_WITHOUT_FALLBACK = 10
# Only a lasting return is forgiven, or a flapping backend would be tried every few seconds.
_LASTING_JOBS = 50
_SLOWNESS = ("stall", TOO_SLOW)


@dataclass(frozen=True)
class Attempt:
    remedy: Remedy
    delay_s: float = 0.0
    brief: bool = False
    """Only a request has failed, and so far nothing says that the model is out."""


@dataclass(frozen=True)
class _Cure:
    fault: str
    remedy: Remedy
    at_job: int


class Healer:
    """One model's place on the ladder, which it leaves only when real work succeeds."""

    def __init__(self, specs: Sequence[ModelSpec], backend: int = 0) -> None:
        self.backend = backend
        self.down = False
        """Every backend has been tried since the model last worked."""
        self.doubted = False
        """A backend passed its checks yet failed job after job, so only a job can clear it."""
        self._backends = len(specs)
        self._safe: set[int] = set()
        self._demoted: set[int] = set()
        self._runtimes: dict[int, Runtime | None] = {
            index: None
            for index, spec in enumerate(specs)
            if spec.url or not Context().allows_tuning(spec)
        }
        """What runs each backend. For one that is not here, it may be the tuned form."""
        self._not_before = [0.0] * len(specs)
        self._tried: Remedy | None = None
        self._fault = ""
        self._numeric = False
        self._given_up = 0
        self._jobs = 0
        self._switched_at_job = 0
        self._cures: deque[_Cure] = deque(maxlen=8)
        self._down_backoff = Backoff(1, 30)
        self._return_backoffs = [Backoff(5, 900) for _ in specs]
        self._benched_until = [0.0] * len(specs)
        self._has_loaded = False
        self._retries = 0
        self._set_aside_in_a_row = 0
        self._slow: set[int] = set()
        """Those left for slowness. If the ladder comes round to one again, it is put up with."""
        # Uneven waits cannot fall in step with a server that comes and goes.
        self._chance = random.Random(0)

    @property
    def has_alternative(self) -> bool:
        return self._backends > 1 and not self.down

    @property
    def wants_speed(self) -> bool:
        """Whether the present backend should give way if it is slow."""
        return self.backend < self._backends - 1 and not (self.down or self.backend in self._slow)

    @property
    def patient(self) -> bool:
        """Whether to wait out a silent server. Ever rarer, since the others wait meanwhile."""
        return self.backend in self._slow and (self._given_up // self._backends).bit_count() == 1

    def better_backends(self) -> list[int]:
        slow = self.backend in self._slow and not self.down
        others = range(self._backends if slow else self.backend)
        return [each for each in others if each != self.backend]

    def welcome_at(self, backend: int) -> float:
        """When a backend that was left may take over from a working one again."""
        return max(self._benched_until[backend], self._not_before[backend])

    def safe_precision(self, backend: int) -> bool:
        return backend in self._safe

    def demoted(self, backend: int) -> bool:
        """Whether its tuned model has failed, so that the plain one is to be loaded."""
        return backend in self._demoted

    def loaded(self, worker: Abilities) -> None:
        """The present backend has a new worker."""
        self._has_loaded = True
        self._runtimes[self.backend] = worker.runtime
        if worker.runtime and worker.runtime.tuned:
            self._demoted.discard(self.backend)
            self._safe.discard(self.backend)

    def inherit(self, old: "Healer") -> None:
        """The present backend was that of `old`, in another list."""
        if old.safe_precision(old.backend):
            self._safe.add(self.backend)
        if old.demoted(old.backend):
            self._demoted.add(self.backend)

    def choose(self, fault: Fault, worker: Abilities | None, now: float) -> Attempt:
        """`worker` is `None` if there is no live one."""
        self._numeric |= fault.cause is Cause.NUMERIC
        self._not_before[self.backend] = now + fault.retry_after_s
        if fault.cause is Cause.UNAVAILABLE:
            self.doubted = False
        if fault.name in _SLOWNESS and self.backend < self._backends - 1:
            self._slow.add(self.backend)
        if worker and self._may_retry(fault):
            return self._retry(fault)
        if self._tried in (None, Remedy.RETRY):
            self._fault = fault.name
            self._tried = self._failed_cure(fault.name)
        above = _LADDER[_LADDER.index(self._tried) + 1 :] if self._tried else _LADDER
        remedy = next(
            (each for each in above if self._may_help(each, fault, worker)), Remedy.NEXT_BACKEND
        )
        if remedy is Remedy.NEXT_BACKEND:
            return self.leave_backend(now)
        self._tried = remedy
        if remedy is Remedy.RESTART:
            self._prepare_restart()
        if remedy is Remedy.REFERENCE:
            self._demoted.add(self.backend)
        return Attempt(remedy)

    def _may_retry(self, fault: Fault) -> bool:
        if fault.cause is not Cause.UNAVAILABLE or self._tried not in (None, Remedy.RETRY):
            return False
        alone = self._backends == 1
        if fault.name in _SLOWNESS:
            return alone and not self._retries
        most = _RETRIES_WITHOUT_FALLBACK if alone and not self.down else _RETRIES
        return self._retries < most and (alone or fault.retry_after_s <= _PATIENCE_S)

    def _retry(self, fault: Fault) -> Attempt:
        pause_s = min(0.25 * 2**self._retries, 2.0) * self._chance.uniform(0.8, 1.1)
        self._tried = Remedy.RETRY
        self._retries += 1
        brief = fault.retry_after_s <= _PATIENCE_S and fault.name not in _SLOWNESS
        return Attempt(Remedy.RETRY, max(pause_s, fault.retry_after_s), brief and not self.down)

    def _prepare_restart(self) -> None:
        runtime = self._runtimes.get(self.backend)
        if self._numeric:
            self._safe.add(self.backend)
            if runtime and runtime.tuned:
                self._demoted.add(self.backend)
        if runtime and runtime.untried:
            # It may have been converted since.
            del self._runtimes[self.backend]

    def _may_be_tuned(self) -> bool:
        if self.backend not in self._runtimes:
            # A worker that fails as it loads never gets to say.
            return not self.safe_precision(self.backend)
        runtime = self._runtimes[self.backend]
        return bool(runtime and runtime.tuned)

    def _may_help(self, remedy: Remedy, fault: Fault, worker: Abilities | None) -> bool:
        if fault.cause is Cause.UNAVAILABLE:
            # A reload can fail for what the old model left behind, such as device memory.
            return remedy is Remedy.RESTART and self._tried is Remedy.RELOAD
        if remedy is Remedy.REFERENCE:
            return self._may_be_tuned() and not self.demoted(self.backend)
        if worker is None or fault.cause is Cause.PROCESS:
            return remedy is Remedy.RESTART
        return remedy is not Remedy.RETRY and (remedy is not Remedy.CLONE or worker.clones)

    def _failed_cure(self, fault: str) -> Remedy | None:
        recent = [
            cure.remedy
            for cure in self._cures
            if cure.fault == fault and self._jobs - cure.at_job < _RELAPSE_JOBS
        ]
        return recent[-1] if len(recent) >= 2 else None

    def leave_backend(self, now: float) -> Attempt:
        if self._has_loaded and not self.down:
            # It passed its checks and failed its work, so its checks alone must not bring it back.
            self._benched_until[self.backend] = now + self._return_backoffs[self.backend].next_s()
        self._given_up += 1
        self._switch((self.backend + 1) % self._backends)
        self.down = self._given_up >= self._backends
        lap_done = self._given_up % self._backends == 0
        delay_s = self._down_backoff.next_s() * self._chance.uniform(0.8, 1.1) if lap_done else 0.0
        return Attempt(Remedy.NEXT_BACKEND, max(delay_s, self._not_before[self.backend] - now))

    def reject_backend(self, now: float) -> Attempt:
        self.doubted = True
        return self.leave_backend(now)

    def job_set_aside(self, fault: Fault, worker: Abilities, now: float) -> Attempt | None:
        """Jobs that fail one after another accuse the backend, even if it passes its checks."""
        self._set_aside_in_a_row += fault.cause not in NOT_THE_MODEL
        vouched_for = worker.has_canary and fault.cause is Cause.OUTPUT
        if fault.cause in NOT_THE_MODEL or self._set_aside_in_a_row < (5 if vouched_for else 2):
            self.blame_job()
            return None
        self._set_aside_in_a_row = 0
        return self.reject_backend(now)

    def _switch(self, backend: int) -> None:
        self.backend = backend
        self._switched_at_job = self._jobs
        self._has_loaded = False
        self._retries = 0
        self._tried = None
        self._numeric = False
        self._cures.clear()

    def returned_to(self, backend: int) -> None:
        self._switch(backend)
        self._slow.discard(backend)

    def kept_up(self) -> None:
        """The present backend is as fast as the voice."""
        self._slow.discard(self.backend)

    def blame_job(self) -> None:
        """The trouble lay with a job that has been set aside, so it counts for nothing."""
        self._tried = None
        self._retries = 0

    def forget_cures(self) -> None:
        """The trouble lay with the size of the work, which is now smaller."""
        self._cures.clear()

    def cured(self) -> None:
        """The last remedy has done its work, as far as anyone can tell yet."""
        # A server that answers when it is asked again needs nothing stronger, however often.
        if self._tried and self._tried is not Remedy.RETRY:
            self._cures.append(_Cure(self._fault, self._tried, self._jobs))
        self._retries = 0
        self._tried = None
        self._numeric = False

    def worked(self) -> None:
        """A real job has succeeded."""
        self.cured()
        self._jobs += 1
        self.down = self.doubted = False
        self._given_up = self._set_aside_in_a_row = 0
        self._down_backoff.reset()
        if self._jobs - self._switched_at_job > _LASTING_JOBS:
            self._return_backoffs[self.backend].reset()

    def return_delay_s(self, now: float) -> float:
        """How long until the preferred backend may be probed again."""
        return max(self.welcome_at(0) - now, 0.0)
