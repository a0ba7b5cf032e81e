"""Simulated time, and workers whose faults are scripted."""

import asyncio
import functools
import itertools
import selectors
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from daemon.healing.incidents import Incidents
from daemon.models.model import Model
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from daemon.workers.protocol import Abilities, Done, Reclone, Reload, Run, RunBatch
from stages.backend import ModelSpec, Runtime
from stages.faults import Cause, Fault

# A fault that is raised again and again must drop its traceback, which would grow each time.
UNREACHABLE = Fault("unreachable", "the server is away", Cause.UNAVAILABLE)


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
    slot: str = ""


CLONE, WEIGHTS, PROCESS = range(1, 4)
"""How deep damage sits: the least remedy that cures it."""


class FakeWorker:
    pids = itertools.count(100)

    def __init__(self, backend, load, listener):
        self.pid = next(self.pids)
        self.abilities = replace(backend.abilities, runtime=backend.runtime(load))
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
        seconds = {Run: backend.job_s, RunBatch: backend.job_s, Reload: 3}
        await asyncio.sleep(seconds.get(type(request), 0.2))
        if self.death:
            raise self.death
        if backend.outage:
            raise backend.outage.with_traceback(None)
        if self.depth <= {Reclone: CLONE, Reload: WEIGHTS}.get(type(request), 0):
            self.depth = 0
        if self.depth and not isinstance(request, Reclone | Reload):
            raise self.fault
        if isinstance(request, RunBatch):
            backend.batches.append([job.text for job in request.jobs])
            return Done([self._work_in_batch(job) for job in request.jobs])
        return Done(backend.work(self, request.job) if isinstance(request, Run) else None)

    def _work_in_batch(self, job):
        try:
            return self.backend.work(self, job)
        except Fault as fault:
            if self.death:
                raise
            return fault

    async def stop(self):
        self.death = self.death or Fault("stopped", "scripted", Cause.PROCESS)
        if self in self.backend.alive:
            self.backend.alive.remove(self)


class FakeBackend:
    def __init__(self, name, work=None, job_s=1.0, local=True, batch_size=1):
        self.spec = ModelSpec(backend=name)
        self.abilities = Abilities(clones=local, has_canary=local, batch_size=batch_size)
        self.work = work or (lambda worker, job: (name, job.text))
        self.job_s = job_s
        self.outage = None
        self.alive, self.launches, self.batches, self.calls = [], [], [], 0

    def runtime(self, load):
        return None

    @property
    def worker(self):
        return self.alive[-1]

    async def launch(self, load, listener):
        self.launches.append(now())
        await asyncio.sleep(8 if self.abilities.clones and not self.outage else 0.5)
        if self.outage:
            raise self.outage.with_traceback(None)
        self.alive.append(FakeWorker(self, load, listener))
        return self.worker


class TunableBackend(FakeBackend):
    """Its conversion takes five minutes and ends as `outcome` says: a verdict or a fault."""

    def __init__(self, name, work=None, outcome=True):
        super().__init__(name, work or (lambda worker, job: worker.abilities.runtime.name))
        self.outcome, self.verdict, self.conversions = outcome, None, 0
        self.tuned_fails = None

    def runtime(self, load):
        if load.reference or load.safe_precision or load.spec.tuning == "off":
            return Runtime("plain")
        if self.verdict:
            return Runtime("tuned", tuned=True)
        return Runtime("plain", untried=self.verdict is None, detail="" if self.outcome else "poor")

    async def launch(self, load, listener):
        if load.tune and self.verdict is None:
            self.conversions += 1
            listener.progress("converting")
            await asyncio.sleep(300)
            if isinstance(self.outcome, Fault):
                raise self.outcome
            self.verdict = self.outcome
        if self.tuned_fails and not load.tune and self.runtime(load).tuned:
            raise self.tuned_fails
        return await super().launch(load, listener)


def fake_model(*backends, kind="text", incidents=None, spare=(), replicas=1):
    """`spare` backends can be launched, but are not in the list until a reload names them."""
    by_name = {backend.spec.backend: backend for backend in (*backends, *spare)}
    incidents = incidents or Incidents(Metrics(), lambda incident: None)

    def launch(load, listener):
        return by_name[load.spec.backend].launch(load, listener)

    specs = [backend.spec for backend in backends]
    return Model(kind, specs, launch, incidents, replicas), incidents


@asynccontextmanager
async def running(*backends, **options):
    model, incidents = fake_model(*backends, **options)
    async with crew() as tasks:
        tasks.start("model", model.run())
        await asyncio.sleep(10)
        yield model, incidents
    assert not any(backend.alive for backend in (*backends, *options.get("spare", ())))


def remedies(incidents):
    return [list(incident.remedies) for incident in incidents.all()]


def failing(fault, when):
    def work(worker, job):
        if when(worker, job):
            if fault.cause is Cause.PROCESS:
                worker.die()
            raise fault
        return "ok"

    return work
