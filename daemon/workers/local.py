"""Launches one model's workers on this machine, from a fork server where that saves time."""

import logging
import sys

from daemon.workers.forks import ForkServer
from daemon.workers.imports import Preload
from daemon.workers.kinds import threads_for
from daemon.workers.process import ProcessWorker, launch_process, launch_with, spawn_fault
from daemon.workers.protocol import Listener, Load, Worker
from daemon.workers.spawning import connect
from stages.faults import Cause, Fault

log = logging.getLogger(__name__)

_NOT_FROM_FORKING = (
    *("worker_killed", "frozen", "memory_limit"),
    *("model_missing", "damaged_file", "senseless", "spawn_failed"),
)


def _preload_for(load: Load) -> Preload:
    spec = load.spec
    needs = spec.model_dump_json(exclude={"stall_s", "memory_limit_mb"})
    threads = threads_for(load.kind, spec)
    return Preload((load.kind, needs, threads, load.safe_precision, load.reference))


def _runtime(worker: Worker) -> str:
    return worker.abilities.runtime.name if worker.abilities.runtime else ""


class LocalLauncher:
    """A `Launcher` that keeps a fork server for the backend that was loaded last.

    A worker that starts the slow way tells what it imported. From the daemon's next start on, that
    list is known beforehand, so even the first worker shares its libraries with the server.
    """

    def __init__(self) -> None:
        self._server: ForkServer | None = None
        self._preload: Preload | None = None
        self._unforkable: set[str] = set()
        self._workers: list[ProcessWorker] = []
        self._forking = False

    async def __call__(self, load: Load, listener: Listener) -> Worker:
        if load.in_background or sys.platform != "linux":
            return await launch_process(load, listener)
        self._workers = [each for each in self._workers if each.running]
        # Nobody waits for a successor, and it may need other libraries than the server has.
        if self._workers or self._forking:
            worker = await self._spawn(load, listener)
        else:
            self._forking = True
            try:
                worker = await self._fork_or_spawn(load, listener)
            finally:
                self._forking = False
        self._workers.append(worker)
        return worker

    async def close(self) -> None:
        server, self._server = self._server, None
        if server:
            await server.close()

    async def _fork_or_spawn(self, load: Load, listener: Listener) -> ProcessWorker:
        preload = _preload_for(load)
        try:
            worker = await self._fork(load, listener, preload)
        except Fault as fault:
            if not _may_come_from_forking(fault, load):
                raise
            await self.close()
            worker = await launch_process(load, listener)
            self._give_up(load, preload, f"a forked one failed to load ({fault})")
        return worker or await self._spawn(load, listener)

    async def _fork(self, load: Load, listener: Listener, preload: Preload) -> ProcessWorker | None:
        """`None` if there is no server to be had."""
        if not self._serves(preload):
            if not preload.modules or preload.file.name in self._unforkable:
                return None
            await self._replace_server(load, preload)
        server, listed = self._server, self._preload
        assert server and listed
        listener.progress("importing libraries")
        try:
            child = await connect(server.fork) if await server.ready() else None
        except OSError as error:
            log.warning("%s model: this worker starts the slow way: %s", load.kind, error)
            child = None
        if child is None:
            if server.unfit:
                self._give_up(load, preload, "an import starts a thread or opens the GPU")
            await self.close()
            return None
        worker = await launch_with(child, load, listener)
        if _runtime(worker) != listed.runtime:
            listed.forget()
        return worker

    async def _spawn(self, load: Load, listener: Listener) -> ProcessWorker:
        worker = await launch_process(load, listener)
        preload = _preload_for(load)
        current = self._preload if self._serves(preload) else None
        wanted = preload.file.name not in self._unforkable
        if wanted and not (current and current.runtime == _runtime(worker)):
            preload.keep(worker.imports, _runtime(worker))
            try:
                await self._replace_server(load, preload)
            except BaseException:
                await worker.stop()
                raise
        return worker

    def _serves(self, preload: Preload) -> bool:
        return bool(self._server and self._preload and self._preload.file == preload.file)

    async def _replace_server(self, load: Load, preload: Preload) -> None:
        old = self._server
        try:
            self._server, self._preload = ForkServer(load, preload.modules), preload
        except OSError as error:
            raise spawn_fault(error) from error
        if old:
            await old.close()

    def _give_up(self, load: Load, preload: Preload, why: str) -> None:
        log.warning("%s model: its workers start the slow way, because %s", load.kind, why)
        self._unforkable.add(preload.file.name)
        preload.forget()


def _may_come_from_forking(fault: Fault, load: Load) -> bool:
    """A second try must not delay the fallback for a missing model or a silent server."""
    from_server = load.spec.url and fault.cause is not Cause.PROCESS
    return not (from_server or fault.name in _NOT_FROM_FORKING)
