"""`storycast drill`: damages a model of a running daemon, and prints the timeline of the repair."""

import argparse
import time
from typing import Any, get_args

from daemon.api.commands import Drill, Refused
from daemon.api.drills import DRILLS, drill_target
from daemon.api.status import Kind
from daemon.cli.client import Client, add_client_arguments
from daemon.system.errors import Failure, UsageError

_POLL_S = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("fault", choices=DRILLS, metavar="FAULT", help=", ".join(DRILLS))
    parser.add_argument(
        "--model", choices=get_args(Kind), help="default: the model that the fault belongs to"
    )
    parser.add_argument(
        "--timeout", type=float, default=300, metavar="SECONDS", help="default: %(default)s"
    )
    add_client_arguments(parser)


def _dead_air_s(status: dict[str, Any]) -> float:
    return float(sum(channel["dead_air_s"] for channel in status["channels"].values()))


def run(args: argparse.Namespace) -> int:
    try:
        model = drill_target(Drill(fault=args.fault, model=args.model))
    except Refused as refusal:
        raise UsageError(f"--{refusal}") from None
    if not args.timeout > 0:
        raise UsageError("--timeout must be above 0")
    client = Client.from_arguments(args)
    before = client.status()
    earlier = {incident["id"] for incident in client.incidents()}
    client.command({"action": "drill", "model": model, "fault": args.fault})
    began = time.monotonic()
    told: set[tuple[str, str, int]] = set()

    def tell(event: str, text: str, incident: str = "", number: int = 0) -> None:
        if (event, incident, number) not in told:
            told.add((event, incident, number))
            print(f"{time.monotonic() - began:6.1f} s  {event:<9} {text}", flush=True)

    tell("injected", f"{args.fault} into the {model} model")
    lowest_s = float("inf")
    while time.monotonic() - began < args.timeout:
        status = client.status()
        lowest_s = min(lowest_s, *(each["buffer_s"] for each in status["channels"].values()))
        for incident in client.incidents():
            # A mere retry is an unlucky prompt that happened to come now.
            rebuilding = {*incident["remedies"]} - {"retry", "set_aside"}
            if incident["id"] in earlier or incident["model"] != model or not rebuilding:
                continue
            tell("detected", f"{incident['fault']}: {incident['detail']}", incident["id"])
            for number, remedy in enumerate(incident["remedies"]):
                tell("remedy", remedy, incident["id"], number)
            if incident["repair_s"] is not None:
                tell("repaired", f"{incident['repair_s']:.1f} s after detection")
                dead_air_s = _dead_air_s(status) - _dead_air_s(before)
                print(f"lowest buffer {lowest_s:.1f} s, dead air {dead_air_s:.1f} s")
                return 0
        time.sleep(_POLL_S)
    raise Failure(
        f"no repair within {args.timeout:.0f} s. Damage shows at the model's next job, "
        "and a paused channel gives it none"
    )
