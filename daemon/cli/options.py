"""The options of every subcommand that reads the config."""

import argparse
import sys
from pathlib import Path

from daemon.config.edits.layers import with_edits
from daemon.config.load import Loaded, load
from daemon.config.schema import Config
from daemon.system.errors import UsageError

MAX_MINUTES = 24 * 60


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-c",
        "--config",
        type=Path,
        metavar="FILE",
        help="a config file, or the name of a shipped profile (default: the built-in settings)",
    )
    parser.add_argument(
        "--set",
        dest="overrides",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="replace one value, such as channels.main.temperature=0.7; VALUE is YAML",
    )


def loaded_from(args: argparse.Namespace) -> Loaded:
    """Without the edits, which change only channels and the time zone."""
    return load(args.config, args.overrides)


def config_from(args: argparse.Namespace) -> Config:
    """With the edits in its state folder, as the daemon has it."""
    result = with_edits(loaded_from(args))
    for warning in result.warnings():
        print(f"storycast: {warning}", file=sys.stderr)
    return result.config


def add_channel_choice(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--channel", help="which channel (default: the first)")
    parser.add_argument("--show", help="one of its shows (default: the channel's own stories)")


def chosen_channel(args: argparse.Namespace, config: Config) -> str:
    channel: str = args.channel or next(iter(config.channels))
    if channel not in config.channels:
        raise UsageError(f"--channel: choose from {', '.join(config.channels)}")
    return channel


def with_show(args: argparse.Namespace, config: Config, channel: str) -> Config:
    """The config in which the channel is nothing but the show that `--show` names, if any."""
    settings = config.channels[channel]
    if args.show is not None and args.show not in settings.shows:
        known = f"choose from {', '.join(settings.shows)}" if settings.shows else "it has none"
        raise UsageError(f"--show: {channel} has no such show; {known}")
    alone = settings.of_show(args.show).model_copy(update={"shows": {}, "schedule": ()})
    return config.model_copy(update={"channels": config.channels | {channel: alone}})


def add_channel_arguments(parser: argparse.ArgumentParser, minutes_required: bool = True) -> None:
    """For the subcommands that make so many minutes of one channel."""
    parser.add_argument(
        "--minutes",
        type=float,
        required=minutes_required,
        metavar="N",
        help="how long; the last segment is finished",
    )
    add_channel_choice(parser)


def channel_from(args: argparse.Namespace, config: Config) -> str:
    channel = chosen_channel(args, config)
    if args.minutes is not None and not 0 < args.minutes <= MAX_MINUTES:
        raise UsageError(f"--minutes must be above 0 and at most {MAX_MINUTES}")
    return channel
