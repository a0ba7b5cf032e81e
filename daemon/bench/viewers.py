"""What one more WebRTC viewer costs the sender, beside stock aiortc."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import psutil
from aiohttp import web

from daemon.bench.audience import LOOPBACK, Audience, Seen, audience
from daemon.bench.rows import Row
from daemon.bench.show import PICTURE_S, VIDEO, cores, on_air
from daemon.bench.stock_sender import Answerer, stock_sender
from daemon.config.schema import Config
from stages.encoding.packets import Track
from stages.outputs.webrtc.viewers import Viewers

_USUAL, _FEW, _MANY = 50, 5, 200
_QUICK_S = 1.2
_BASE_S = 3.0
_PEER_S = 6.0
_FULL_RATE = 0.97 * VIDEO.fps
_TOO_MANY = "they did not all connect in a minute: this machine is too slow or too busy"
_PEER = "stock aiortc, which encodes for each"


@dataclass(frozen=True)
class _Cost:
    cores_each: float
    mb_each: float
    seen: Seen


@asynccontextmanager
async def _served_by(answer: Answerer) -> AsyncIterator[Audience]:
    async def whep(request: web.Request) -> web.Response:
        return web.Response(status=201, text=await answer(await request.text()))

    application = web.Application()
    application.router.add_post("/", whep)
    runner = web.AppRunner(application)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        async with audience(f"http://127.0.0.1:{runner.addresses[0][1]}/") as crowd:
            yield crowd
    finally:
        await runner.cleanup()


async def _costs(
    crowd: Audience, counts: list[int], seconds: float, cpu_s: Callable[[], float]
) -> dict[int, _Cost]:
    """Over what the same playout takes with no viewer. It ends at a count that cannot be had."""
    process, costs = psutil.Process(), {}
    base_cores = await cores(min(seconds, _BASE_S), cpu_s)
    base_bytes = process.memory_info().rss
    for count in counts:
        try:
            await crowd.grow_to(count)
        except TimeoutError:
            break
        used, seen = await asyncio.gather(cores(seconds, cpu_s), crowd.watch(seconds))
        grown_mb = (process.memory_info().rss - base_bytes) / 1e6
        costs[count] = _Cost((used - base_cores) / count, grown_mb / count, seen)
    return costs


async def _ours(counts: list[int], seconds: float) -> dict[int, _Cost]:
    viewers = Viewers(LOOPBACK)
    async with on_air(taking=(Track.H264, Track.OPUS)) as feed:

        async def answer(offer: str) -> str:
            return (await viewers.join("bench", feed, offer)).sdp

        try:
            async with _served_by(answer) as crowd:
                # All work for viewers is on this thread, and the shared encode is on another.
                return await _costs(crowd, counts, seconds, time.thread_time)
        finally:
            await viewers.close()


async def _stock(seconds: float) -> _Cost | None:
    async with (
        on_air(taking=(Track.YUV, Track.PCM)) as feed,
        stock_sender(feed) as answer,
        _served_by(answer) as crowd,
    ):
        return (await _costs(crowd, [1], seconds, time.process_time)).get(1)


def _headline(costs: dict[int, _Cost], stock: _Cost | None) -> list[Row]:
    """From the usual audience, or from a few viewers on a machine that cannot carry it."""
    count = _USUAL if _USUAL in costs else _FEW
    work = f"One more viewer, among {count}"
    if not (ours := costs.get(count)):
        return [Row("viewers.cores_each", work, "cores", None, note=_TOO_MANY)]
    peer_fps = stock.seen.lowest_fps if stock else 0
    behind = f"the peer kept only {peer_fps:.0f} frames/s" if peer_fps < 0.9 * VIDEO.fps else ""
    peer = (_PEER, stock.cores_each if stock else None)
    return [
        Row("viewers.cores_each", work, "cores", ours.cores_each, *peer, False, 25, note=behind),
        Row("viewers.mb_each", "Memory for each viewer", "MB", ours.mb_each, limit=3),
        Row("viewers.kbit_each", "Sent to each viewer", "kbit/s", ours.seen.kbit_each),
    ]


def _audience_rows(count: int, cost: _Cost | None, seconds: float) -> list[Row]:
    each = (f"viewers.cores_each_{count}", f"Each of {count} viewers", "cores")
    if not cost:
        return [Row(*each, None, note=_TOO_MANY)]
    # A short count may miss a frame at each end.
    floor = _FULL_RATE - 2 / seconds if count == _USUAL else None
    slowest = (f"viewers.fps_{count}", f"The slowest of {count} viewers", "frames/s")
    return [
        Row(*each, cost.cores_each),
        Row(*slowest, cost.seen.lowest_fps, more_is_better=True, limit=floor),
    ]


def measure(config: Config, quick: bool) -> list[Row]:
    """Always 720p30 with a pan, captions and sound, so that machines can be compared."""
    seconds, counts = (_QUICK_S, [_FEW, _USUAL]) if quick else (PICTURE_S, [_FEW, _USUAL, _MANY])
    costs = asyncio.run(_ours(counts, seconds))
    rows = _headline(costs, asyncio.run(_stock(min(seconds, _PEER_S))))
    for count in counts:
        rows += _audience_rows(count, costs.get(count), seconds)
    return rows
