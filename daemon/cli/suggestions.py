"""`storycast suggestions`: those that wait for approval."""

import argparse
import json

from daemon.cli.client import Client, add_client_arguments, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print them as the daemon gives them")
    add_client_arguments(parser)


def run(args: argparse.Namespace) -> int:
    waiting = Client.from_arguments(args).suggestions()
    if args.json:
        print(json.dumps(waiting, indent=2))
        return 0
    for each in waiting:
        print(printable(f"{each['id']}  {each['from']}  {each['text']}"))
    if not waiting:
        print("No suggestion is waiting for approval.")
    return 0
