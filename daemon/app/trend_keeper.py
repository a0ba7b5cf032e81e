"""Keeps the trends in the store, so that a restart hides nothing."""

import asyncio
from collections.abc import Container
from concurrent.futures import Future
from contextlib import suppress

from daemon.observe.trends import Trends
from daemon.store import trends as stored
from daemon.store.errors import StoreError
from daemon.store.store import Store
from daemon.store.writes import Worth, Write

SAVE_S = 15.0
_READING_BYTES = 200


class TrendKeeper:
    def __init__(self, trends: Trends, store: Store) -> None:
        self._trends = trends
        self._store = store

    async def restore(self, channels: Container[str]) -> None:
        with suppress(StoreError):  # The stored ones stay, and the next start shows them.
            self._trends.restore(*await self._store.read(stored.load), channels)

    async def run(self) -> None:
        saving = self._save()
        try:
            while True:
                await asyncio.sleep(SAVE_S)
                # While the disk is in trouble, one write waits, and the rest stays in the trends.
                if saving.done():
                    saving = self._save()
                else:
                    self._trends.running()
        finally:
            self._save()

    def _save(self) -> Future[None]:
        now = self._trends.running()
        changed = self._trends.take_changes()
        size = len(changed) * _READING_BYTES
        return self._store.write(Write(lambda db: stored.put(db, changed, now), Worth.DRAFT, size))
