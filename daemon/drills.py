"""The faults that a drill can inject, and the models that each applies to."""

from daemon.commands import Drill, Refused
from daemon.status import Kind

_ANY: tuple[Kind, ...] = ("text", "image", "speech", "moderation")

DRILLS: dict[str, tuple[Kind, ...]] = {
    "zero_logits": ("text",),
    "nan_logits": ("text",),
    "weight_drift": ("text", "image", "speech"),
    "stale_cache": ("text",),
    "repeat": ("text",),
    "black_frames": ("image",),
    "nan_weights": ("image",),
    "noise": ("image", "speech"),
    "silence": ("speech",),
    "hang": _ANY,
    "crash": _ANY,
    "leak": _ANY,
}


def drill_target(drill: Drill) -> Kind:
    kinds = DRILLS.get(drill.fault)
    if kinds is None:
        raise Refused(f"fault: there is no drill {drill.fault!r}; choose from {', '.join(DRILLS)}")
    if drill.model not in (None, *kinds):
        raise Refused(f"model: {drill.fault} is a fault of the {' or '.join(kinds)} model")
    return drill.model or kinds[0]
