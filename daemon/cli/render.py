"""`storycast render`: the same pipeline into an MP4, as fast as it can go."""

import argparse
import signal
from pathlib import Path

from daemon.app.render import render
from daemon.cli.options import (
    add_channel_arguments,
    add_config_arguments,
    channel_from,
    config_from,
)
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import prepare
from daemon.system.errors import Failure, UsageError
from daemon.system.tasks import run_to_the_end
from stages.playout.movie import Movie


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_channel_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = config_from(args)
    channel = channel_from(args, config)
    output: Path = args.output
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"-o: {output} must name a file in a folder that exists")

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    line = ProgressLine()
    settings = config.channels[channel]
    # An earlier file of that name stays until the new one is whole.
    partial = output.with_name(f"{output.stem}.partial.mp4")
    movie = None
    try:
        partial.touch()
        with Movie(partial, settings.video, settings.music) as movie:
            run_to_the_end(render(config, channel, movie, args.minutes * 60, line.update))
        partial.replace(output)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror}") from None
    finally:
        if partial.exists() and movie and movie.duration_s:
            line.say(f"the first {movie.duration_s:.0f} s are in {partial}")
        elif partial.exists():
            partial.unlink()
    line.say(f"wrote {output}: {movie.duration_s:.0f} s")
    return 0
