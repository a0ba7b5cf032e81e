"""The channel's pipeline into a movie, with no clock to wait for."""

import asyncio
from collections.abc import Callable

from daemon.channel.gate import Gate
from daemon.channel.producer import Producer
from daemon.channel.tellers import make_teller
from daemon.config.schema import Config
from daemon.healing.incidents import Incidents
from daemon.models.roster import Roster
from daemon.observe.metrics import Metrics
from daemon.system.errors import Failure
from daemon.system.tasks import crew
from stages.moderation.blocklist import Blocklist
from stages.playout.movie import Movie
from stages.segment import Passage, Segment
from stages.story.protocol import Teller

# Nobody waits for a file as for a stream: a model that stays down ends the render.
_DOWN_S = 20.0
_NO_SEGMENT_S = 1800.0


async def render(
    config: Config, channel: str, movie: Movie, seconds: float, progress: Callable[[str], None]
) -> None:
    settings = config.channels[channel]
    config = config.model_copy(update={"channels": {channel: settings}})
    metrics = Metrics()
    async with crew() as tasks:
        roster = Roster(tasks, Incidents(metrics, lambda incident: None))
        roster.start_wanted(config)
        gate = Gate(Blocklist(config.moderation), roster.models.get("moderation"), metrics)
        teller = make_teller(channel, settings, gate)
        studio = Producer(roster.models, gate, settings, lambda: 0.0)
        passages: asyncio.Queue[Passage] = asyncio.Queue(1)
        segments: asyncio.Queue[Segment] = asyncio.Queue(1)
        tasks.start("write", _write(studio, teller, passages))
        tasks.start("make", _make(studio, channel, passages, segments))
        tasks.start("watch", _watch(roster, movie, seconds, progress))
        while movie.duration_s < seconds:
            writing = asyncio.ensure_future(asyncio.to_thread(movie.write, await segments.get()))
            try:
                await asyncio.shield(writing)
            finally:
                await writing  # The movie must not be closed under the thread.


async def _write(studio: Producer, teller: Teller, passages: "asyncio.Queue[Passage]") -> None:
    while True:
        for passage in await studio.write(teller):
            await passages.put(await studio.vet(passage))


async def _make(
    studio: Producer,
    channel: str,
    passages: "asyncio.Queue[Passage]",
    segments: "asyncio.Queue[Segment]",
) -> None:
    seq = 0
    while True:
        passage, seq = await passages.get(), seq + 1
        speech, picture = await asyncio.gather(studio.speak(passage), studio.paint(passage))
        await segments.put(Segment(channel, seq, passage, speech, picture))


async def _watch(
    roster: Roster, movie: Movie, seconds: float, progress: Callable[[str], None]
) -> None:
    down_s = idle_s = done_s = 0.0
    while True:
        models = {kind: model.status() for kind, model in roster.models.items()}
        loading = [model.detail for model in models.values() if model.state == "loading"]
        down = [
            f"{kind}: {model.detail}" for kind, model in models.items() if model.state == "down"
        ]
        down_s = down_s + 0.5 if down else 0.0
        idle_s = idle_s + 0.5 if movie.duration_s == done_s and not loading else 0.0
        done_s = movie.duration_s
        if down_s > _DOWN_S or idle_s > _NO_SEGMENT_S:
            raise Failure(f"the render cannot go on. {down[0] if down else 'No segment comes'}")
        progress(", ".join(loading) or f"rendered {done_s:.0f} of {seconds:.0f} s")
        await asyncio.sleep(0.5)
