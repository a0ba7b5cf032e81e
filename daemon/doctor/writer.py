"""Which writer this machine gets, and what a better machine or a server would give."""

from collections.abc import Iterator

from daemon.config.schema import Config
from daemon.doctor.finding import Finding, size
from daemon.models.auto.choice import Choice
from daemon.models.auto.machine import choice_for
from daemon.models.roster import wanted_models
from stages.story.planning.choice import writer_of
from stages.text.auto import is_auto

_SERVER = (
    "A model of 3B parameters or more, on a GPU (`storycast init --profile gpu`) or a server "
    "(`--profile remote`), plans too, and writes longer scenes"
)


def _chosen(choice: Choice) -> Finding:
    """The small writer is what `auto` promises on a small machine, so it is no failure."""
    large, obstacle = choice.large, choice.obstacle
    if choice.before or not large:
        return Finding("writer", "ok", choice.why)
    if obstacle:
        return Finding(
            "writer",
            "warn",
            f"{choice.why}. Its plots come from a fixed stock",
            f"With {obstacle.cure}, {large.name} would plan each story from the premise. "
            f"{_SERVER}. To accept the small one, set `model: {choice.small.spec.model}`",
        )
    ahead = "" if choice.ready else ". `storycast fetch --tune` does that ahead of time"
    if not (choice.ready or large.converted):
        ahead += f"; the download is {size(large.download_bytes)}"
    return Finding("writer", "ok", f"{choice.why}{ahead}. {_SERVER}")


def check_writer(config: Config) -> Iterator[Finding]:
    if choice := choice_for(config):
        yield _chosen(choice)
    for spec in wanted_models(config).get("text", ())[:1]:
        if spec.backend == "transformers" and not is_auto(spec) and writer_of(spec) == "small":
            yield Finding(
                "writer",
                "ok",
                f"{spec.model} is named, so it is kept. It is not known to be large enough to plan "
                "stories; `model: auto` takes one that is, if this machine can carry it. "
                f"{_SERVER}",
            )
