"""A text in a channel's voices, through its own speech model and checks."""

from collections.abc import Callable

from daemon.api.status import Kind
from daemon.app.offline import start_channel
from daemon.config.schema import Config
from daemon.system.errors import Failure
from daemon.system.tasks import crew
from stages.segment import Line, Passage, Speech


async def say(
    config: Config,
    channel: str,
    lines: tuple[Line, ...],
    show: Callable[[Speech], None],
    progress: Callable[[str], None],
) -> None:
    # The channel's book is not needed, and may be slow to load.
    channels = {channel: config.channels[channel].model_copy(update={"read": None})}
    config = config.model_copy(update={"channels": channels})
    async with crew() as tasks:
        idle: tuple[Kind, ...] = ("text", "image", "moderation", "rating")
        offline = start_channel(tasks, config, channel, without=idle)
        tasks.start("watch", offline.watch("the speech", lambda: 0.0, progress))
        speech = await offline.producer.speak(Passage("", lines))
    if speech.unspoken or not speech.words:
        raise Failure("the voice gave no sound for this text that passes the checks")
    show(speech)
