"""Deletes the recordings of dumped stories. The store says which, so a restart loses none."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from daemon.store.errors import StoreError
from daemon.store.journal import Journal
from stages.outputs.recording.shelf import Shelf

log = logging.getLogger(__name__)

_LOOK_S = 0.25
_RETRY_S = 10.0
_DISK_S = 60.0
# A recording is named by the wall clock, which may have been set since.
_MARGIN = timedelta(minutes=10)


class Eraser:
    def __init__(self, journal: Callable[[], Journal], shelves: Callable[[], list[Shelf]]) -> None:
        self.trouble = ""
        self._journal = journal
        self._shelves = shelves
        self._wanted = asyncio.Event()

    def wake(self) -> None:
        self._wanted.set()

    async def run(self) -> None:
        while True:
            self._wanted.clear()
            while self._journal().is_dumping:  # noqa: ASYNC110
                await asyncio.sleep(_LOOK_S)
            if await self._erase():
                await self._wanted.wait()
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RETRY_S):
                        await self._wanted.wait()

    async def _erase(self) -> bool:
        journal = self._journal()
        try:
            for story, began in await journal.still_recorded():
                since = datetime.fromisoformat(began) - _MARGIN
                for shelf in self._shelves():
                    # Python 3.11's `wait_for` loses a cancellation that comes as the work ends.
                    async with asyncio.timeout(_DISK_S):
                        await asyncio.to_thread(shelf.remove, story, since)
                journal.erased(story)
        except StoreError:  # The store's own warning names the cause.
            return False
        except (OSError, ValueError) as error:
            trouble = f"a dumped story's recording cannot be deleted ({str(error) or 'no answer'})"
            if trouble != self.trouble:
                log.error("%s. Trying again.", trouble)
            self.trouble = trouble
            return False
        self.trouble = ""
        return True
