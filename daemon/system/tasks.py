"""Small helpers for owning tasks."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from daemon.system.errors import Failure
from stages.runtime.backoff import Backoff


async def cancel(*tasks: "asyncio.Task[Any] | None") -> None:
    """Cancel tasks and wait until they have cleaned up."""
    running = [task for task in tasks if task and not task.done()]
    for task in running:
        task.cancel()
    if running:
        await asyncio.wait(running)


async def keep_running(
    run: Callable[[], Awaitable[None]], failed: Callable[[], None], backoff: Backoff
) -> None:
    """Run it again after each error, and soon if it had run for long. `failed` can log it."""
    clock = asyncio.get_running_loop().time
    while True:
        began = clock()
        try:
            return await run()
        except Exception:
            failed()
        if clock() - began > backoff.cap_s:
            backoff.reset()
        await asyncio.sleep(backoff.next_s())


class Wakeup:
    """Wakes the tasks that are waiting now. They look for themselves at what has changed."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def ring(self) -> None:
        self._event.set()
        self._event.clear()

    async def wait(self, at_most_s: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most_s):
                await self._event.wait()


class Crew:
    """Named tasks that come and go. An error in any of them ends the group."""

    def __init__(self, group: asyncio.TaskGroup) -> None:
        self._group = group
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self, name: str, coroutine: Coroutine[Any, Any, None]) -> None:
        self._tasks[name] = self._group.create_task(coroutine, name=name)

    async def stop(self, name: str) -> None:
        await cancel(self._tasks.pop(name, None))

    def cancel_all(self) -> None:
        for task in self._tasks.values():
            task.cancel()


@asynccontextmanager
async def crew() -> AsyncIterator[Crew]:
    async with asyncio.TaskGroup() as group:
        members = Crew(group)
        yield members
        members.cancel_all()


def run_to_the_end(main: Coroutine[Any, Any, None]) -> None:
    """Run it, and take a `Failure` out of the groups that task scopes have wrapped it in."""
    try:
        asyncio.run(main)
    except ExceptionGroup as group:
        found: BaseException | None = group.subgroup(Failure)
        while isinstance(found, ExceptionGroup):
            found = found.exceptions[0]
        raise found or group from None
