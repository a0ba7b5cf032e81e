"""Launches one model's workers on Ray, and its fallbacks on this machine."""

import math
from collections.abc import Sequence
from dataclasses import replace

from daemon.api.status import Kind
from daemon.workers.cluster.link import Link
from daemon.workers.cluster.messages import Connect
from daemon.workers.cluster.nodes import Seating
from daemon.workers.local import LocalLauncher
from daemon.workers.protocol import Listener, Load, Worker
from stages.backend import ModelSpec
from stages.faults import Cause, Fault

_REMEMBERED_SPECS = 64


class RayLauncher:
    """A `Launcher` with one actor for each replica."""

    def __init__(self, kind: Kind, order: Connect, seating: Seating) -> None:
        self._kind = kind
        self._order = order
        self._seating = seating
        self._local = LocalLauncher()
        self._links: dict[int, Link] = {}
        self._on_ray: list[ModelSpec] = []
        self._trouble: dict[int, str] = {}

    def reconfigure(self, specs: Sequence[ModelSpec]) -> None:
        """An entry that has left the list keeps its place: it runs until its successor does."""
        former = [spec for spec in self._on_ray if spec not in specs]
        self._on_ray = [*former[-_REMEMBERED_SPECS:], *self._order.placement.on_ray(specs)]

    async def __call__(self, load: Load, listener: Listener) -> Worker:
        if load.spec in self._on_ray:
            try:
                return await self._launch_on_ray(load, listener)
            except Fault as fault:
                self._trouble[load.replica] = fault.detail
                raise
        if load.replica and not load.spec.url:
            # This machine has no room for a copy for each replica.
            trouble = self._trouble.get(load.replica, "its model on Ray has failed")
            detail = f"{trouble} (only the first replica falls back to {load.spec.backend})"
            raise Fault("no_local_replica", detail, Cause.UNAVAILABLE)
        return await self._local(load, listener)

    async def close(self) -> None:
        while self._links:
            await self._links.popitem()[1].close()
        await self._local.close()

    async def _launch_on_ray(self, load: Load, listener: Listener) -> Worker:
        link = self._links.get(load.replica)
        if link and link.death:
            await link.close()
        if (link := self._links.get(load.replica)) is None or link.death:
            link = self._links[load.replica] = Link(self._kind, self._order, self._seating)
        threads = load.spec.threads or max(1, math.ceil(self._order.placement.cpus))
        spec = load.spec.model_copy(update={"threads": threads})
        return await link.launch(replace(load, spec=spec), listener)
