"""The channel's pipeline into a movie, with no clock to wait for."""

import asyncio
from collections.abc import Callable

from daemon.app.offline import OfflineChannel, start_channel
from daemon.channel.producer import Producer
from daemon.config.schema import Config
from daemon.system.tasks import crew
from stages.playout.movie import Movie
from stages.segment import Passage, Segment


async def render(
    config: Config, channel: str, movie: Movie, seconds: float, progress: Callable[[str], None]
) -> None:
    def report(loading: str) -> None:
        progress(loading or f"rendered {movie.duration_s:.0f} of {seconds:.0f} s")

    async with crew() as tasks:
        offline = start_channel(tasks, config, channel)
        passages: asyncio.Queue[Passage] = asyncio.Queue(1)
        segments: asyncio.Queue[Segment] = asyncio.Queue(1)
        tasks.start("write", _write(offline, passages))
        tasks.start("make", _make(offline.producer, channel, passages, segments))
        tasks.start("watch", offline.watch("the render", lambda: movie.duration_s, report))
        while movie.duration_s < seconds:
            writing = asyncio.ensure_future(asyncio.to_thread(movie.write, await segments.get()))
            try:
                await asyncio.shield(writing)
            finally:
                await writing  # The movie must not be closed under the thread.


async def _write(offline: OfflineChannel, passages: "asyncio.Queue[Passage]") -> None:
    async for passage in offline.passages():
        await passages.put(passage)


async def _make(
    producer: Producer,
    channel: str,
    passages: "asyncio.Queue[Passage]",
    segments: "asyncio.Queue[Segment]",
) -> None:
    seq = 0
    while True:
        passage, seq = await passages.get(), seq + 1
        speech, picture = await asyncio.gather(producer.speak(passage), producer.paint(passage))
        await segments.put(Segment(channel, seq, passage, speech, picture))
