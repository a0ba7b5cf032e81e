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
    config: Config,
    channel: str,
    movie: Movie,
    seconds: float,
    progress: Callable[[str], None],
    stories: int | None = None,
    written: Callable[[Segment], None] = lambda segment: None,
) -> None:
    """Ends after `seconds`. With `stories`, also after that many, or at the end of a book."""

    def report(loading: str) -> None:
        goal = "" if stories else f" of {seconds:.0f}"
        progress(loading or f"rendered {movie.duration_s:.0f}{goal} s")

    async with crew() as tasks:
        painted = movie.has_pictures
        offline = start_channel(tasks, config, channel, without=[] if painted else ["image"])
        # `None` marks the end.
        passages: asyncio.Queue[Passage | None] = asyncio.Queue(1)
        segments: asyncio.Queue[Segment | None] = asyncio.Queue(1)
        tasks.start("write", _write(offline, stories, passages))
        tasks.start("make", _make(offline.producer, channel, painted, passages, segments))
        tasks.start("watch", offline.watch("the render", lambda: movie.duration_s, report))
        while movie.duration_s < seconds and (segment := await segments.get()):
            written(segment)
            await encode(movie, segment)


async def encode(movie: Movie, segment: Segment) -> None:
    writing = asyncio.ensure_future(asyncio.to_thread(movie.write, segment))
    try:
        await asyncio.shield(writing)
    finally:
        await writing  # The movie must not be closed under the thread.


async def _write(
    offline: OfflineChannel, stories: int | None, passages: "asyncio.Queue[Passage | None]"
) -> None:
    begun, present = 0, None
    async for passage in offline.passages(once=stories is not None):
        # A story whose last sentence was refused ends only by the start of the next.
        begun, present = begun + (passage.story != present), passage.story
        if stories and begun > stories:
            break
        await passages.put(passage)
        if begun == stories and passage.closes_story:
            break
    await passages.put(None)


async def _make(
    producer: Producer,
    channel: str,
    painted: bool,
    passages: "asyncio.Queue[Passage | None]",
    segments: "asyncio.Queue[Segment | None]",
) -> None:
    seq = 0
    while passage := await passages.get():
        seq += 1
        painting = producer.paint(passage) if painted else asyncio.sleep(0)
        speech, picture = await asyncio.gather(producer.speak(passage), painting)
        await segments.put(Segment(channel, seq, passage, speech, picture))
    await segments.put(None)
