"""`storycast say`: a text, as a channel would speak it."""

import argparse
import wave
from pathlib import Path

from daemon.app.say import say
from daemon.cli.options import (
    add_channel_choice,
    add_config_arguments,
    chosen_channel,
    config_from,
    with_show,
)
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import interrupt_on_sigterm, prepare
from daemon.system.errors import Failure, UsageError
from daemon.system.tasks import run_to_the_end
from stages.segment import SAMPLE_RATE, Speech
from stages.speech.spoken_form.form import spoken_form
from stages.story.voices import lines_of_text, speech_job

_MOST_CHARACTERS = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("text", metavar="TEXT", help="as it would be written in a story")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="a .wav")
    add_channel_choice(parser)


def _save(output: Path, speech: Speech) -> None:
    try:
        with output.open("wb") as file, wave.open(file, "wb") as wav:
            wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            wav.writeframes(speech.pcm)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror or error}") from None


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = config_from(args)
    channel, output = chosen_channel(args, config), args.output
    config = with_show(args, config, channel)
    if len(args.text) > _MOST_CHARACTERS:
        raise UsageError(f"TEXT may have at most {_MOST_CHARACTERS:,} characters")
    if output.suffix.lower() != ".wav":
        raise UsageError(f"{output}: the name must end in .wav")
    if not output.parent.is_dir():
        raise UsageError(f"{output}: there is no folder {output.parent}")
    persona = config.channels[channel]
    job = speech_job(lines_of_text(args.text, persona), persona)
    if not job.lines:
        raise UsageError("TEXT has no letter or digit, so there is nothing to say")

    def show(speech: Speech) -> None:
        _save(output, speech)
        for line in job.lines:
            said = spoken_form(line.text, job.language, job.pronounce).text
            print(f"{line.speaker or 'narrator'}: {said}")
        print(f"{output}: {speech.duration_s:.1f} s")

    interrupt_on_sigterm()
    run_to_the_end(say(config, channel, job.lines, show, ProgressLine().update))
    return 0
