"""The passages that have been written and have not aired, and which to work on next."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from daemon.store.records import Item
from stages.segment import Passage


class Backlog:
    """It begins with the segment on air, whose picture may still come."""

    def __init__(self, resumed: Iterable[Item] = (), next_seq: int = 1) -> None:
        self._items = deque(resumed)
        self.next_seq = max(next_seq, self._items[-1].seq + 1 if self._items else 1)

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: int) -> Item:
        return self._items[index]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items)

    def drop_from(self, story: int, last_seq: int) -> list[Item]:
        """That story and all after it. The numbers past `last_seq` are used again."""
        dropped = [item for item in self._items if item.passage.story >= story]
        self._items = deque(item for item in self._items if item.passage.story < story)
        self.next_seq = max(last_seq, self._items[-1].seq if self._items else 0) + 1
        return dropped

    def start_after(self, seq: int, items: Sequence[Item]) -> None:
        """These take the place of all, under new numbers, with what has been made for them."""
        renumbered = (
            replace(each, seq=at, released=False) for at, each in enumerate(items, seq + 1)
        )
        self._items = deque(renumbered)
        self.next_seq = seq + 1 + len(items)

    def extend(self, passages: Sequence[Passage]) -> list[Item]:
        items = [Item(self.next_seq + index, each) for index, each in enumerate(passages)]
        self.next_seq += len(items)
        self._items.extend(items)
        return items

    def on_air(self, seq: int) -> None:
        while self._items and self._items[0].seq < seq:
            self._items.popleft()

    @property
    def unreleased_s(self) -> float:
        return sum(item.duration_s for item in self._items if not item.released)

    def next_to_release(self) -> Item | None:
        return next((item for item in self._items if not item.released), None)

    def next_to_paint(self, buffer_s: float, takes_s: float) -> Item | None:
        """The first whose picture can be ready before it is half over, else the last of all."""
        ends_in_s = buffer_s - sum(item.duration_s for item in self._items if item.released)
        for item in self._items:
            ends_in_s += item.duration_s
            in_time = ends_in_s - item.duration_s / 2 >= takes_s
            if item.wants_picture and (in_time or item is self._items[-1]):
                return item
        return None
