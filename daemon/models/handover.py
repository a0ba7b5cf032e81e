"""A change of model that waits for the end of a story."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from daemon.healing.supervisor import Supervisor
from stages.backend import ModelSpec
from stages.faults import Fault

LEAD_S = 60.0
"""Written ahead on top of the buffer, since the new model may have to cast and plan first."""
LEAD_KEPT_S = 240.0
"""After the change, or the new model would rest while the lead runs out."""
_WRITING_LEAD_S = 20.0
# A paused channel ends no story, and two models are in memory meanwhile.
_LONGEST_WAIT_S = 1200.0
_LONGEST_SWAP_S = 60.0


class Handover:
    def __init__(self) -> None:
        self._began = asyncio.get_running_loop().time()
        self._loaded = False
        self._due = asyncio.Event()
        self._over = asyncio.Event()

    async def run(self, supervisor: Supervisor, specs: Sequence[ModelSpec]) -> None:
        """Raise `Fault` if the first of `specs` does not load. The old model then stays."""
        try:
            async with supervisor.standing_by(specs) as take_over:
                self._loaded = True
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._due.wait(), _LONGEST_WAIT_S)
                await asyncio.wait_for(take_over(), _LONGEST_WAIT_S)
        except TimeoutError:
            raise Fault("busy", "the model on air was being repaired all the while") from None
        finally:
            self._over.set()

    def stop_waiting(self) -> None:
        """Nothing is being told, so no story will end."""
        if self._loaded:
            self._due.set()

    async def story_ended(self) -> None:
        """Return when it is settled which model begins the next story."""
        if self._loaded and asyncio.get_running_loop().time() - self._began >= _WRITING_LEAD_S:
            self._due.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._over.wait(), _LONGEST_SWAP_S)
