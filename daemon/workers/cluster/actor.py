"""The Ray actor. It holds a replica's resources, and runs its workers as the daemon would.

The replica's worker, a successor and a conversion all live here, so none waits for resources that
another holds, and they share the node's cache.
"""

import asyncio
import json
import os
import threading
from importlib.metadata import version

from daemon.observe.log_relay import relayed
from daemon.observe.logs import FORMAT_VARIABLE, start_logging
from daemon.system.paths import prepare_environment
from daemon.system.tasks import Wakeup
from daemon.workers import wire
from daemon.workers.cluster.messages import Ask, Died, Heartbeat, Logged, News, Told
from daemon.workers.local import LocalLauncher
from daemon.workers.protocol import Done, Listener, Load, Progress, Request, Worker
from stages.faults import Cause, Fault

_HEARTBEAT_S = 1.0
# A node that is cut off frees its resources by itself.
_ABANDONED_S = 30
_MAX_LOG_BYTES = 1 << 20
_MAX_LINE_BYTES = 1 << 14


class Supervisor:
    """To Ray it is a stream of bytes: `give` writes to it, and `take` reads."""

    def __init__(self, has_gpu: bool) -> None:
        prepare_environment()
        if not has_gpu:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
        self._heartbeat = Heartbeat(version("storycast"))
        self._launch = LocalLauncher()
        self._outbox = bytearray()
        self._news = Wakeup()
        self._unheard_s = 0
        self._requests: dict[int, asyncio.Queue[Request]] = {}
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._running: asyncio.Task[None] | None = None

    async def give(self, chunk: bytes) -> None:
        self._start()
        self._inbox.feed_data(chunk)

    async def take(self) -> bytes:
        self._start()
        self._unheard_s = 0
        if not self._outbox:
            await self._news.wait(_HEARTBEAT_S)
        news, self._outbox = self._outbox, bytearray()
        return bytes(news) or wire.pack(self._heartbeat)

    def _start(self) -> None:
        """The constructor may run outside the event loop."""
        if not self._running:
            self._inbox = asyncio.StreamReader()
            self._tell(self._heartbeat)
            self._running = asyncio.create_task(self._run())

    def _tell(self, news: News) -> None:
        self._outbox += wire.pack(news)
        self._news.ring()

    async def _run(self) -> None:
        """Whatever ends this ends the process, and the workers with it."""
        try:
            self._capture_logs()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._expire())
                while True:
                    self._obey(await wire.receive(self._inbox), tasks)
        finally:
            os._exit(1)

    async def _expire(self) -> None:
        while self._unheard_s < _ABANDONED_S:
            await asyncio.sleep(1)
            self._unheard_s += 1
        raise TimeoutError("the daemon is silent")

    def _obey(self, ask: Ask, tasks: asyncio.TaskGroup) -> None:
        if isinstance(ask.request, Load):
            self._requests[ask.worker] = asyncio.Queue()
            self._workers[ask.worker] = tasks.create_task(self._keep(ask.worker, ask.request))
        elif ask.request:
            self._requests[ask.worker].put_nowait(ask.request)
        else:
            del self._requests[ask.worker]
            keeping = self._workers.pop(ask.worker)
            stopped = Died(ask.worker, Fault("stopped", "the worker was stopped", Cause.PROCESS))
            keeping.add_done_callback(lambda _: self._tell(stopped))
            keeping.cancel()

    async def _keep(self, number: int, load: Load) -> None:
        worker: Worker | None = None

        def died() -> None:
            if worker and worker.death:
                self._tell(Died(number, worker.death))

        def progress(message: str) -> None:
            self._tell(Told(number, Progress(message)))

        requests = self._requests[number]
        try:
            worker = await self._launch(load, Listener(progress, died))
        except Fault as fault:
            self._tell(Died(number, fault))
            return
        try:
            self._tell(Told(number, Done(worker.abilities)))
            died()
            while True:
                try:
                    self._tell(Told(number, await worker.call(await requests.get())))
                except Fault as fault:
                    self._tell(Told(number, fault))
        finally:
            await worker.stop()

    def _capture_logs(self) -> None:
        """Workers inherit standard error. As JSON, their lines keep their levels."""
        loop = asyncio.get_running_loop()
        reading, writing = os.pipe()
        os.dup2(writing, 2)
        os.environ[FORMAT_VARIABLE] = "json"
        start_logging(os.fdopen(writing, "w"))

        def log(raw: bytes) -> None:
            if raw.strip() and len(self._outbox) < _MAX_LOG_BYTES:
                level, line = relayed(raw)
                self._tell(Logged(level, json.loads(line)["message"]))

        def read() -> None:
            with os.fdopen(reading, "rb") as lines:
                while raw := lines.readline(_MAX_LINE_BYTES):
                    loop.call_soon_threadsafe(log, raw)

        threading.Thread(target=read, daemon=True).start()
