"""One picture of a scene in plain words, through a channel's own image model and checks."""

from collections.abc import Callable

from daemon.app.offline import start_channel
from daemon.channel.shots import named_in
from daemon.config.schema import Config
from daemon.system.errors import Failure
from daemon.system.tasks import crew
from stages.segment import InView, Line, Passage, Picture
from stages.story.world import build_world


async def paint(
    config: Config,
    channel: str,
    scene: str,
    show: Callable[[Picture], None],
    progress: Callable[[str], None],
) -> None:
    who = named_in(scene, build_world(config.channels[channel]).cast)
    looks = (one.look for one in who if one.look and one.look not in scene)
    passage = Passage(scene, (Line(scene),), ", ".join((scene, *looks)), view=InView("", who=who))
    async with crew() as tasks:
        offline = start_channel(tasks, config, channel, without=("text", "speech", "moderation"))
        tasks.start("watch", offline.watch("the picture", lambda: 0.0, progress))
        if not await offline.producer.suits(passage):
            rating = config.channels[channel].rating
            raise Failure(f"moderation refuses this scene on a channel that is rated {rating}")
        picture = await offline.producer.paint(passage)
    if picture is None:
        raise Failure("the image model gave no picture of this scene that passes the checks")
    show(picture)
