"""Ties the life of a child process to the daemon's."""

import asyncio
import ctypes
import os
import signal
import sys
import threading
import time
from contextlib import suppress

_PR_SET_PDEATHSIG = 1


def die_with_parent(parent: int) -> None:
    """Call this first in the child. It holds even if the parent gets SIGKILL."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    else:
        threading.Thread(target=_watch, args=(parent,), daemon=True).start()
    if os.getppid() != parent:
        os._exit(1)


async def end_child(child: asyncio.subprocess.Process, within_s: float) -> None:
    """Close its standard input, and kill it if it has not left by then."""
    assert child.stdin
    child.stdin.close()
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(within_s):
                await child.wait()
    finally:
        if child.returncode is None:
            # Not `child.kill()`, which may reap the child behind asyncio's back.
            with suppress(ProcessLookupError):
                os.kill(child.pid, signal.SIGKILL)
        await child.wait()


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
