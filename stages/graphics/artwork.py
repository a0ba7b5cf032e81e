"""Makes pictures and overlays ahead of need, and keeps the last few."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

Key = TypeVar("Key", bound=Hashable)
Art = TypeVar("Art")


class Artwork(Generic[Key, Art]):
    """Without an executor, things are made on the spot."""

    def __init__(
        self, name: str, make: Callable[[Key], Art], executor: Executor | None, keep: int
    ) -> None:
        self._name = name
        self._make = make
        self._executor = executor
        self._keep = keep
        self._made: dict[Key, Future[Art | None]] = {}

    @property
    def busy(self) -> bool:
        return not all(future.done() for future in self._made.values())

    def _attempt(self, key: Key) -> Art | None:
        try:
            return self._make(key)
        except Exception as error:  # No picture or text, however odd, may stop the stream.
            log.warning("%s cannot be drawn and is left out: %r", self._name, error)
            return None

    def get(self, key: Key) -> Art | None:
        """`None` until it is ready, and for good if it cannot be made."""
        future = self._made.pop(key, None)
        if future is None and self._executor:
            future = self._executor.submit(self._attempt, key)
        elif future is None:
            future = Future()
            future.set_result(self._attempt(key))
        self._made[key] = future
        if len(self._made) > self._keep:
            self._made.pop(next(iter(self._made))).cancel()
        return future.result() if future.done() else None
