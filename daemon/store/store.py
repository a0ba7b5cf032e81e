"""Runs database work in order on a thread of its own, so that a slow disk delays nothing."""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from daemon.store.database import Database
from daemon.store.tables import Db

log = logging.getLogger(__name__)

_MAX_WAITING = 512
T = TypeVar("T")


class Store:
    def __init__(self, state_dir: Path) -> None:
        self._database = Database(state_dir)
        self._work: queue.Queue[tuple[Callable[[Db], Any], Future[Any]] | None] = queue.Queue(
            _MAX_WAITING
        )
        # A daemon thread: a disk that hangs must not keep the process from ending.
        self._thread = threading.Thread(target=self._serve, name="store", daemon=True)
        self._thread.start()

    @property
    def warnings(self) -> list[str]:
        stuck = ["the disk of `state_dir` is not keeping up; nothing is being saved"]
        return self._database.warnings + (stuck if self._work.full() else [])

    def post(self, work: Callable[[Db], T]) -> "Future[T | None]":
        """Queue one transaction. Its result is `None` if it could not be done."""
        result: Future[T | None] = Future()
        result.set_running_or_notify_cancel()
        try:
            self._work.put_nowait((work, result))
        except queue.Full:
            result.set_result(None)
        return result

    async def ask(self, work: Callable[[Db], T], deadline_s: float = 2.0) -> T | None:
        """Like `post`, but wait. The work is still done if the deadline passes."""
        with suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.wrap_future(self.post(work)), deadline_s)
        return None

    def close(self) -> None:
        with suppress(queue.Full):
            self._work.put(None, timeout=1)
            self._thread.join(2)

    def _serve(self) -> None:
        while item := self._work.get():
            work, result = item
            try:
                result.set_result(self._database.run(work))
            except Exception:
                log.exception("a record could not be stored or read")
                result.set_result(None)
        self._database.close()
