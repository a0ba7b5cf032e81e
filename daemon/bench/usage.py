"""What a running daemon and its workers use for each second of story that they make."""

import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from daemon.bench.trial import Trial


@dataclass(frozen=True)
class Reading:
    at_s: float
    cpu_s: dict[str, float]
    """By the kind of model; the rest is the `daemon`'s."""
    memory_gib: float
    """Pages that processes share count once."""
    buffers_s: float
    dead_air_s: float
    channels: int


def read(daemon: Trial) -> Reading:
    status = daemon.status()
    kinds = {model["pid"]: kind for kind, model in status["models"].items()}
    cpu_s, memory = dict.fromkeys((*status["models"], "daemon"), 0.0), 0
    for process in daemon.family():
        with suppress(psutil.Error):
            cpu_s[kinds.get(process.pid, "daemon")] += sum(process.cpu_times()[:2])
            memory += process.memory_full_info().pss
    channels = status["channels"].values()
    return Reading(
        *(time.monotonic(), cpu_s, memory / 2**30),
        buffers_s=sum(each["buffer_s"] for each in channels),
        dead_air_s=sum(each["dead_air_s"] for each in channels),
        channels=len(channels),
    )


def cores_per_channel(first: Reading, last: Reading) -> dict[str, float]:
    """The models are charged for what they made, also if that went into the buffer."""
    open_s = (last.at_s - first.at_s) * last.channels
    made_s = open_s - (last.dead_air_s - first.dead_air_s) + last.buffers_s - first.buffers_s
    return {
        role: (used_s - first.cpu_s[role]) / (open_s if role == "daemon" else max(made_s, 1.0))
        for role, used_s in last.cpu_s.items()
    }
