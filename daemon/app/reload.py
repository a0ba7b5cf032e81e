"""Applies a changed config file on SIGHUP."""

import asyncio
import logging
from collections.abc import Callable

from daemon.app.station import Station
from daemon.config.schema import Config
from daemon.mqtt.service import MqttService
from daemon.system.errors import UsageError
from daemon.system.notify import Notifier

log = logging.getLogger(__name__)


def _needs_restart(running: Config, wanted: Config) -> list[str]:
    keys = [
        key
        for key in ("state_dir", "log_format", "http", "webrtc", "ray")
        if getattr(running, key) != getattr(wanted, key)
    ]
    for name in running.channels.keys() & wanted.channels.keys():
        for key in ("video", "music"):
            if getattr(running.channels[name], key) != getattr(wanted.channels[name], key):
                keys.append(f"channels.{name}.{key}")
    return keys


class Reloader:
    def __init__(
        self, station: Station, mqtt: MqttService, reread: Callable[[], Config], notifier: Notifier
    ) -> None:
        self.warning: str | None = None
        self.started = False
        """Until then, systemd would take the READY that ends a reload for the end of start-up."""
        self._station = station
        self._mqtt = mqtt
        self._reread = reread
        self._notifier = notifier
        self._as_started = station.config

    async def run(self, hangup: asyncio.Event) -> None:
        while True:
            await hangup.wait()
            hangup.clear()
            if announce := self.started:
                self._notifier.reloading()
            await self._reload()
            if announce:
                self._notifier.ready()

    async def _reload(self) -> None:
        try:
            config = await asyncio.to_thread(self._reread)
            await self._station.apply(config)
        except UsageError as error:
            log.error("the reload was refused, and the old config stays: %s", error)
            self.warning = "the last reload was refused, and the old config stays; see the log"
            return
        self._mqtt.reconfigure(config)
        waiting = _needs_restart(self._as_started, config)
        channels = {
            name: self._as_started.channels.get(name, new) for name, new in config.channels.items()
        }
        self._as_started = self._as_started.model_copy(update={"channels": channels})
        self.warning = f"changes to {', '.join(waiting)} wait for a restart" if waiting else None
        log.info("the config was reloaded%s", f"; {self.warning}" if waiting else "")
