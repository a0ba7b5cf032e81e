"""Starts the daemon's model processes, each with a private socket."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from daemon.workers.kinds import NICENESS, threads_for
from daemon.workers.protocol import Load

_EXIT_S = 3.0
_THREAD_COUNTS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
LIBRARY_SETTINGS = {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TRANSFORMERS_VERBOSITY": "error",
    "DIFFUSERS_VERBOSITY": "error",
    "TOKENIZERS_PARALLELISM": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    # Idle threads spin for microseconds, enough to catch a model's next layer, and then sleep.
    "GOMP_SPINCOUNT": "1000",
    "KMP_BLOCKTIME": "0",
    "OPENBLAS_THREAD_TIMEOUT": "16",
    # diffusers asks for CUDA as it is imported. Asked this way, the process may still fork.
    "PYTORCH_NVML_BASED_CUDA_CHECK": "1",
}
# A text model reads all its weights for each token, and small pages make that slower.
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Process(Protocol):
    @property
    def pid(self) -> int: ...

    @property
    def returncode(self) -> int | None: ...

    async def wait(self) -> int: ...


Start = Callable[[socket.socket], Awaitable[Process]]
"""Gives the socket to a new child process that leads its own process group."""


def kill(process: Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


async def exit_status(process: Process) -> int:
    """A process stuck in a driver or on a dead disk is not waited for."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_EXIT_S):
            await process.wait()
    return process.returncode or 0


@dataclass(frozen=True)
class Child:
    process: Process
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def end(self) -> None:
        """It holds nothing worth saving, so it is simply killed."""
        kill(self.process)
        self.writer.transport.abort()
        await exit_status(self.process)


async def connect(start: Start) -> Child:
    ours, theirs = socket.socketpair()
    with theirs:
        reader, writer = await asyncio.open_unix_connection(sock=ours)
        try:
            return Child(await start(theirs), reader, writer)
        except BaseException:
            writer.transport.abort()
            raise


async def spawn(
    words: list[str], environment: Mapping[str, str], theirs: socket.socket, output: int = 2
) -> Process:
    """Run `python -m WORDS… SOCKET_FD PARENT_PID`."""
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", *words, str(theirs.fileno()), str(os.getpid())),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        pass_fds=[theirs.fileno()],
        env={**environment, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        # Out of reach of the terminal's Ctrl-C, and killable with its own children.
        process_group=0,
    )


async def spawn_for(load: Load, theirs: socket.socket, role: str = "worker") -> Process:
    threads = dict.fromkeys(_THREAD_COUNTS, str(threads_for(load.kind, load.spec)))
    niceness = 19 if load.in_background else NICENESS[load.kind]
    words = ["daemon.workers", role, load.kind, str(niceness)]
    pages = HUGE_PAGES if load.kind == "text" else {}
    return await spawn(words, {**LIBRARY_SETTINGS, **pages, **os.environ, **threads}, theirs)
