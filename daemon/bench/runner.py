"""Runs each stage of the benchmark in a process of its own, which gives its memory back."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress

from daemon.bench.rows import Row
from daemon.config.schema import Config
from daemon.workers.spawning import LIBRARY_SETTINGS

STAGES = {
    "text": "the text model",
    "image": "the image model",
    "speech": "the voice",
    "video": "playout",
    "viewers": "WebRTC viewers",
    "channel": "the whole channel",
    "restart": "replacing a worker",
}
# Enough for a first download and a conversion on a slow machine.
_DEADLINE_S = 3600


def failed(stage: str, reason: str) -> list[Row]:
    return [Row(f"{stage}.failed", STAGES[stage].capitalize(), "", None, note=reason)]


def run_stage(stage: str, config: Config, quick: bool) -> list[Row]:
    """The config goes through a pipe, because it may hold secrets."""
    path = os.pathsep.join(filter(None, sys.path))
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "daemon.bench", stage, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**LIBRARY_SETTINGS, **os.environ, "PYTHONPATH": path},
        process_group=0,
    ) as child:
        try:
            answer, _ = child.communicate(pickle.dumps((config, quick)), _DEADLINE_S)
        except subprocess.TimeoutExpired:
            return failed(stage, f"it took more than {_DEADLINE_S // 60} minutes")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode:
        return failed(stage, f"its process ended with status {child.returncode}")
    rows: list[Row] = pickle.loads(answer)
    return rows
