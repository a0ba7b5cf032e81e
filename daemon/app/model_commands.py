"""The commands that act on a model, and not on one channel."""

import asyncio
from collections.abc import Mapping

from daemon.api.commands import Drill, Rebuild, Refused
from daemon.api.drills import drill_target
from daemon.api.status import Kind
from daemon.models.model import Model
from stages.faults import Fault

_DRILL_S = 60.0


def _model(models: Mapping[Kind, Model], kind: Kind) -> Model:
    if kind not in models:
        raise Refused(f"model: this config runs no {kind} model", 409)
    return models[kind]


def rebuild(models: Mapping[Kind, Model], command: Rebuild) -> None:
    _model(models, command.model).rebuild()


async def drill(models: Mapping[Kind, Model], command: Drill, allowed: bool) -> None:
    if not allowed:
        raise Refused("drills are off; set `drills: true` in the config", 403)
    kind = drill_target(command)
    model = _model(models, kind)
    if (state := model.status().state) not in ("healthy", "fallback", "resting"):
        raise Refused(f"the {kind} model is {state}; try again when it is healthy", 409)
    try:
        async with asyncio.timeout(_DRILL_S):
            await model.drill(command.fault)
    except Fault as fault:
        raise Refused(fault.detail, 409) from None
    except TimeoutError:
        raise Refused(f"the {kind} model stayed busy; nothing was injected", 409) from None
