"""Starts and stops the embedded broker's process."""

import asyncio
import errno
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from daemon.config.sections.mqtt import split_listen
from stages.runtime.children import end_child

MAX_MESSAGE_BYTES = 512 * 1024
_START_S = 60.0
_STOP_S = 0.6


def _listen(listen: str) -> socket.socket:
    host, port = split_listen(listen)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(
                f"the port is taken. To use a broker that runs there, set mqtt.broker to "
                f"mqtt://{listen}; otherwise change mqtt.listen"
            ) from None
        raise OSError(f"{os.strerror(error.errno or 0)}; change mqtt.listen") from None


@asynccontextmanager
async def embedded_broker(listen: str) -> AsyncIterator[None]:
    """We hold the port ourselves throughout, so whoever answers on it is our own broker."""
    with _listen(listen) as listener:
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            "daemon.mqtt.broker",
            str(listener.fileno()),
            cwd=Path(__file__).parents[2],  # So that no other `daemon` is found first.
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            pass_fds=[listener.fileno()],
            # Ctrl-C must not reach it before we have said that we are offline.
            start_new_session=True,
        )
        assert process.stdout
        try:
            async with asyncio.timeout(_START_S):
                if not await process.stdout.readline():
                    raise OSError("it ended while starting; see the log")
            yield
        finally:
            await end_child(process, _STOP_S)
