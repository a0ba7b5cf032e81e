"""Simulated time, and workers whose faults are scripted."""

import asyncio
import functools
import itertools
import selectors
from dataclasses import dataclass

from daemon.healing.incidents import Incidents
from daemon.healing.model import Model
from daemon.metrics import Metrics
from daemon.workers.protocol import Abilities, Done, Reclone, Reload, Run
from stages.backend import ModelSpec
from stages.faults import Cause, Fault


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits for another: nothing will ever happen"
        self.now += timeout
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Clock()
        super().__init__(self._clock)
        self._clock_resolution = 1e-6

    def time(self):
        return self._clock.now


def simulated(test):
    """Run an async test on a loop that jumps ahead instead of waiting."""

    @functools.wraps(test)
    def run(**arguments):
        with asyncio.Runner(loop_factory=_Loop) as runner:
            runner.run(test(**arguments))

    return run


def now():
    return asyncio.get_running_loop().time()


@dataclass(frozen=True)
class Job:
    text: str = ""
    seed: int = 0


CLONE, WEIGHTS, PROCESS = range(1, 4)
"""How deep damage sits: the least remedy that cures it."""


class FakeWorker:
    pids = itertools.count(100)

    def __init__(self, backend, load, listener):
        self.pid = next(self.pids)
        self.abilities = backend.abilities
        self.death = None
        self.backend, self.load, self.listener = backend, load, listener
        self.depth, self.fault = 0, None

    def damage(self, depth, fault=None):
        if depth > self.depth:
            self.depth, self.fault = depth, fault or Fault("canary_drift", "scripted")

    def die(self):
        self.death = Fault("worker_killed", "scripted", Cause.PROCESS)
        self.listener.died()

    async def call(self, request):
        backend = self.backend
        backend.calls += 1
        await asyncio.sleep({Run: backend.job_s, Reload: 3}.get(type(request), 0.2))
        if self.death:
            raise self.death
        if backend.outage:
            raise backend.outage
        if self.depth <= {Reclone: CLONE, Reload: WEIGHTS}.get(type(request), 0):
            self.depth = 0
        if self.depth and not isinstance(request, Reclone | Reload):
            raise self.fault
        return Done(backend.work(self, request.job) if isinstance(request, Run) else None)

    async def stop(self):
        self.death = self.death or Fault("stopped", "scripted", Cause.PROCESS)
        if self in self.backend.alive:
            self.backend.alive.remove(self)


class FakeBackend:
    def __init__(self, name, work=None, job_s=1.0, local=True):
        self.spec = ModelSpec(backend=name)
        self.abilities = Abilities(clones=local, has_canary=local)
        self.work = work or (lambda worker, job: (name, job.text))
        self.job_s = job_s
        self.outage = None
        self.alive, self.launches, self.calls = [], [], 0

    @property
    def worker(self):
        return self.alive[-1]

    async def launch(self, load, listener):
        self.launches.append(now())
        await asyncio.sleep(8 if self.abilities.clones and not self.outage else 0.5)
        if self.outage:
            raise self.outage
        self.alive.append(FakeWorker(self, load, listener))
        return self.worker


def fake_model(*backends, kind="text", incidents=None, spare=()):
    """`spare` backends can be launched, but are not in the list until a reload names them."""
    by_name = {backend.spec.backend: backend for backend in (*backends, *spare)}
    incidents = incidents or Incidents(Metrics(), lambda incident: None)

    def launch(load, listener):
        return by_name[load.spec.backend].launch(load, listener)

    return Model(kind, [backend.spec for backend in backends], launch, incidents), incidents
