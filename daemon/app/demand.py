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


async def follow_demand(
    channels: Mapping[str, Demanding],
    models: Mapping[Kind, Model],
    viewers: Callable[[str], int],
    unload_after_s: Callable[[], float | None],
) -> NoReturn:
    while True:
        for name, channel in channels.items():
            channel.follow_audience(viewers(name))
        # A channel's work passes from model to model, so each would go while the next loads.
        loading = any(model.status().state == "loading" for model in models.values())
        for kind, model in models.items():
            if loading:
                model.stay_loaded()
            model.review_need(any(each.needs(kind) for each in channels.values()), unload_after_s())
        await asyncio.sleep(_LOOK_S)
