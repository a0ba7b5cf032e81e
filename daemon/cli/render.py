"""`storycast render`: the same pipeline into a video or a sound file, as fast as it can go."""

import argparse
from pathlib import Path

from daemon.app.episode import Script, episode, kind_of, script_paths
from daemon.app.render import render
from daemon.cli.options import (
    MAX_MINUTES,
    add_channel_arguments,
    add_config_arguments,
    channel_from,
    config_from,
    with_show,
)
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import interrupt_on_sigterm, prepare
from daemon.system.errors import UsageError
from daemon.system.tasks import run_to_the_end
from stages.playout.movie import SOUND_FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_channel_arguments(parser, minutes_required=False)
    parser.add_argument(
        "--stories", type=int, metavar="N", help="stop after N whole stories, or at a book's end"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help=f"an MP4, or sound alone if the name ends in .{', .'.join(SOUND_FORMATS)}",
    )


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = config_from(args)
    if args.minutes is None and args.stories is None:
        raise UsageError("say when to stop, with --minutes, --stories or both")
    if args.stories is not None and args.stories < 1:
        raise UsageError("--stories must be 1 or more")
    channel = channel_from(args, config)
    config = with_show(args, config, channel)
    output: Path = args.output
    seconds = 60 * (args.minutes or MAX_MINUTES)

    interrupt_on_sigterm()
    line, script = ProgressLine(), Script()
    with episode(output, kind_of(output), config.channels[channel], script=script) as movie:
        run_to_the_end(
            render(config, channel, movie, seconds, line.update, args.stories, script.add)
        )
    line.say(f"wrote {output}: {movie.duration_s:.0f} s")
    line.say("wrote {} and {}".format(*script_paths(output)))
    return 0
