"""A channel's text alone, as fast as it comes."""

from collections.abc import Callable

from daemon.app.offline import start_channel
from daemon.config.schema import Config
from daemon.system.tasks import crew
from stages.chunking.grouping import speech_seconds
from stages.segment import Passage


async def tell(
    config: Config,
    channel: str,
    seconds: float,
    seed: int | None,
    show: Callable[[Passage], None],
    progress: Callable[[str], None],
) -> None:
    """Ends when the text would take `seconds` to say, or a book is over."""
    told_s = 0.0
    async with crew() as tasks:
        offline = start_channel(tasks, config, channel, without=("image", "speech"), seed=seed)
        tasks.start("watch", offline.watch("the story", lambda: told_s, progress))
        async for passage in offline.passages(once=True):
            show(passage)
            told_s += speech_seconds(passage.text) / config.channels[channel].speed
            if told_s >= seconds:
                break
