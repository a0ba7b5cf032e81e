"""What this machine and a config leave to the writer, and what the writer leaves to others."""

import math

import psutil

from daemon.config.schema import Config
from daemon.models.auto.choice import MOST_BUSY, Choice, Room, Writer, busy_share
from daemon.system.cgroups import cgroup_limit
from daemon.workers.kinds import threads_for
from daemon.workers.system import usable_cores
from stages.story.planning.choice import writer_of
from stages.text.auto import is_auto, writers
from stages.text.protocol import TextSpec
from stages.text.size import local_parameters
from stages.text.speed import kept_speed, kept_verdict

# Rough costs of the rest, from docs/performance.md. Pictures give way when cores are short.
_PLAYOUT_CORES = 0.2
_VOICE_CORES = 0.1
_SMALL_WRITER_CORES = 0.15
_DAEMON_BYTES = 200_000_000
_CHANNEL_BYTES = 100_000_000
_JUDGE_BYTES = 350_000_000
_BACKEND_BYTES = {
    "piper": 300_000_000,
    "kokoro": 900_000_000,
    "diffusers": 1_500_000_000,
    "transformers": 600_000_000,
}


def total_memory() -> float:
    return min(psutil.virtual_memory().total, cgroup_limit() or math.inf)


def _inventing(config: Config) -> int:
    """A channel's shows take turns, so they count as one."""
    return sum(
        any(channel.of_show(show).read is None for show in (None, *channel.shows))
        for channel in config.channels.values()
    )


def _on_ray(config: Config) -> bool:
    return bool(config.ray and config.ray.text)


def _room(config: Config, entry: TextSpec) -> Room:
    models, channels = config.models, len(config.channels)
    others = (*models.image[:1], *models.speech[:1], *config.moderation.classifier[:1])
    taken = _DAEMON_BYTES + channels * _CHANNEL_BYTES
    taken += sum(_BACKEND_BYTES.get(spec.backend, 0) for spec in others)
    taken += _JUDGE_BYTES * config.moderation.judge
    # The small writer is on air while the large one is prepared and loaded.
    memory = total_memory() - taken - _BACKEND_BYTES["transformers"]
    return Room(
        _inventing(config),
        usable_cores() - channels * (_PLAYOUT_CORES + _VOICE_CORES),
        min(memory, (entry.memory_limit_mb or math.inf) * 2**20),
    )


def _writer(entry: TextSpec, name: str) -> Writer:
    spec = entry.model_copy(update={"model": name})
    verdict = kept_verdict(spec)
    speed = kept_speed(spec, threads_for("text", spec))
    return Writer(spec, local_parameters(name) or 0, bool(verdict and verdict.runtime), speed)


def choice_for(config: Config) -> Choice | None:
    """By what has been measured so far. `None` if the config leaves nothing to choose."""
    specs = config.models.text
    index = next((n for n, spec in enumerate(specs) if is_auto(spec)), None)
    if index is None or not _inventing(config):
        return None
    entry, (small, large) = specs[index], writers()
    after = (
        spec.model_copy(update={"model": small}) if is_auto(spec) else spec
        for spec in specs[index + 1 :]
    )
    return Choice(
        specs[:index],
        _writer(entry, small),
        # This machine says nothing about a cluster's nodes, and is only their fallback.
        _writer(entry, large) if large and not _on_ray(config) else None,
        tuple(after),
        _room(config, entry),
    )


def with_writers(config: Config, specs: tuple[TextSpec, ...]) -> Config:
    return config.model_copy(update={"models": config.models.model_copy(update={"text": specs})})


def with_chosen_writer(config: Config) -> Config:
    """With the model named that `auto` stands for today."""
    choice = choice_for(config)
    return with_writers(config, choice.specs(choice.ready)) if choice else config


def _writer_cores(config: Config) -> float:
    spec, channels, speed = config.models.text[0], _inventing(config), None
    if not channels or spec.backend != "transformers" or _on_ray(config):
        return 0.0
    small = writer_of(spec) == "small"
    if (choice := choice_for(config)) and choice.large and choice.worth_preparing:
        small, speed = False, choice.large.speed
    if speed:
        return busy_share(speed, channels) * speed.cores
    threads = threads_for("text", spec)
    return min(_SMALL_WRITER_CORES * channels, threads) if small else MOST_BUSY * threads


def cores_left(config: Config) -> float:
    """For voices and pictures, after playout and the writer.

    A large writer that may yet take over counts with the most that it would be allowed.
    """
    playout = len(config.channels) * _PLAYOUT_CORES
    return max(usable_cores() - playout - _writer_cores(config), 0.0)


def memory_left(config: Config) -> float:
    """For a better voice, after the other models and the writer at its largest."""
    choice = choice_for(config)
    room = choice.room if choice else _room(config, config.models.text[0])
    spec = config.models.text[0]
    if choice and choice.large and choice.worth_preparing:
        return room.memory_bytes - choice.large.memory_bytes(room.channels)
    if choice or not room.channels or spec.backend != "transformers":
        return room.memory_bytes
    return room.memory_bytes - _writer(spec, spec.model or "").memory_bytes(room.channels)
