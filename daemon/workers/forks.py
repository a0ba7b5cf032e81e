"""The daemon's side of a fork server."""

import asyncio
import os
import socket
import threading
from collections.abc import Sequence
from contextlib import suppress

from daemon.system.tasks import cancel
from daemon.workers import wire
from daemon.workers.protocol import Load
from daemon.workers.spawning import Process, exit_status, kill, spawn_for
from daemon.workers.system import adopting_orphans, queued_s

_IMPORT_S = 30.0
_FORK_S = 2.0
_WATCH_S = 0.25
# However long it has had to wait for a core.
_LONGEST_WAIT_S = 120.0


class _Adopted:
    """asyncio can wait only for the processes that it has started."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.returncode: int | None = None
        self._ended = asyncio.Event()
        threading.Thread(target=self._reap, args=(asyncio.get_running_loop(),), daemon=True).start()

    def _reap(self, loop: asyncio.AbstractEventLoop) -> None:
        try:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except ChildProcessError:  # The adoption did not take, so the worker has left.
            self.returncode = 1
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(self._ended.set)

    async def wait(self) -> int:
        await self._ended.wait()
        return self.returncode or 0


class ForkServer:
    """It does its imports in the background."""

    def __init__(self, load: Load, modules: Sequence[str]) -> None:
        self._control, self._theirs = socket.socketpair()
        self._control.setblocking(False)
        self._process: Process | None = None
        self._preparing = asyncio.create_task(self._prepare(load, modules))

    @property
    def unfit(self) -> bool:
        """It found that these libraries cannot be forked."""
        return self._process is not None and self._process.returncode == 0

    async def ready(self) -> bool:
        await asyncio.wait([self._preparing])
        return not self._preparing.cancelled() and self._preparing.result()

    async def fork(self, theirs: socket.socket) -> Process:
        """Raise `OSError` if the server is dead or silent."""
        forking = asyncio.create_task(self._fork(theirs))
        try:
            return await asyncio.shield(forking)
        except asyncio.CancelledError:
            # The worker comes all the same, and must be reaped.
            with suppress(OSError):
                kill(await forking)
            raise

    async def close(self) -> None:
        await cancel(self._preparing)
        if self._process:
            kill(self._process)
            await exit_status(self._process)
        self._control.close()
        self._theirs.close()

    async def _prepare(self, load: Load, modules: Sequence[str]) -> bool:
        try:
            with self._theirs:
                self._process = await spawn_for(load, self._theirs, "fork-server")
            async with asyncio.timeout(_LONGEST_WAIT_S):
                await asyncio.get_running_loop().sock_sendall(self._control, wire.pack(modules))
            await self._line(_IMPORT_S)
        except OSError:
            return False
        return True

    async def _fork(self, theirs: socket.socket) -> Process:
        with adopting_orphans():
            socket.send_fds(self._control, [b"f"], [theirs.fileno()])
            pid = await self._line(_FORK_S)
        if not pid:
            raise OSError("the fork server could not fork")
        return _Adopted(int(pid))

    async def _line(self, silence_s: float) -> bytes:
        line = b""
        while not line.endswith(b"\n"):
            line += await self._receive(silence_s)
        return line.strip()

    async def _receive(self, silence_s: float) -> bytes:
        assert self._process
        loop, pid = asyncio.get_running_loop(), self._process.pid
        began, queued_before_s = loop.time(), queued_s(pid)
        receiving = asyncio.create_task(loop.sock_recv(self._control, 4096))
        try:
            while not (await asyncio.wait([receiving], timeout=_WATCH_S))[0]:
                allowed_s = min(silence_s + queued_s(pid) - queued_before_s, _LONGEST_WAIT_S)
                if loop.time() - began > allowed_s:
                    raise TimeoutError("the fork server is silent")
        finally:
            await cancel(receiving)
        if not receiving.result():
            await exit_status(self._process)
            raise ConnectionError("the fork server has ended")
        return receiving.result()
