"""A past story into a movie. Speech and pictures that are no longer kept are made again."""

import logging
from collections.abc import Callable, Sequence

from daemon.api.status import Kind
from daemon.app.offline import start_channel
from daemon.app.render import encode
from daemon.config.schema import ChannelSettings, Config
from daemon.store.archive import Kept
from daemon.system.tasks import crew
from stages.playout.movie import Movie
from stages.segment import Segment

log = logging.getLogger(__name__)


async def replay(
    config: Config,
    settings: ChannelSettings,
    story: Sequence[Kept],
    movie: Movie,
    progress: Callable[[str], None],
) -> None:
    def report(loading: str) -> None:
        progress(loading or f"exported {movie.duration_s:.0f} s")

    # The oldest pictures go first, so the earliest that is left stands in for them.
    opening = next((each.picture for each in story if each.picture), None)
    paints = movie.has_pictures and opening is None
    unspoken = sum(bool(each.passage.lines) and not each.speech() for each in story)
    idle: list[Kind] = ["text", "moderation"]
    if paints:
        log.warning("the story's pictures are no longer kept, so they are painted again")
    else:
        idle.append("image")
    if unspoken:
        log.warning("%d of %d segments have no speech kept, and are spoken", unspoken, len(story))
    else:
        idle.append("speech")

    # The channel's book is not needed, and may be gone.
    channels = {"export": settings.model_copy(update={"read": None})}
    async with crew() as tasks:
        config = config.model_copy(update={"channels": channels})
        offline = start_channel(tasks, config, "export", without=idle)
        tasks.start("watch", offline.watch("the export", lambda: movie.duration_s, report))
        for seq, kept in enumerate(story):
            passage, picture = kept.passage, kept.picture if seq else opening
            speech = kept.speech() or await offline.producer.speak(passage)
            picture = await offline.producer.paint(passage) if paints else picture
            await encode(movie, Segment("export", seq, passage, speech, picture))
