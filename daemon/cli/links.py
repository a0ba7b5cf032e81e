"""`storycast links`: the addresses to give to TV apps, podcast apps and speakers."""

import argparse
import json

from daemon.app.addresses import is_local
from daemon.cli.client import Client, add_client_arguments, printable
from daemon.system.errors import Failure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_client_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print them as JSON")


def run(args: argparse.Namespace) -> int:
    client = Client.from_arguments(args)
    links = client.links()
    if (name := client.channel) is not None:
        if name not in links["channels"]:
            raise Failure(
                f"there is no channel {name!r}; choose from {', '.join(links['channels'])}"
            )
        links["channels"] = {name: links["channels"][name]}
    if args.json:
        print(json.dumps(links, indent=2))
        return 0
    lines = [f"Playlist   {links['playlist']}", f"Guide      {links['guide']}"]
    for channel in links["channels"].values():
        lines += ["", channel["title"]]
        kinds = [kind for kind in ("video", "audio", "podcast") if channel[kind]]
        lines += [f"  {kind.title():<9}{channel[kind]}" for kind in kinds]
    if is_local(links["playlist"]):
        lines += [
            "",
            "Only this machine can open these. For others, set http.listen and http.token.",
        ]
    print("\n".join(map(printable, lines)))
    return 0
