"""The `storycast` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence

from daemon.observe.logs import in_json
from daemon.system.errors import Failure

SUBCOMMANDS = {
    "run": "run the daemon",
    "init": "write a commented config to start from",
    "check": "validate a config without loading a model",
    "fetch": "download the models",
    "render": "make a video or a sound file, with subtitles, as fast as possible",
    "tell": "print a channel's text alone, as fast as it comes",
    "say": "speak a text into a WAV file, as a channel would",
    "paint": "paint one scene, given in plain words, as a channel would",
    "segment": "cut a text file into segments",
    "inspect": "run the output checks on pictures and WAV files",
    "status": "show the state of a running daemon",
    "links": "show the addresses for TV apps, podcast apps and speakers",
    "send": "send a command to a running daemon",
    "suggestions": "list the suggestions that wait for approval",
    "buffer": "show what is written and has not aired yet",
    "dumps": "show what `send dump` has taken off the air",
    "drill": "damage a model of a running daemon and watch the repair",
    "export": "write a past story as an illustrated HTML book, an MP4 or an MP3",
    "backup": "write the stories and incidents to one file, also while on air",
    "restore": "put a backup in the place of the store, which is kept",
    "doctor": "examine this machine and the config, and name the cure for each finding",
    "bench": "measure each stage beside its peer, and say how many channels this machine carries",
    "install-service": "install the systemd unit for this environment",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["run"]:
        # Imports take a second, and until the daemon has its handlers these would kill it.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    parser = argparse.ArgumentParser(
        prog="storycast", description="An endless illustrated, spoken story."
    )
    subparsers = parser.add_subparsers(dest="subcommand", required=True, metavar="COMMAND")
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        # Only the chosen one is imported, so that each starts quickly.
        if words[:1] == [name]:
            module = importlib.import_module(f"daemon.cli.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except Failure as failure:
        if in_json():
            logging.getLogger(__name__).error("%s", failure)
        else:
            print(f"storycast: {failure}", file=sys.stderr)
        return failure.exit_status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return 130
    return status
