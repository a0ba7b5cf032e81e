"""Works out from the measured rows how many channels this machine can carry."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from daemon.api.status import Kind

# A repair must refill the buffer, which takes more than keeping it full.
HEADROOM = 0.2
USUAL_SEGMENT_S = 10.0
# An allowance for a text cache, a buffer, an encoder and its frames.
_CHANNEL_GIB = 0.25


@dataclass(frozen=True)
class Machine:
    cores: float
    memory_gib: float
    threads: Mapping[Kind, int]
    """Of each model's one worker, which no number of channels can push further."""


@dataclass(frozen=True)
class Capacity:
    channels: int
    limited_by: str
    cores_each: float
    """For one channel that someone watches."""


def capacity(ours: Mapping[str, float], machine: Machine, picture_s: float) -> Capacity | None:
    """`ours` has the value of each row by its key. `None` if a needed one is missing."""
    try:
        text = ours["text.core_s_per_aired_s"] if "text" in machine.threads else 0.0
        others: dict[Kind, float] = {
            "image": ours["image.core_s_per_picture"] / max(picture_s, USUAL_SEGMENT_S),
            "speech": ours["speech.core_s_per_aired_s"],
        }
        playout = ours["video.cores_moving"]
    except KeyError:
        return None
    # Jobs go together when they wait for each other, as they do on a full machine.
    batched = min(text, ours.get("text.batched_core_s_per_aired_s", text))

    def limits(text: float) -> dict[str, float]:
        usable = 1 - HEADROOM
        models: dict[Kind, float] = {"text": text, **others}
        most = {"the cores": usable * machine.cores / (sum(models.values()) + playout)}
        for kind, cores in models.items():
            most[f"the {kind} worker"] = usable * machine.threads.get(kind, 1) / max(cores, 1e-6)
        first_gib = ours.get("channel.memory_gib", _CHANNEL_GIB)
        most["memory"] = 1 + (usable * machine.memory_gib - first_gib) / _CHANNEL_GIB
        return most

    most = limits(batched) if min(limits(batched).values()) >= 4 else limits(text)
    limit = min(most, key=most.__getitem__)
    return Capacity(max(0, math.floor(most[limit])), limit, text + sum(others.values()) + playout)
