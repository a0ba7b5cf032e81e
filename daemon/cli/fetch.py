"""`storycast fetch`: downloads the models."""

import argparse
import asyncio
import os
from collections.abc import Callable, Iterator

from daemon.api.status import Kind
from daemon.cli.options import add_config_arguments, config_from
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import prepare
from daemon.config.schema import Config
from daemon.models.auto.choice import Choice
from daemon.models.auto.machine import choice_for, with_writers
from daemon.models.auto.preparing import prepare_writer
from daemon.models.auto.voice import spec_of_voice, voice_choice
from daemon.models.roster import wanted_models
from daemon.workers.kinds import backend_class, threads_for
from daemon.workers.process import launch_process
from stages.backend import Context, ModelSpec
from stages.faults import Fault
from stages.speech.piper import DEFAULT_VOICE
from stages.speech.piper_files import find_voice
from stages.speech.piper_languages import misfit, needs_other_voice, voice_for
from stages.speech.piper_troupe import FEMALE, MALE
from stages.story.planning.choice import plans, writer_of
from stages.story.world import is_english
from stages.text import meaning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--tune",
        action="store_true",
        help="also convert the models for this CPU now, which `run` would do in the background",
    )


def _downloads(config: Config) -> Iterator[tuple[Kind, ModelSpec]]:
    for kind, specs in wanted_models(config).items():
        yield from ((kind, spec) for spec in specs)
    voices = {voice for channel in config.personas().values() for voice in channel.voices()}
    for voice in sorted(voices):
        if (spec := spec_of_voice(config, voice)) not in config.models.speech:
            yield "speech", spec


def _unvoiced_languages(config: Config) -> list[str]:
    """Those for which Piper is to choose a voice."""
    preferred = config.models.speech[0]
    if preferred.backend != "piper":
        return []
    languages = {each.language_tag for each in config.personas().values() if each.voice is None}
    return sorted(
        tag for tag in languages if needs_other_voice(preferred.model or DEFAULT_VOICE, tag)
    )


def _fetch_troupe(config: Config, line: ProgressLine) -> None:
    """Their absence is no failure, since other voices stand in for them."""
    preferred = config.models.speech[0]
    own = preferred.model or DEFAULT_VOICE
    if preferred.backend != "piper" or misfit(own, "en"):
        return
    if any(each.character_voices and is_english(each) for each in config.personas().values()):
        for voice in sorted({*FEMALE, *MALE} - {own}):
            try:
                find_voice(voice, line.update)
                line.say(f"speech: {voice} is ready")
            except Fault:
                line.say(
                    f"speech: {voice} cannot be had now, so another voice plays its characters"
                )


def _fetch_better_voice(config: Config, line: ProgressLine) -> None:
    """Nobody asked for it by name, so its absence is no failure either."""
    choice = voice_choice(config)
    try:
        if choice.kokoro:
            backend_class("speech", "kokoro").fetch(choice.kokoro, line.update)
        if choice.why:
            line.say(f"speech: {choice.why}")
    except Fault as fault:
        line.say(f"speech: Piper speaks, because Kokoro cannot: {fault.detail}")


def _may_plan(config: Config) -> bool:
    inventing = [channel for channel in config.personas().values() if channel.read is None]
    return any(plans(each, writer_of(spec)) for each in inventing for spec in config.models.text)


async def _timed(choice: Choice, progress: Callable[[str], None]) -> Choice:
    """Do now what the daemon would do in the background. A refusal on speed is checked again."""
    again = bool(choice.obstacle and choice.obstacle.measured_at and not choice.before)
    while again or (choice.worth_preparing and not choice.ready):
        writer, again = choice.next_to_time, False
        choice = choice.measured(writer, await prepare_writer(writer, launch_process, progress))
    return choice


def run(args: argparse.Namespace) -> int:
    prepare(args)
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    line = ProgressLine()
    failed = False
    config = config_from(args)
    if choice := choice_for(config):
        try:
            choice = asyncio.run(_timed(choice, line.update)) if args.tune else choice
        except Fault as fault:
            line.say(f"text: {fault.detail}")
            failed = True
        line.say(f"text: auto: {choice.why}")
        large = choice.ready or (choice.worth_preparing and not failed)
        config = with_writers(config, choice.specs(large))
    for kind, spec in _downloads(config):
        try:
            backend = backend_class(kind, spec.backend)
            if fetch := getattr(backend, "fetch", None):
                line.update(f"{kind}: looking for {spec.model or spec.backend}")
                fetch(spec, line.update)
                line.say(f"{kind}: {spec.model or spec.backend} is ready")
            context = Context(threads_for(kind, spec), progress=line.update)
            if args.tune and hasattr(backend, "tune") and context.allows_tuning(spec):
                verdict = backend.tune(spec, context)
                line.say(f"{kind}: {verdict.runtime or 'the plain model stays'}: {verdict.detail}")
        except Fault as fault:
            line.say(f"{kind}: {fault.detail}")
            failed = True
        except (OSError, MemoryError, RuntimeError) as error:
            line.say(f"{kind}: {spec.model} could not be prepared: {type(error).__name__}: {error}")
            failed = True
    for language in _unvoiced_languages(config):
        try:
            find_voice(voice := voice_for(language, line.update), line.update)
            line.say(f"speech: {voice} is ready")
        except Fault as fault:
            line.say(f"speech: {fault.detail}")
            failed = True
    _fetch_troupe(config, line)
    _fetch_better_voice(config, line)
    if _may_plan(config):
        try:
            meaning.fetch(line.update)
            line.say(f"text: {meaning.MODEL} is ready")
        except Fault as fault:
            line.say(f"text: {fault.detail}")
            failed = True
    return int(failed)
