"""Takes a story off a channel's air, and out of the show that told it."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from daemon.api.commands import CHAT, Refused
from daemon.api.status import timestamp
from daemon.channel.outputs import OutputRunner
from daemon.channel.programming import Programming
from daemon.channel.show import Show
from daemon.store.dumps import Order
from daemon.store.errors import StoreError
from stages.outputs.protocol import Withdrawal
from stages.playout.playout import Playout
from stages.segment import SAMPLE_RATE

# Two people who see the same thing must not dump the next story too. Chat sees it late.
_SAME_DUMP_S, _SAME_DUMP_IN_CHAT_S = 2.0, 10.0


@dataclass(frozen=True)
class Dumped:
    story: int
    with_later: bool
    """It was no past story, so what was written after it has gone too."""


class Dumping:
    def __init__(
        self, playout: Playout, outputs: OutputRunner, programming: Callable[[], Programming]
    ) -> None:
        self.count = 0
        self._playout = playout
        self._outputs = outputs
        self._programming = programming
        self._cut_at = -math.inf

    async def dump(self, story: int | None, sender: str) -> Dumped | None:
        """By default the one on air. `None` if another sender has just dumped that."""
        playout, now = self._playout, asyncio.get_running_loop().time()
        same_s = _SAME_DUMP_IN_CHAT_S if sender.startswith(CHAT) else _SAME_DUMP_S
        if story is None and now - self._cut_at < same_s:
            return None
        show = self._programming().on_air if story is None else await self._show_with(story)
        with playout.held():
            if story is None and (story := playout.story) is None:
                raise Refused("no story is on air; name one by its number", 409)
            if story == playout.story:
                self._cut_at = now
            self._outputs.withdraw(self._withdrawal(story, show or self._programming().own))
            dropped = show.pipeline.withdraw(story) if show else None
        if show:
            show.forget(story, dropped, sender)
        else:
            own = self._programming().own
            own.journal.dump(Order(story, None, timestamp(), sender), own.flow.teller.save(), ())
        self.count += 1
        return Dumped(story, dropped is not None)

    async def _show_with(self, story: int) -> Show | None:
        """`None` for a show that has left the config. Raises `Refused`."""
        programming = self._programming()
        if story == self._playout.story:
            return programming.on_air
        for show in programming.shows.values():
            if any(item.passage.story == story for item in show.pipeline.unaired):
                return show
        try:
            base = await programming.own.journal.base_of(story)
        except StoreError:
            raise Refused("the store cannot be read now; try again", 503) from None
        if base is None:
            raise Refused(f"there is no story {story}; it may have been dumped already", 404)
        shows = self._programming().shows.values()
        return next((show for show in shows if show.journal.base == base), None)

    def _withdrawal(self, story: int, show: Show) -> Withdrawal:
        now, seen = self._playout.now, self._playout.seen_until(story)
        faded = 0 if seen is None else seen + round(show.settings.video.crossfade_s * SAMPLE_RATE)
        # Less two samples, by which a frame's time may be rounded down.
        return Withdrawal(story, now, min(faded, now - 2))
