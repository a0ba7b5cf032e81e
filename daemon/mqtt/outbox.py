"""Messages that wait for the broker, bounded in bytes and in age."""

import json
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

MAX_BYTES = 8_000_000
MAX_AGE_S = 600.0
LATELY_S = 600.0
_MAX_ATTEMPTS = 3
_OVERHEAD_BYTES = 400


def to_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


@dataclass(frozen=True)
class Message:
    topic: str
    payload: bytes = field(repr=False)
    retain: bool = False
    media_type: str | None = None
    """Set for pictures and sound, which give way to everything else."""
    seq: int | None = None
    about: tuple[str, int] | None = None
    """The channel and the story, for a part of one."""


@dataclass(eq=False)
class _Waiting:
    message: Message
    since: float
    attempts: int = 0


def _size(message: Message) -> int:
    return len(message.payload) + len(message.topic) + _OVERHEAD_BYTES


class Outbox:
    """A message stays first in line until it is `sent`, so order holds across a reconnect."""

    def __init__(
        self, limit_bytes: int = MAX_BYTES, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.dropped = 0
        self.size_bytes = 0
        self._limit_bytes = limit_bytes
        self._clock = clock
        self._dropped_at = -math.inf
        self._small: deque[_Waiting] = deque()
        self._media: deque[_Waiting] = deque()

    @property
    def dropped_lately(self) -> bool:
        return self._clock() - self._dropped_at < LATELY_S

    def count_drop(self) -> None:
        self.dropped += 1
        self._dropped_at = self._clock()

    def put(self, message: Message) -> None:
        if _size(message) > self._limit_bytes:
            self.count_drop()
            return
        self._line(message).append(_Waiting(message, self._clock()))
        self.size_bytes += _size(message)
        while self.size_bytes > self._limit_bytes:
            self._drop(self._media or self._small)

    def attempt(self) -> Message | None:
        """The next to send. One that keeps failing is dropped, lest it block the rest for ever."""
        while line := self._small or self._media:
            first = line[0]
            allowed = 1 if first.message.media_type else _MAX_ATTEMPTS
            if first.attempts < allowed and self._clock() - first.since <= MAX_AGE_S:
                first.attempts += 1
                return first.message
            self._drop(line)
        return None

    def sent(self, message: Message) -> None:
        line = self._line(message)
        if line and line[0].message is message:
            self.size_bytes -= _size(line.popleft().message)

    def withdraw(self, channel: str, story: int) -> None:
        for line in (self._small, self._media):
            for each in [each for each in line if each.message.about == (channel, story)]:
                line.remove(each)
                self.size_bytes -= _size(each.message)

    def clear(self) -> None:
        while line := self._small or self._media:
            self._drop(line)

    def _line(self, message: Message) -> deque[_Waiting]:
        return self._media if message.media_type else self._small

    def _drop(self, line: deque[_Waiting]) -> None:
        self.size_bytes -= _size(line.popleft().message)
        self.count_drop()
