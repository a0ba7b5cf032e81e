"""The daemon's link to one actor: finds it a node, carries its messages, and notices its loss."""

import asyncio
import itertools
import logging
import os
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from daemon.api.status import Kind
from daemon.system.tasks import Wakeup, cancel
from daemon.workers import wire
from daemon.workers.cluster.messages import (
    Ask,
    Connect,
    Died,
    Heartbeat,
    Logged,
    News,
    Node,
    Nodes,
    Told,
)
from daemon.workers.cluster.nodes import Seating, Trouble, meets
from daemon.workers.cluster.worker import RemoteWorker
from daemon.workers.protocol import Listener, Load, Request
from daemon.workers.spawning import Child, connect, spawn
from stages.faults import Cause, Fault

log = logging.getLogger(__name__)

# Together these two leave a fallback time to load within the default buffer.
_SILENT_S = 8.0
_PATIENCE_S = 20.0
# What an actor has just given up takes a moment to be counted as free.
_NO_NODE_S = 3.0
_STARTING_S = 60.0
# Longer than the healer waits between two tries.
_UNUSED_S = 660.0
_TICK_S = 0.5
_DRIVER_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray learns its own address by pointing a socket at a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Otherwise a daemon started by `uv run` would upload its working folder to the cluster.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    "OPENBLAS_NUM_THREADS": "1",
}


def _now() -> float:
    return asyncio.get_running_loop().time()


class Link:
    """It goes on opening after a launch has lost patience, so that the next finds it ready."""

    def __init__(self, kind: Kind, order: Connect, seating: Seating) -> None:
        self.death: Fault | None = None
        self._kind = kind
        self._order = order
        self._seating = seating
        self._driver: Child | None = None
        self._node: Node | None = None
        self._has_other_nodes = False
        self._started = False
        self._changed = Wakeup()
        self._workers: dict[int, RemoteWorker] = {}
        self._numbers = itertools.count()
        self._silent_s = self._unused_s = 0.0
        self._await(f"the Ray cluster at {order.address} does not answer")
        self._running = asyncio.create_task(self._run())

    async def launch(self, load: Load, listener: Listener) -> RemoteWorker:
        self._unused_s = 0.0
        listener.progress("waiting for the Ray cluster")
        while not (self._started or self.death):
            if _now() >= self._patient_until:
                raise Fault(self._obstacle.name, self._obstacle.detail, Cause.UNAVAILABLE)
            await self._changed.wait(_TICK_S)
        if self.death:
            raise Fault(self.death.name, self.death.detail, Cause.UNAVAILABLE)
        number = next(self._numbers)
        worker = self._workers[number] = RemoteWorker(partial(self._ask, number), listener)
        try:
            await worker.load(load)
        except BaseException as error:
            await worker.stop()
            if not isinstance(error, Fault) or self.death:
                raise
            # The files or the device may be at fault on this node alone.
            if self._has_other_nodes and not self._workers:
                self._end(error, Trouble.UNFIT)
            detail = f"on {self._where}: {error.detail}"
            raise Fault(error.name, detail, error.cause, error.retry_after_s) from None
        return worker

    async def close(self) -> None:
        self._end(Fault("ray_lost", "the actor was released", Cause.PROCESS))
        await asyncio.wait([self._running])

    @property
    def _where(self) -> str:
        return f"the Ray node {self._node.address}" if self._node else "the Ray cluster"

    def _await(self, obstacle: str) -> None:
        self._obstacle = Fault("ray_silent", obstacle)
        self._patient_until = _now() + _PATIENCE_S

    def _send(self, message: object) -> None:
        if self._driver and not self.death:
            self._driver.writer.write(wire.pack(message))

    def _ask(self, number: int, request: Request | None) -> None:
        self._send(Ask(number, request))

    def _end(self, fault: Fault, trouble: Trouble = Trouble.LOST) -> None:
        if self.death is None:
            self.death = fault
            self._seating.release(self, trouble, _now())
            for worker in self._workers.values():
                worker.died(fault)
            self._changed.ring()

    async def _run(self) -> None:
        words, environment = ["daemon.workers.cluster.driver"], os.environ | _DRIVER_ENVIRONMENT
        try:
            # Ray writes its complaints to files of its own as well.
            start = partial(spawn, words, environment, output=asyncio.subprocess.DEVNULL)
            self._driver = await connect(start)
        except OSError as error:
            self._end(Fault("spawn_failed", f"no Ray driver could start: {error}", Cause.PROCESS))
            return
        self._send(self._order)
        listening = asyncio.create_task(self._listen(self._driver))
        try:
            while not self.death:
                await self._changed.wait(_TICK_S)
                self._tick()
        finally:
            await cancel(listening)
            await self._driver.end()

    def _tick(self) -> None:
        """Time is counted, so that a pause of the daemon itself blames no node."""
        self._silent_s += _TICK_S
        self._unused_s = 0.0 if self._workers else self._unused_s + _TICK_S
        if self._silent_s > (_SILENT_S if self._started else _STARTING_S):
            detail = f"{self._where} has been silent for {self._silent_s - _TICK_S:.0f} s"
            self._end(Fault("node_silent", detail, Cause.PROCESS), Trouble.SILENT)
        elif self._unused_s > _UNUSED_S:
            self._end(Fault("ray_lost", "the actor was not needed", Cause.PROCESS))

    async def _listen(self, driver: Child) -> None:
        why = "Ray ended the connection"
        with suppress(EOFError, ConnectionError):
            while not self.death:
                try:
                    news = await wire.receive(driver.reader)
                except (AttributeError, ImportError) as error:
                    why = f"its storycast differs from the daemon's ({error})"
                    break
                self._silent_s = 0.0
                self._hear(news)
        self._hear(Fault("ray_lost", why, Cause.PROCESS))

    def _hear(self, news: News) -> None:
        match news:
            case Fault(cause=Cause.PROCESS):
                what = "has lost" if self._started else "could not start"
                fault = Fault(
                    news.name, f"{self._where} {what} the actor: {news.detail}", news.cause
                )
                self._end(fault, Trouble.LOST if self._started else Trouble.UNFIT)
            case Fault():
                self._end(news)
            case Nodes(nodes):
                self._place(nodes)
            case Heartbeat() if not self._started:
                self._arrive(news)
            case Told(number, answer) if number in self._workers:
                self._workers[number].told(answer)
            case Died(number, fault) if number in self._workers:
                self._workers.pop(number).died(fault)
            case Logged(level, message):
                number = logging.getLevelNamesMapping().get(level.upper(), logging.INFO)
                log.log(number, "%s model, on %s: %s", self._kind, self._where, message)

    def _place(self, nodes: tuple[Node, ...]) -> None:
        needs = self._order.placement.needs
        try:
            self._node = self._seating.claim(self, self._kind, needs, nodes, _now())
        except Fault as fault:
            self._obstacle = fault
            self._patient_until = min(self._patient_until, _now() + _NO_NODE_S)
            self._send(None)
        else:
            self._has_other_nodes = sum(meets(node.total, needs) for node in nodes) > 1
            self._obstacle = Fault("ray_silent", f"{self._where} has not started the actor")
            self._send(self._node.id)

    def _arrive(self, first: Heartbeat) -> None:
        if first.version != (ours := version("storycast")):
            detail = f"{self._where} has storycast {first.version}; install {ours} there too"
            self._end(Fault("ray_version", detail, Cause.UNAVAILABLE), Trouble.UNFIT)
            return
        log.info("%s model: a replica is placed on %s", self._kind, self._where)
        self._seating.started(self)
        self._started = True
        self._changed.ring()
