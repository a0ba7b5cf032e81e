"""The faults that a drill can inject, and the models that each applies to."""

from dataclasses import dataclass

from daemon.api.commands import Drill, Refused
from daemon.api.status import Kind

_ANY: tuple[Kind, ...] = ("text", "image", "speech", "moderation", "rating")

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
_OF_THE_WORKER = ("hang", "crash", "leak")
# These have no weights here. Any other backend is taken to have every drill of its kind.
_ONLY = {"sketch": ("black_frames", "noise"), "openai": (), "automatic1111": (), "comfyui": ()}


@dataclass(frozen=True)
class Drills:
    enabled: bool
    """The config's `drills`."""
    faults: dict[Kind, list[str]]
    """Those that apply to the backend that each model runs now."""


def drills_for(kind: Kind, backend: str) -> list[str]:
    possible = (*_ONLY.get(backend, DRILLS), *_OF_THE_WORKER)
    return [fault for fault, kinds in DRILLS.items() if kind in kinds and fault in possible]


def drill_target(drill: Drill) -> Kind:
    kinds = DRILLS.get(drill.fault)
    if kinds is None:
        raise Refused(f"fault: there is no drill {drill.fault!r}; choose from {', '.join(DRILLS)}")
    if drill.model not in (None, *kinds):
        raise Refused(f"model: {drill.fault} is a fault of the {' or '.join(kinds)} model")
    return drill.model or kinds[0]
