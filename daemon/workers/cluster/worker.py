"""A worker on a Ray node, as the daemon sees it. Its deadlines are kept on that node."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from daemon.workers.protocol import Abilities, Answer, Done, Listener, Load, Progress, Request
from stages.faults import Fault

_STOP_S = 4.0


class RemoteWorker:
    abilities: Abilities
    pid = None
    """A number from another machine would name a stranger here."""

    def __init__(self, ask: Callable[[Request | None], None], listener: Listener) -> None:
        self.death: Fault | None = None
        self._ask = ask
        self._listener = listener
        self._answer: asyncio.Future[Done | Fault] | None = None
        self._stopping = False
        self._gone = asyncio.Event()

    async def load(self, load: Load) -> None:
        abilities = (await self.call(load)).value
        assert isinstance(abilities, Abilities)
        self.abilities = abilities

    async def call(self, request: Request) -> Done:
        if self.death:
            raise self.death
        self._answer = asyncio.get_running_loop().create_future()
        self._ask(request)
        result = await self._answer
        if isinstance(result, Fault):
            raise result
        return result

    async def stop(self) -> None:
        """Wait until it has gone: its successor may need the memory."""
        if not self._stopping:
            self._stopping = True
            self._ask(None)
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOP_S):
                await self._gone.wait()

    def told(self, answer: Answer) -> None:
        if isinstance(answer, Progress):
            self._listener.progress(answer.message)
        elif self._answer and not self._answer.done():
            self._answer.set_result(answer)

    def died(self, fault: Fault) -> None:
        self._gone.set()
        if self.death is None:
            self.death = fault
            self.told(fault)
            if not self._stopping:
                self._listener.died()
