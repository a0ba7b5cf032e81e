"""Whether each channel's rating is held as well as its owner may suppose."""

from collections.abc import Iterator

from daemon.config.schema import Config
from daemon.doctor.finding import Finding
from daemon.models.roster import wanted_models
from stages.rating.protocol import VARIABLE


def check_ratings(config: Config) -> Iterator[Finding]:
    judged = "rating" in wanted_models(config)
    for key, channel in config.personas("rating", "language").items():
        if channel.rating != "children":
            continue
        rated = f"{key} is rated for children"
        if not judged:
            cure = (
                f"Unset {VARIABLE}" if config.moderation.judge else "Set moderation.judge to true"
            )
            detail = f"{rated}, but the judge is off, so only single words are refused"
            yield Finding("rating", "warn", detail, cure)
        elif channel.language_tag.partition("-")[0] != "en":
            detail = f"{rated}, and the judge misses more in {channel.language} than in English"
            cure = "Read what `storycast tell` gives for it before children hear it"
            yield Finding("rating", "warn", detail, cure)
        else:
            yield Finding("rating", "ok", f"{rated}, and the judge holds it to that")
