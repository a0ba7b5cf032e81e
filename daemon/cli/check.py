"""`storycast check`: validates a config without loading a model."""

import argparse
import json

from daemon.channel.cuts import cuts
from daemon.cli.client import printable
from daemon.cli.options import add_config_arguments, config_from
from daemon.config.load import module_folders
from daemon.config.masked import masked
from daemon.config.missing import missing
from daemon.config.starter import schema_text
from daemon.system.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--json", action="store_true", help="print the resolved config, with secrets masked"
    )
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of the config")


def run(args: argparse.Namespace) -> int:
    if args.schema:
        print(schema_text(), end="")
        return 0
    config = config_from(args)
    source = args.config or "defaults"
    if lacking := missing(config, module_folders(args.config)):
        raise UsageError("\n".join(f"{source}: {key}: {problem}" for key, problem in lacking))
    if args.json:
        print(json.dumps(masked(config), indent=2))
        return 0
    cut = [*cuts(config)]
    print(f"{source}: valid")
    print(f"channels: {', '.join(config.channels)}")
    for kind, specs in config.models:
        names = (f"{spec.backend} {spec.model or ''}".strip() for spec in specs)
        print(f"{kind}: {', then '.join(names)}")
    for channel, sentence in cut:
        print(f"cut from {channel}: {printable(sentence)}")
    if cut:
        print("To keep a sentence, add the word that is refused in it to `moderation.allow`.")
    if config.moderation.judge and any(each.read for each in config.channels.values()):
        print("The rating may cut more. `storycast tell` names each sentence that it refuses.")
    return 0
