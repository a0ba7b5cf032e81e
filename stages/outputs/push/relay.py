"""Keeps a sender process fed, and replaces it whenever it fails, crashes or hangs."""

import asyncio
import json
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from stages.encoding.packets import Track
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.outputs.push.wire import ALIVE, READY, UNWATCHED, WATCHED, Interrupted, header_of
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
    counts: bool = False
    """Whether the sender tells when it has receivers. It is then sent nothing during a rest."""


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


async def _next_word(child: asyncio.subprocess.Process, *expected: str) -> str:
    assert child.stdout
    line = (await child.stdout.readline()).decode().strip()
    if not line:
        status = await child.wait()
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        line = f"the sender process ended: {how}"
    if line not in expected:
        raise Interrupted(line)
    return line


@asynccontextmanager
async def _within(seconds: float, late: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Interrupted(f"{late} for {seconds:g} s") from None


class Relay:
    def __init__(self, route: Route, context: OutputContext) -> None:
        self._route = route
        self._context = context
        self._backoff = Backoff()
        self.status = OutputStatus(route.name, "connecting")
        self.watched = False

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
                    self.watched = False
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
        async with _within(_START_S, "the sender process has not started"):
            await _next_word(child, READY)
        # Not a TaskGroup, which loses a cancellation that coincides with a failure.
        tasks = [*map(asyncio.create_task, (self._feed(child.stdin), self._watch(child)))]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _feed(self, pipe: asyncio.StreamWriter) -> None:
        route, feed = self._route, self._context.feed
        on_rest = (lambda: None) if route.counts else None
        # A broken pipe means that the child has gone, and `_watch` learns why.
        with (
            feed.subscribe(*route.tracks, limit=route.queue, on_rest=on_rest) as packets,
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
            async with _within(_STALL_S, "nothing could be sent"):
                has_sent = await self._sign_of_life(child)
            if not has_sent:
                sent_s, self.status = 0, OutputStatus(self._route.name, "resting")
                continue
            sent_s += 1
            if sent_s == 1:
                self.status = OutputStatus(self._route.name, "live")
                _log.info("%s: %s is live", self._context.channel, self._route.name)
            elif sent_s == _STEADY_S:
                self._backoff.reset()

    async def _sign_of_life(self, child: asyncio.subprocess.Process) -> bool:
        """True for a second of media. In a rest there is none, and any word will do."""
        while (word := await _next_word(child, ALIVE, WATCHED, UNWATCHED)) != ALIVE:
            self.watched = word == WATCHED
            if self._context.feed.resting:
                return False
        return True
