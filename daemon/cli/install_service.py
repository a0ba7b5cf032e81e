"""`storycast install-service`: installs the systemd unit for this environment."""

import argparse
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from daemon.config.load import MAX_FILE_BYTES, load_config
from daemon.config.profiles import find_config
from daemon.config.schema import Config
from daemon.install import manager, sandbox
from daemon.install.layout import Layout
from daemon.install.unit import USER, make_unit
from daemon.install.variables import read_variables
from daemon.system.errors import Failure, UsageError
from stages.runtime.textfile import TextFileError, read_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--user", action="store_true", help="for this user, not the whole system")
    parser.add_argument(
        "-c",
        "--config",
        type=Path,
        metavar="FILE",
        help="the config to run, left where it is (default: storycast/config.yaml in /etc, "
        "or with --user in ~/.config)",
    )
    parser.add_argument("--print", action="store_true", help="show the unit, and change nothing")
    parser.add_argument(
        "--root", type=Path, metavar="FOLDER", help="write under this folder, and start nothing"
    )
    parser.add_argument("--no-start", action="store_true", help="do not enable or start it")
    parser.add_argument(
        "--force", action="store_true", help="replace a unit that was edited, and keep a copy"
    )


def _load(file: Path | None, variables_file: Path) -> tuple[Config, list[str]]:
    """The config, and what the service would lack to read it."""
    variables = {}
    with suppress(TextFileError):
        variables = read_variables(read_text(variables_file, MAX_FILE_BYTES))
    try:
        return load_config(file, (), variables), []
    except UsageError as error:
        lack = f"The service reads variables from {variables_file} only. Add these there:\n{error}"
    try:
        return load_config(file, (), {**os.environ, **variables}), [lack]
    except UsageError as error:
        advice = f"\nExport each variable, or put it in {variables_file}"
        raise UsageError(f"{error}{advice * ('is not set' in str(error))}") from None


def _closed(path: Path) -> str:
    cure = f"chmod {'-R ' * path.is_dir()}o+rX {shlex.quote(str(path))}"
    return f"The user {USER} may not read {path}. Move it, use --user, or allow it: {cure}"


def _start(args: argparse.Namespace, state: Path | None, changed: bool, blocked: bool) -> None:
    to_do = manager.registering(args.user, state)
    starting = manager.starting(args.user, changed)
    if args.root is None and manager.systemd_runs(args.user):
        wait = args.no_start or blocked
        for command in to_do if wait else to_do + starting:
            manager.carry_out(command)
        to_do = starting if wait else []
    else:
        to_do += starting
        if args.root is None:
            print(f"systemd is not running here{' for this user' * args.user}.")
    if to_do:
        print("To start it, run:", *(f"  {shlex.join(each)}" for each in to_do), sep="\n")
    print(f"To follow it: journalctl {'--user ' * args.user}-fu storycast")
    if args.user:
        print("To keep it running while you are logged out: loginctl enable-linger")


def run(args: argparse.Namespace) -> int:
    if not (args.user or args.print or args.root or os.geteuid() == 0):
        raise Failure(
            "a system service is installed by root. Use --user, or run: "
            f"sudo {shlex.join([sys.executable, '-m', 'daemon', *sys.argv[1:]])}"
        )
    layout = Layout(args.user, (args.root or Path("/")).absolute())
    file = Path(os.path.abspath(find_config(args.config))) if args.config else layout.config
    on_disk = file if args.config else layout.on_disk(file)
    exists = args.config or os.path.exists(on_disk)
    config, obstacles = _load(on_disk if exists else None, layout.on_disk(layout.variables))

    shown: list[Path] = []
    if not args.user:
        needed = [*sandbox.program_paths(), *sandbox.config_paths(file, config)]
        shown = sandbox.to_show(needed)
        obstacles += map(_closed, sandbox.closed_to_service(needed, shown))
        if (state := config.state_dir) and not sandbox.open_to_service(state, writing=True):
            cure = f"chown -R {USER}: {shlex.quote(str(state))}"
            obstacles.append(f"The user {USER} may not write to state_dir. Allow it: {cure}")
    unit = make_unit(file, layout.variables, args.user, shown, config.state_dir, bool(config.ray))
    if args.print:
        print(unit, end="")
        for obstacle in obstacles:
            print(obstacle, file=sys.stderr)
        return 0

    changed = layout.put_unit(unit, args.force)
    if not args.config:
        layout.put_config()
    layout.put_variables()
    if not args.user:
        layout.put_account()
    print(f"The service runs {file}")
    if file in shown:
        print("Of that folder it sees this file alone, so an edit needs a restart, not a reload.")
    _start(args, config.state_dir, changed, bool(obstacles))
    if obstacles:
        raise Failure("\n".join(["the service is installed, but cannot start yet.", *obstacles]))
    return 0
