"""Finds the code for each kind of model, and its share of the machine."""

from typing import Any

from daemon.api.status import Kind
from daemon.workers.system import usable_cores
from stages.backend import ModelSpec
from stages.faults import Cause, Fault
from stages.runtime.plugins import import_named

# Playout stays at 0. Then comes what the voice waits for; pictures can be held.
NICENESS: dict[Kind, int] = {"speech": 3, "moderation": 3, "rating": 3, "text": 4, "image": 8}


def threads_for(kind: Kind, spec: ModelSpec) -> int:
    """Text and pictures run side by side, so they split what playout leaves."""
    if spec.threads:
        return spec.threads
    spare = usable_cores() - 1
    return max(1, min(spare // 2, 8) if kind in ("text", "image") else min(spare // 4, 2))


def backend_class(kind: Kind, name: str) -> Any:
    target = import_named(f"stages.{kind}.backends:BACKENDS").get(name, name)
    try:
        return import_named(target)
    except (ImportError, AttributeError) as error:
        raise Fault(
            "backend_missing",
            f"the {kind} backend {name} cannot be imported: {error}. "
            "Install it, or put its module beside the config file",
            Cause.UNAVAILABLE,
        ) from error
