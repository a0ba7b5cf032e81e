"""The writes that are still to be done: their order, when to try again, and what to give up."""

from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from daemon.store.tables import Db
from stages.runtime.backoff import Backoff

MAX_WRITES = 20_000
MAX_BYTES = 64_000_000

Work = Callable[[Db], Any]


class Worth(IntEnum):
    """Past the bound, the oldest write of the least worth is dropped."""

    MEDIA = 0
    DRAFT = 1
    """A teller's state, or text that has not aired. Later writes make up for it."""
    TEXT = 2
    ERASURE = 3
    """Without it, a story that was dumped would come back."""


@dataclass(eq=False)
class Write:
    work: Work
    worth: Worth = Worth.TEXT
    size: int = 0
    """About how many bytes `work` keeps in memory."""
    channel: str = ""
    segments: int = 0
    """How many aired segments the archive lacks without it."""
    pack: Callable[[], tuple[Work, int]] | None = None
    """Gives the same work at a smaller size. Called, off the event loop, if it has to wait."""
    result: "Future[Any]" = field(default_factory=Future)
    """What `work` returned, or `None` if it was given up."""
    turn: int = 0


@dataclass
class Losses:
    segments: int = 0
    """Segments that aired and are not in the archive."""
    media: int = 0
    """Pictures and recordings of speech."""
    writes: int = 0
    """All that were given up, those above included."""

    def count(self, write: Write) -> None:
        self.segments += write.segments
        self.media += write.worth is Worth.MEDIA
        self.writes += 1

    def __str__(self) -> str:
        return (
            f"{self.writes} writes to the store were lost, with the text of {self.segments} "
            f"aired segments and {self.media} pictures or recordings"
        )


class WriteQueue:
    """No I/O and no clock of its own. Each operation takes the same time at any length."""

    def __init__(self, max_writes: int = MAX_WRITES, max_bytes: int = MAX_BYTES) -> None:
        self.size = 0
        self.behind = False
        """From a failure until everything has been written."""
        self.retry_at = float("-inf")
        self._max_writes, self._max_bytes = max_writes, max_bytes
        self._by_worth: list[deque[Write]] = [deque() for _ in Worth]
        self._of_channel: Counter[str] = Counter()
        self._unpacked: dict[Write, None] = {}
        self._backoff = Backoff(0.25, 10)

    def __len__(self) -> int:
        return sum(map(len, self._by_worth))

    def holds(self, channel: str) -> bool:
        return self._of_channel[channel] > 0

    def add(self, write: Write) -> list[Write]:
        """Returns the writes that had to go."""
        self._by_worth[write.worth].append(write)
        return self._admit(write)

    def first(self) -> Write | None:
        heads = (each[0] for each in self._by_worth if each)
        return min(heads, key=lambda write: write.turn, default=None)

    def take(self, write: Write) -> Write:
        """Remove the oldest of its worth."""
        self._by_worth[write.worth].remove(write)
        self._unpacked.pop(write, None)
        self._of_channel[write.channel] -= 1
        self.size -= write.size
        return write

    def succeeded(self) -> None:
        self._backoff.reset()
        self.behind = self.behind and len(self) > 0

    def failed(self, write: Write, now: float) -> list[Write]:
        """It goes back to the front. Returns the writes that had to go."""
        self.behind, self.retry_at = True, now + self._backoff.next_s()
        self._by_worth[write.worth].appendleft(write)
        return self._admit(write)

    def next_to_pack(self) -> Write | None:
        return next(iter(self._unpacked), None) if self.behind else None

    def packed(self, write: Write, work: Work, size: int) -> None:
        if write in self._unpacked:
            del self._unpacked[write]
            self.size += size - write.size
            write.work, write.size, write.pack = work, size, None

    def _admit(self, write: Write) -> list[Write]:
        self.size += write.size
        self._of_channel[write.channel] += 1
        if write.pack:
            self._unpacked[write] = None
        dropped = []
        while len(self) > self._max_writes or self.size > self._max_bytes:
            dropped.append(self.take(next(each[0] for each in self._by_worth if each)))
        return dropped
