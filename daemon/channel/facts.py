"""The latest value of each live fact, on its way to the teller of the show on air."""

import logging
from collections.abc import Callable

from daemon.api.commands import Refused
from daemon.channel.audience import Audience
from daemon.channel.show import Show

log = logging.getLogger(__name__)


class LiveFacts:
    def __init__(
        self, channel: str, audience: Audience, playing: Callable[[], Show | None]
    ) -> None:
        """While no show is `playing` they wait, or a busy sensor would keep the judge loaded."""
        self._channel = channel
        self._audience = audience
        self._playing = playing
        self._latest: dict[str, str] = {}
        self._untold: set[str] = set()

    async def set(self, name: str, value: str) -> None:
        self._latest[name] = value
        if not (show := self._playing()):
            self._untold.add(name)
            return
        self._untold.discard(name)
        try:
            value = await self._audience.fact(value)
        except Refused as refusal:
            log.info("channel %s: the fact %s was not taken: %s", self._channel, name, refusal)
        else:
            show.flow.teller.set_fact(name, value)

    def show_changed(self) -> None:
        """Each is moderated again, for the rating may be another."""
        self._untold = {*self._latest}

    async def catch_up(self) -> None:
        while self._untold and self._playing():
            name = self._untold.pop()
            await self.set(name, self._latest[name])
