"""Looks at every channel four times a second: its card, its trend, and whether its clock moves."""

import asyncio
import time
from collections.abc import Mapping

from daemon.api.status import Kind
from daemon.app.overview import card_for, quiet_card
from daemon.channel.channel import Channel
from daemon.models.model import Model
from daemon.observe.metrics import Metrics

_TICK_S = 0.25
_STUCK_S = 5.0


class Watch:
    def __init__(
        self, channels: Mapping[str, Channel], models: Mapping[Kind, Model], metrics: Metrics
    ) -> None:
        self._channels = channels
        self._models = models
        self._metrics = metrics
        self._clocks: dict[str, tuple[int, float]] = {}

    def alive(self) -> bool:
        now = asyncio.get_running_loop().time()
        return all(now - moved_at < _STUCK_S for _, moved_at in self._clocks.values())

    async def run(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            self.look()
            due = clock() + _TICK_S
            await asyncio.sleep(_TICK_S)
            self._metrics.loop_lag_seconds.observe(max(0.0, clock() - due))

    def look(self) -> None:
        for name in self._clocks.keys() - self._channels.keys():
            del self._clocks[name]
            self._metrics.trends.forget(name)
        for name, channel in self._channels.items():
            self._show_card(channel)
            if channel.segments_aired:
                self._metrics.trends.buffered(name, channel.buffer_s)
                playout = channel.playout
                self._metrics.trends.counted(name, playout.dead_air_s, playout.rerun_s)
            # A playout that has failed is its channel's to restart, and not the watchdog's.
            if channel.restarting or self._clocks.get(name, (-1, 0.0))[0] != channel.playout.now:
                self._clocks[name] = (channel.playout.now, asyncio.get_running_loop().time())

    def _show_card(self, channel: Channel) -> None:
        settings = channel.show_settings
        if channel.programming.quiet:
            off, back = channel.programming.silence()
            channel.playout.show_card(quiet_card(off, back, time.time(), settings.language_tag))
            return
        last = channel.recent[-1] if channel.recent else None
        card = card_for(
            "" if settings.read else settings.premise,
            {kind: model.status() for kind, model in self._models.items()},
            on_air=last is not None or channel.playout.paused,
            has_picture=channel.playout.has_picture,
            silent_s=channel.silent_s,
            playing=channel.playout.playing is not None,
            language=settings.language_tag,
        )
        channel.playout.show_card(card)
