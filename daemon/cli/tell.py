"""`storycast tell`: a channel's text alone, through the same teller and gate."""

import argparse
import json
import shutil
import sys
import textwrap

from daemon.app.tell import tell
from daemon.cli.options import (
    add_channel_arguments,
    add_config_arguments,
    channel_from,
    config_from,
    with_show,
)
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import interrupt_on_sigterm, prepare
from daemon.system.tasks import run_to_the_end
from stages.segment import Passage
from stages.speech.spoken_form.form import spoken_form
from stages.story.persona import Persona
from stages.story.voices import speech_job

_WIDEST = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_channel_arguments(parser)
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed and models give the same stories"
    )


def _as_json(passage: Passage, persona: Persona) -> str:
    job = speech_job(passage.lines, persona)
    lines = [
        {
            "text": spoken_form(line.text, job.language, job.pronounce).text,
            "speaker": line.speaker,
            "voice": line.voice or line.role or None,
        }
        for line in job.lines
    ]
    return json.dumps(
        {
            "story": passage.story,
            "title": passage.title,
            "text": passage.text,
            "scene": passage.scene,
            "lines": lines,
        },
        ensure_ascii=False,
    )


def _as_text(passage: Passage) -> str:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    heading = f"\n{passage.story}. {passage.title}".rstrip() + "\n\n" if passage.opens_story else ""
    # The escape clears what is left of a progress line.
    return f"\x1b[K{heading}{textwrap.fill(passage.text, width)}\n"


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = config_from(args)
    channel = channel_from(args, config)
    config = with_show(args, config, channel)
    interrupt_on_sigterm()
    persona = config.channels[channel]

    def show(passage: Passage) -> None:
        print(_as_text(passage) if sys.stdout.isatty() else _as_json(passage, persona), flush=True)

    try:
        run_to_the_end(
            tell(config, channel, args.minutes * 60, args.seed, show, ProgressLine().update)
        )
    except* BrokenPipeError:
        raise BrokenPipeError from None
    return 0
