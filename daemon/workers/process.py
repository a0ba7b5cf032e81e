"""A worker in a process of its own, watched for exit, silence, freezing and growth."""

import asyncio
import signal
from contextlib import suppress
from functools import partial

import psutil

from daemon.system.tasks import cancel
from daemon.workers import wire
from daemon.workers.imports import Imports
from daemon.workers.limits import Limits
from daemon.workers.protocol import Abilities, Done, Listener, Load, Progress, Request
from daemon.workers.spawning import Child, connect, exit_status, kill, spawn_for
from daemon.workers.system import queued_s
from stages.faults import Cause, Fault

_WATCH_S = 0.5
_FROZEN_S = 1.5
_LONGEST_JOB_S = 3600.0


def _exit_fault(status: int) -> Fault:
    if status == -signal.SIGKILL:
        detail = "the worker got SIGKILL, from a person or from the out-of-memory killer"
        return Fault("worker_killed", detail, Cause.PROCESS)
    how = signal.strsignal(-status) if status < 0 else f"status {status}"
    return Fault("worker_exit", f"the worker ended: {how}", Cause.PROCESS)


def spawn_fault(error: OSError) -> Fault:
    return Fault("spawn_failed", f"no worker could start: {error}", Cause.PROCESS)


class ProcessWorker:
    abilities: Abilities

    def __init__(self, child: Child, limits: Limits, listener: Listener) -> None:
        self.pid = child.process.pid
        self.death: Fault | None = None
        self.imports = Imports(())
        self._child = child
        self._limits = limits
        self._listener = listener
        self._answer: asyncio.Future[Done | Fault] | None = None
        self._request: Request | None = None
        self._heard_at = 0.0
        self._longest_gap_s = 0.0
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._watch())]

    @property
    def running(self) -> bool:
        return self.death is None and not self._child.writer.is_closing()

    async def load(self, load: Load) -> None:
        abilities = (await self.call(load)).value
        assert isinstance(abilities, Abilities)
        self.abilities = abilities
        with suppress(psutil.Error):
            self._limits.loaded(psutil.Process(self.pid).memory_info().rss, abilities.job_bytes)

    async def call(self, request: Request) -> Done:
        if self.death:
            raise self.death
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Done | Fault] = loop.create_future()
        self._answer, self._request = answer, request
        began = loop.time()
        self._mark_heard()
        self._longest_gap_s = 0.0
        self._child.writer.write(wire.pack(request))
        silence_s = self._limits.silence_s(request)
        while not (await asyncio.wait([answer], timeout=_WATCH_S))[0]:
            if self._own_time_s() - self._heard_at > silence_s:
                self._limits.hung(silence_s)
                self._die(Fault("hang", f"no progress for {silence_s:.0f} s", Cause.PROCESS))
            elif loop.time() - began > _LONGEST_JOB_S and not isinstance(request, Load):
                self._die(Fault("hang", "one call has taken an hour", Cause.PROCESS))
        result = answer.result()
        if isinstance(result, Fault):
            raise result
        self._limits.finished(request, self._longest_gap_s)
        return result

    async def stop(self) -> None:
        kill(self._child.process)
        await cancel(*self._tasks)
        await self._child.end()

    def _die(self, fault: Fault) -> None:
        if self.death is None:
            self.death = fault
            kill(self._child.process)
            self._settle(fault)
            self._listener.died()

    def _settle(self, answer: Done | Fault) -> None:
        self._request = None
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def _own_time_s(self) -> float:
        """A clock that stops while the worker waits for a core, which no restart would cure."""
        return asyncio.get_running_loop().time() - queued_s(self.pid)

    def _mark_heard(self) -> None:
        now = self._own_time_s()
        self._longest_gap_s = max(self._longest_gap_s, now - self._heard_at)
        self._heard_at = now

    async def _listen(self) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                answer = await wire.receive(self._child.reader)
                self._mark_heard()
                if isinstance(answer, Imports):
                    self.imports = answer
                elif not isinstance(answer, Progress):
                    self._settle(answer)
                elif answer.message:
                    self._listener.progress(answer.message)
        self._die(_exit_fault(await exit_status(self._child.process)))

    async def _watch(self) -> None:
        frozen_s = 0.0
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            while self.death is None:
                await asyncio.sleep(_WATCH_S)
                frozen_s = frozen_s + _WATCH_S if process.status() == psutil.STATUS_STOPPED else 0
                if frozen_s >= _FROZEN_S:
                    self._die(Fault("frozen", "a signal has stopped the worker", Cause.PROCESS))
                limit = self._limits.memory_during(self._request)
                resident = process.memory_info().rss
                if limit and resident > limit:
                    detail = (
                        f"the worker grew to {resident >> 20} MB, past its limit of {limit >> 20};"
                        " raise `memory_limit_mb` if the model needs that much"
                    )
                    self._die(Fault("memory_limit", detail, Cause.PROCESS))


async def launch_process(load: Load, listener: Listener) -> ProcessWorker:
    """Start a new interpreter for the worker."""
    try:
        child = await connect(partial(spawn_for, load))
    except OSError as error:
        raise spawn_fault(error) from error
    return await launch_with(child, load, listener)


async def launch_with(child: Child, load: Load, listener: Listener) -> ProcessWorker:
    worker = ProcessWorker(child, Limits(load), listener)
    try:
        await worker.load(load)
    except BaseException:
        await worker.stop()
        raise
    return worker
