"""Tells each channel whether it has an audience, and each model whether a channel needs it."""

import asyncio
from collections.abc import Callable, Mapping
from typing import NoReturn, Protocol

from daemon.api.status import Kind
from daemon.models.model import Model

_LOOK_S = 0.2


class Demanding(Protocol):
    def follow_audience(self, viewers: int) -> None: ...

    def needs(self, kind: Kind) -> bool: ...


def _is_busy(model: Model) -> bool:
    state = model.status().state
    return state == "loading" or (model.waiting > 0 and state != "down")


async def follow_demand(
    channels: Mapping[str, Demanding],
    models: Mapping[Kind, Model],
    viewers: Callable[[str], int],
    unload_after_s: Callable[[], float | None],
) -> NoReturn:
    while True:
        for name, channel in channels.items():
            channel.follow_audience(viewers(name))
        on_air = {kind for kind in models if any(each.needs(kind) for each in channels.values())}
        # Work for later passes from model to model, so each would go while the next has it.
        busy = any(_is_busy(model) for kind, model in models.items() if kind not in on_air)
        for kind, model in models.items():
            if busy:
                model.stay_loaded()
            model.review_need(kind in on_air, unload_after_s())
        await asyncio.sleep(_LOOK_S)
