"""`storycast status`: the state of a running daemon."""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

from daemon.cli.client import Client, add_client_arguments, printable
from daemon.system.errors import Failure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_client_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, as is done into a pipe")


def _summary(status: dict[str, Any]) -> Iterator[str]:
    yield status["state"].replace("_", " ")
    for warning in status["warnings"]:
        yield f"  warning: {warning}"
    yield ""
    for kind, model in status["models"].items():
        name = " ".join(filter(None, (model["backend"], model["model"])))
        yield f"{kind:<11}{model['state']:<11}{name}, rebuilds {model['rebuilds']}"
        if model["detail"]:
            yield f"{'':<11}{model['detail']}"
        if model.get("choice"):
            yield f"{'':<11}auto: {model['choice']}"
    for name, channel in status["channels"].items():
        yield ""
        title = f": {channel['title']}" if channel["title"] else ""
        # A daemon of an earlier release has fewer keys.
        keys = ("paused", "resting", "rerun", "unspoken")
        marks = "".join(f" ({key})" for key in keys if channel.get(key))
        yield f"{name}{marks}{title}"
        if slot := channel.get("next_slot"):
            now, then = (each["show"] or "its own stories" for each in (channel, slot))
            yield f"  schedule: {now}, then {then} from {slot['at']}"
        yield (
            f"  buffer {channel['buffer_s']:.1f} s, dead air {channel['dead_air_s']:.1f} s, "
            f"segments {channel['segments_aired']}, viewers {channel['viewers']}"
        )
        if "reserve_s" in channel:
            yield (
                f"  reserve {channel['reserve_s'] / 60:.0f} min, "
                f"reruns {channel['rerun_s']:.0f} s, "
                f"unspoken segments {channel['segments_unspoken']}"
            )
        for output in channel["outputs"]:
            yield f"  {output['name']}: {output['state']} {output['detail']}".rstrip()
        if channel["text"]:
            yield f"  > {channel['text']}"


def run(args: argparse.Namespace) -> int:
    status = Client.from_arguments(args).status()
    if args.channel:
        if args.channel not in status["channels"]:
            names = printable(", ".join(status["channels"]))
            raise Failure(f"there is no channel {args.channel!r}; the daemon has {names}")
        status["channels"] = {args.channel: status["channels"][args.channel]}
    if args.json or not sys.stdout.isatty():
        print(json.dumps(status))
    else:
        print("\n".join(map(printable, _summary(status))))
    return 0
