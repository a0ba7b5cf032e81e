"""One channel's encoded media, shared out to its outputs. Use it on the event loop only."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from stages.encoding.packets import Packet, Track


class Subscription:
    """A bounded queue of packets. One that overflows is emptied, and resumes at a keyframe."""

    def __init__(self, feed: "Feed", tracks: frozenset[Track], limit: int, asks: bool) -> None:
        self.tracks = tracks
        self.asks_for_keyframes = asks
        self.dropped = 0
        self.on_rest: Callable[[], None] | None = None
        self._feed = feed
        self._limit = limit
        self._packets: deque[Packet] = deque()
        self._arrived = asyncio.Event()
        self._await_keyframe()

    def _await_keyframe(self) -> None:
        self._needs_keyframe = Track.H264 in self.tracks
        if self._needs_keyframe:
            self._feed.request_keyframe()

    def rest(self) -> None:
        """It gets nothing for a while, and then resumes at a keyframe."""
        assert self.on_rest
        self._packets.clear()
        self._await_keyframe()
        self.on_rest()

    def offer(self, packet: Packet) -> None:
        if len(self._packets) >= self._limit:
            self.dropped += len(self._packets)
            self._packets.clear()
            self._await_keyframe()
        if packet.track is Track.H264 and self._needs_keyframe:
            if not packet.keyframe:
                return
            self._needs_keyframe = False
        self._packets.append(packet)
        self._arrived.set()

    def __aiter__(self) -> "Subscription":
        return self

    async def __anext__(self) -> Packet:
        while not self._packets:
            self._arrived.clear()
            await self._arrived.wait()
        return self._packets.popleft()


class Feed:
    def __init__(self) -> None:
        self._subscriptions: list[Subscription] = []
        self._served: list[Subscription] = []
        self.resting = False
        """Nobody watches an on-demand channel, and its story stands still."""
        self.wanted: frozenset[Track] = frozenset()
        """What anybody listens to. Playout reads this from its thread and skips the rest."""
        self.keyframe_requests = 0
        """Rises when somebody needs a keyframe. Playout reads this from its thread."""
        self.regular_keyframes = True
        """False while all who take H.264 ask for their keyframes. Playout reads this too."""

    def request_keyframe(self) -> None:
        self.keyframe_requests += 1

    def rest(self, resting: bool) -> None:
        if resting == self.resting:
            return
        self.resting = resting
        self._update_wanted()
        if not resting:
            self.request_keyframe()
        for subscription in self._subscriptions:
            if subscription not in self._served:
                subscription.rest()

    @contextmanager
    def subscribe(
        self,
        *tracks: Track,
        limit: int = 256,
        asks_for_keyframes: bool = False,
        on_rest: Callable[[], None] | None = None,
    ) -> Iterator[Subscription]:
        """With `on_rest`, nothing comes while the feed rests. It is called as a rest begins."""
        subscription = Subscription(self, frozenset(tracks), limit, asks_for_keyframes)
        subscription.on_rest = on_rest
        self._subscriptions.append(subscription)
        self._update_wanted()
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)
            self._update_wanted()

    def _update_wanted(self) -> None:
        self._served = [each for each in self._subscriptions if not (self.resting and each.on_rest)]
        self.wanted = frozenset(track for each in self._served for track in each.tracks)
        self.regular_keyframes = any(
            Track.H264 in each.tracks and not each.asks_for_keyframes for each in self._served
        )

    def publish(self, packet: Packet) -> None:
        for subscription in self._served:
            if packet.track in subscription.tracks:
                subscription.offer(packet)
