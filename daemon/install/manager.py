"""The commands that make systemd run the installed unit."""

import os
import shlex
import subprocess
from pathlib import Path

from daemon.install.unit import USER
from daemon.system.errors import Failure

_TIMEOUT_S = 60
Command = list[str]


def systemd_runs(user: bool) -> bool:
    if not user:
        return Path("/run/systemd/system").is_dir()
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return bool(runtime and Path(runtime, "systemd").is_dir())


def registering(user: bool, state: Path | None) -> list[Command]:
    if user:
        return [["systemctl", "--user", "daemon-reload"]]
    folder = [["install", "-d", "-o", USER, "-g", USER, "-m", "750", str(state)]]
    return [
        ["systemd-sysusers", "storycast.conf"],
        *(folder if state and not state.exists() else []),
        ["systemctl", "daemon-reload"],
    ]


def starting(user: bool, changed: bool) -> list[Command]:
    """It does not wait: the first start downloads the models."""
    systemctl = ["systemctl", "--user"] if user else ["systemctl"]
    return [
        [*systemctl, "enable", "storycast"],
        [*systemctl, "--no-block", "restart" if changed else "start", "storycast"],
    ]


def carry_out(command: Command) -> None:
    print(f"running {shlex.join(command)}", flush=True)
    try:
        subprocess.run(command, stdin=subprocess.DEVNULL, timeout=_TIMEOUT_S, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise Failure(
            f"the files are in place, but `{shlex.join(command)}` failed: {error} "
            "Cure that, then install again"
        ) from None
