"""The options of every subcommand that reads the config."""

import argparse
from pathlib import Path

from daemon.config.load import load_config
from daemon.config.schema import Config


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


def config_from(args: argparse.Namespace) -> Config:
    return load_config(args.config, args.overrides)
