"""Prepares a better worker in the background, while the present one goes on working."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from daemon.system.tasks import cancel
from daemon.workers.protocol import Worker
from stages.backend import ModelSpec


@dataclass(frozen=True)
class Successor:
    worker: Worker
    spec: ModelSpec


@dataclass(frozen=True)
class Offer:
    """A loaded worker for the first entry of a new list."""

    worker: Worker
    specs: tuple[ModelSpec, ...]
    taken: asyncio.Event


class Search:
    """At most one search at a time. `wake` is called when it ends."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.goal: object = None
        """What the search under way was started for; `None` if there is none."""
        self._wake = wake
        self._task: asyncio.Task[Successor | None] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, goal: object, work: Coroutine[Any, Any, Successor | None]) -> None:
        self.goal = goal
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(lambda _: self._wake())

    def take(self) -> Successor | None:
        """The successor, once there is one. A search that found none keeps its goal."""
        if self._task and self._task.done() and (successor := self._task.result()):
            self._task = self.goal = None
            return successor
        return None

    async def end(self) -> None:
        task, self._task, self.goal = self._task, None, None
        await cancel(task)
        if task and not task.cancelled() and (successor := task.result()):
            await successor.worker.stop()
