"""`storycast send`: one command to a running daemon."""

import argparse
import json
import re
from typing import get_args

from daemon.api.commands import Refused, parse_command
from daemon.api.status import Kind
from daemon.cli.client import Client, add_client_arguments
from daemon.system.errors import UsageError

# The key that each action's TEXT fills.
_TEXT_KEYS = {
    "suggest": "text",
    "approve": "id",
    "reject": "id",
    "pause": None,
    "resume": None,
    "skip": None,
    "new_story": None,
    "play": "show",
    "end_play": None,
    "dump": "story",
    "vote": "option",
    "rebuild": "model",
    "drill": "fault",
}
_NUMBERS = ("story", "option")
_OPTIONAL = ("story", "show")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=_TEXT_KEYS, metavar="ACTION", help=", ".join(_TEXT_KEYS))
    parser.add_argument(
        "text",
        nargs="?",
        metavar="TEXT",
        help="the suggestion or its id, the show, a story's or an option's number, the model or "
        "the fault",
    )
    parser.add_argument("--model", choices=get_args(Kind), help="for rebuild and drill")
    parser.add_argument("--stories", type=int, metavar="N", help="for play (default: 1)")
    add_client_arguments(parser)


def run(args: argparse.Namespace) -> int:
    payload: dict[str, object] = {"action": args.action}
    key = _TEXT_KEYS[args.action]
    if args.model:
        if key not in ("model", "fault"):
            raise UsageError(f"{args.action} takes no --model")
        payload["model"] = args.model
    if args.stories is not None:
        if args.action != "play":
            raise UsageError(f"{args.action} takes no --stories")
        payload["stories"] = args.stories
    if args.text is not None:
        if key is None or key in payload:
            raise UsageError(f"{args.action} takes no TEXT here")
        is_number = key in _NUMBERS and re.fullmatch(r"[0-9]{1,18}", args.text)
        payload[key] = int(args.text) if is_number else args.text
    if key and key not in (*payload, *_OPTIONAL):
        raise UsageError(
            f"{args.action} needs its {key}: storycast send {args.action} {key.upper()}"
        )
    try:
        parse_command(json.dumps(payload).encode())
    except Refused as refused:
        raise UsageError(refused.error) from None
    Client.from_arguments(args).command(payload)
    print(json.dumps({"ok": True}))
    return 0
