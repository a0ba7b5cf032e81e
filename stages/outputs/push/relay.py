"""Keeps a sender process fed, and replaces it whenever it fails, crashes or hangs."""

import asyncio
import json
import logging
import os
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from stages.encoding.packets import Track
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.outputs.push.wire import ALIVE, READY, Interrupted, header_of
from stages.runtime.backoff import Backoff
from stages.runtime.children import end_child

_START_S = 60.0
_STALL_S = 15.0
_GOODBYE_S = 1.0
_STEADY_S = 10
# Only these: the daemon's environment is where stream keys and tokens are kept.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TMPDIR", "PYTHONHOME", "LD_LIBRARY_PATH"),
    *("SSL_CERT_FILE", "NDI_CONFIG_DIR", "DBUS_SYSTEM_BUS_ADDRESS"),
)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Route:
    name: str
    """The destination, without its secrets."""
    sender: str
    """`module:Class`, built in the child."""
    job: Mapping[str, object] = field(repr=False)
    """The sender's arguments. They travel by pipe, so they may hold secrets."""
    tracks: tuple[Track, ...]
    queue: int
    """How many packets may wait."""
    may_skip: bool
    """Whether the receiver copes with a gap. If not, a full queue ends the connection."""


async def _spawn(sender: str) -> asyncio.subprocess.Process:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    environment["OPENBLAS_NUM_THREADS"] = "1"
    try:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "stages.outputs.push.child", sender, str(os.getpid())),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,  # FFmpeg's messages quote the URL.
            env=environment,
            process_group=0,
        )
    except OSError as error:
        raise Interrupted(f"the sender process cannot start: {error.strerror}") from None


async def _expect(child: asyncio.subprocess.Process, word: str, within_s: float, late: str) -> None:
    assert child.stdout
    try:
        async with asyncio.timeout(within_s):
            line = (await child.stdout.readline()).decode().strip()
            if not line:
                status = await child.wait()
                how = signal.strsignal(-status) if status < 0 else f"status {status}"
                line = f"the sender process ended: {how}"
    except TimeoutError:
        raise Interrupted(f"{late} for {within_s:g} s") from None
    if line != word:
        raise Interrupted(line)


class Relay:
    def __init__(self, route: Route, context: OutputContext) -> None:
        self._route = route
        self._context = context
        self._backoff = Backoff()
        self.status = OutputStatus(route.name, "connecting")

    async def run(self) -> None:
        try:
            while True:
                child = None
                try:
                    child = await _spawn(self._route.sender)
                    await self._supervise(child)
                except Interrupted as reason:
                    self._retrying(str(reason))
                finally:
                    if child:
                        # A receiver that is told goodbye accepts a new sender at once.
                        await end_child(child, _GOODBYE_S)
                await asyncio.sleep(self._backoff.next_s())
        finally:
            self.status = OutputStatus(self._route.name, "stopped")

    def _retrying(self, reason: str) -> None:
        if reason != self.status.detail:
            _log.warning("%s: %s: %s", self._context.channel, self._route.name, reason)
        self.status = OutputStatus(self._route.name, "retrying", reason)

    async def _supervise(self, child: asyncio.subprocess.Process) -> None:
        assert child.stdin
        child.stdin.write(json.dumps(self._route.job).encode() + b"\n")
        await _expect(child, READY, _START_S, "the sender process has not started")
        # Not a TaskGroup, which loses a cancellation that coincides with a failure.
        tasks = [*map(asyncio.create_task, (self._feed(child.stdin), self._watch(child)))]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _feed(self, pipe: asyncio.StreamWriter) -> None:
        route = self._route
        # A broken pipe means that the child has gone, and `_watch` learns why.
        with (
            self._context.feed.subscribe(*route.tracks, limit=route.queue) as packets,
            suppress(ConnectionError),
        ):
            async for packet in packets:
                if packets.dropped and not route.may_skip:
                    raise Interrupted("the receiver is too slow; lower video.bitrate_kbps")
                pipe.write(header_of(packet) + packet.data)
                await pipe.drain()

    async def _watch(self, child: asyncio.subprocess.Process) -> None:
        sent_s = 0
        while True:
            await _expect(child, ALIVE, _STALL_S, "nothing could be sent")
            sent_s += 1
            if sent_s == 1:
                self.status = OutputStatus(self._route.name, "live")
                _log.info("%s: %s is live", self._context.channel, self._route.name)
            elif sent_s == _STEADY_S:
                self._backoff.reset()
