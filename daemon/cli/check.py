"""`storycast check`: validates a config without loading a model."""

import argparse
import json
import math
import sys
import time

from daemon.channel.cuts import cuts
from daemon.cli.client import printable
from daemon.cli.options import add_config_arguments, loaded_from
from daemon.config.edits.export import as_yaml
from daemon.config.edits.history import history_file
from daemon.config.edits.layers import BY_COMMAND_LINE, RULE, Layered, with_edits
from daemon.config.load import module_folders
from daemon.config.masked import masked
from daemon.config.missing import missing
from daemon.config.schema import Config
from daemon.config.starter import schema_text
from daemon.config.state_folder import state_dir
from daemon.system.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--json", action="store_true", help="print the resolved config, with secrets masked"
    )
    parser.add_argument(
        "--yaml", action="store_true", help="print the config with its edits, and with no secret"
    )
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of the config")


def _show_edits(result: Layered) -> None:
    if not (result.applied or result.clashes or result.outranked):
        return
    print(f"edits: {history_file(state_dir(result.config))}. {RULE}")
    for key, value in result.applied.items():
        is_channel, is_show = key.count(".") == 1, key.count(".") == 3
        gone = value is False if is_channel else is_show and value is None
        print(f"{'removed' if gone else 'added' if is_channel else 'edited'}: {printable(key)}")
    for key in result.outranked:
        print(f"not in force: {printable(key)}: {BY_COMMAND_LINE}")


def _show_schedule(config: Config, channel: str) -> None:
    if not config.channels[channel].schedule:
        return
    table = config.timetable(channel)
    slot = table.at(time.time())
    now, then = (each.show or "its own stories" for each in (slot, table.after(slot)))
    at = f"{table.local(slot.end):%a %H:%M %Z}" if slot.end < math.inf else ""
    print(f"{channel}: {now} now, and {f'{then} from {at}' if at else 'always'}")


def run(args: argparse.Namespace) -> int:
    if args.schema:
        print(schema_text(), end="")
        return 0
    loaded = loaded_from(args)
    result = with_edits(loaded, thorough=True)
    config = result.config
    for warning in result.warnings():
        print(f"storycast: {printable(warning)}", file=sys.stderr)
    if args.yaml:
        # A config file is UTF-8, whatever the locale.
        sys.stdout.buffer.write(as_yaml(config, loaded.with_variables, result.applied).encode())
        return 0
    source = args.config or "defaults"
    if lacking := missing(config, module_folders(args.config)):
        raise UsageError("\n".join(f"{source}: {key}: {problem}" for key, problem in lacking))
    if args.json:
        print(json.dumps(masked(config), indent=2))
        return 0
    cut = [*cuts(config)]
    print(f"{source}: valid")
    print(f"channels: {', '.join(config.channels)}")
    for name in config.channels:
        _show_schedule(config, name)
    for kind, specs in config.models:
        names = (f"{spec.backend} {spec.model or ''}".strip() for spec in specs)
        print(f"{kind}: {', then '.join(names)}")
    _show_edits(result)
    for channel, sentence in cut:
        print(f"cut from {channel}: {printable(sentence)}")
    if cut:
        print("To keep a sentence, add the word that is refused in it to `moderation.allow`.")
    if config.moderation.judge and any(each.read for each in config.personas().values()):
        print("The rating may cut more. `storycast tell` names each sentence that it refuses.")
    return 0
