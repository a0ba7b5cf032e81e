"""Runs database work on a thread of its own, so that a slow or failing disk delays nothing."""

import asyncio
import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from daemon.store.database import Database
from daemon.store.errors import StoreError, Unavailable
from daemon.store.tables import Db
from daemon.store.writes import Losses, Work, Worth, Write, WriteQueue

log = logging.getLogger(__name__)

_MAX_READS = 512
_LOOK_S = 5.0
_STUCK_S = 10.0
_LOG_LOSSES_S = 60.0
_CLOSE_S = 5.0
T = TypeVar("T")


class Store:
    """Work is done in the order given, except that reads pass writes which have had to wait.

    For simulated time, give the loop's `clock` and `threaded=False`. Every call then does all
    work that is due before it returns, and `work_off` does so with no new work.
    """

    def __init__(
        self,
        state_dir: Path,
        *,
        reclaim: Callable[[], None] = lambda: None,
        clock: Callable[[], float] = time.monotonic,
        threaded: bool = True,
        writes: WriteQueue | None = None,
    ) -> None:
        self.lost = Losses()
        self._database = Database(state_dir, reclaim)
        self._clock = clock
        self._writes = WriteQueue() if writes is None else writes
        self._reads: deque[tuple[int, Callable[[], None]]] = deque()
        self._turns = itertools.count()
        self._changed = threading.Condition()
        self._look_at = clock() + _LOOK_S
        self._log_losses_at = float("-inf")
        self._busy_since: float | None = None
        self._closing = False
        self._thread = None
        if threaded:
            # A daemon thread: a disk that hangs must not keep the process from ending.
            self._thread = threading.Thread(target=self._serve, name="store", daemon=True)
            self._thread.start()

    @property
    def warnings(self) -> list[str]:
        found = self._database.warnings
        if (since := self._busy_since) is not None and self._clock() - since > _STUCK_S:
            found.append("the disk of `state_dir` is not keeping up; writes wait in memory")
        return [*found, str(self.lost)] if self.lost.writes else found

    @property
    def waiting(self) -> int:
        """Writes that are not done yet."""
        return len(self._writes)

    def holds_writes_of(self, channel: str) -> bool:
        return self._writes.holds(channel)

    def write(self, write: Write) -> "Future[Any]":
        """Queue one transaction. It is tried until it is done, or counted in `lost`."""
        write.result.set_running_or_notify_cancel()
        self._enqueue(write)
        self._wake()
        return write.result

    async def read(self, work: Callable[[Db], T], deadline_s: float = 2.0) -> T:
        """Raises `StoreError` if there is no answer in time."""
        return await self._call(lambda database: database.read(work), deadline_s)

    async def settled(self, deadline_s: float = 2.0) -> None:
        """Wait until the writes so far have had their first try."""
        with suppress(StoreError):
            await self._call(lambda database: None, deadline_s)

    def post(self, work: Callable[[Db], T]) -> "Future[T | None]":
        """Queue one transaction, which may read or write. Its result is `None` if it is lost."""
        write = Write(work, Worth.DRAFT)

        def read_or_queue() -> None:
            try:
                write.result.set_result(self._database.read(work))
            except Exception:
                self._enqueue(write)

        if not self._writes.behind and self._database.takes_writes:
            return self.write(write)
        write.result.set_running_or_notify_cancel()
        if not self._ask_thread(read_or_queue):
            self._enqueue(write)
        return write.result

    async def ask(self, work: Callable[[Db], T], deadline_s: float = 2.0) -> T | None:
        """Like `post`, but wait. The work is still done if the deadline passes."""
        with suppress(TimeoutError):
            return await _result(self.post(work), deadline_s)
        return None

    def work_off(self) -> None:
        """Do all that is due. Only for a store with no thread."""
        while self._busy_since is None and (job := self._next_job()):
            self._do(job)

    def close(self) -> None:
        """Waiting writes get one more try."""
        with self._changed:
            self._closing, self._writes.retry_at = True, float("-inf")
        self._wake()
        if self._thread:
            self._thread.join(_CLOSE_S)
        else:
            self._database.close()
        with self._changed:
            while write := self._writes.first():
                self._give_up([self._writes.take(write)], None)
        if self.lost.writes:
            log.error("%s", self.lost)

    async def _call(self, work: Callable[[Database], T], deadline_s: float) -> T:
        result: Future[T] = Future()

        def job() -> None:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(work(self._database))
                except StoreError as error:
                    result.set_exception(error)
                except Exception as error:
                    log.exception("a record could not be read")
                    result.set_exception(StoreError(repr(error)))

        if self._ask_thread(job):
            with suppress(TimeoutError):
                return await _result(result, deadline_s)
        raise Unavailable("its disk does not answer in time")

    def _ask_thread(self, job: Callable[[], None]) -> bool:
        with self._changed:
            if self._closing or len(self._reads) >= _MAX_READS:
                return False
            self._reads.append((next(self._turns), job))
        self._wake()
        return True

    def _enqueue(self, write: Write) -> None:
        with self._changed:
            write.turn = next(self._turns)
            self._give_up(self._writes.add(write), "too many were waiting")

    def _wake(self) -> None:
        if self._thread is None:
            self.work_off()
        with self._changed:
            self._changed.notify()

    def _serve(self) -> None:
        while True:
            with self._changed:
                while (job := self._next_job()) is None and not self._closing:
                    due = self._writes.retry_at if len(self._writes) else self._look_at
                    self._changed.wait(due - self._clock())
            if job is None:
                return self._database.close()
            self._do(job)

    def _do(self, job: Callable[[], None]) -> None:
        self._busy_since = self._clock()
        try:
            job()
        finally:
            self._busy_since = None

    def _next_job(self) -> Callable[[], None] | None:
        now, writes = self._clock(), self._writes
        write = writes.first()
        if self._reads and (not write or writes.behind or self._reads[0][0] < write.turn):
            return self._reads.popleft()[1]
        if write and now >= writes.retry_at:
            return partial(self._try, writes.take(write))
        if self._closing:
            return None
        if unpacked := writes.next_to_pack():
            return partial(self._pack, unpacked)
        if not write and now >= self._look_at:
            self._look_at = now + _LOOK_S
            return self._look
        return None

    def _try(self, write: Write) -> None:
        try:
            result = self._database.write(write.work)
        except Unavailable:
            with self._changed:
                now = float("inf") if self._closing else self._clock()
                self._give_up(self._writes.failed(write, now), "too many were waiting")
            return
        except Exception as error:
            # No later try would go better, and it would hold up all the others.
            with self._changed:
                self._give_up([write], f"one failed with {error!r}")
        else:
            write.result.set_result(result)
        with self._changed:
            self._writes.succeeded()

    def _pack(self, write: Write) -> None:
        packed: tuple[Work, int] = (write.work, write.size)
        with suppress(Exception):  # The write will meet the same error, and report it.
            packed = write.pack() if write.pack else packed
        with self._changed:
            self._writes.packed(write, *packed)

    def _look(self) -> None:
        """With nothing to write, nothing else would notice that the file is gone, or mended."""
        with suppress(StoreError):
            self._database.prepare()

    def _give_up(self, writes: list[Write], why: str | None) -> None:
        for write in writes:
            self.lost.count(write)
            write.result.set_result(None)
        if writes and why and self._clock() >= self._log_losses_at:
            self._log_losses_at = self._clock() + _LOG_LOSSES_S
            log.error("%s: %s", self.lost, why)


async def _result(future: "Future[T]", deadline_s: float) -> T:
    if future.done():
        return future.result()
    async with asyncio.timeout(deadline_s):
        return await asyncio.wrap_future(future)
