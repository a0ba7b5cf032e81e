"""Reads back what has aired of the present story, so that it can be heard from its beginning."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from daemon.store.errors import StoreError
from daemon.store.journal import Journal
from stages.segment import Segment

# An hour of a chapter would not fit in memory.
_AT_HAND = 2


class Retelling:
    def __init__(
        self,
        journal: Journal,
        story: int,
        vetted: range,
        screen: Callable[[Segment], Segment],
    ) -> None:
        """`vetted` has the segments so far that were written under the present moderation."""
        self.story = story
        self.at_hand: deque[Segment] = deque()
        self.impossible = False
        """Not all of it is stored and vetted. This is known before anything is at hand."""
        self._journal = journal
        self._vetted = vetted
        self._screen = screen
        self._unread: range | None = None

    @property
    def wants_more(self) -> bool:
        return len(self.at_hand) < _AT_HAND and (self._unread is None or bool(self._unread))

    @property
    def over(self) -> bool:
        return not (self.at_hand or self.wants_more)

    async def read_more(self) -> None:
        first, unread, segment = self._unread is None, self._unread, None
        try:
            if unread is None:
                unread = await self._journal.told(self.story, self._vetted.stop - 1)
            if unread and unread[0] in self._vetted:
                segment = await self._journal.segment(unread[0], held=first)
        except StoreError:  # The store's own warning names the cause.
            pass
        if segment and unread:
            self.at_hand.append(replace(self._screen(segment), rerun=True))
            self._unread = unread[1:]
        else:
            self._unread, self.impossible = range(0), first
