"""Applies a changed config file on SIGHUP."""

import asyncio
import logging
from collections.abc import Callable

from daemon.app.editor import Editor
from daemon.app.station import Station
from daemon.config.load import Loaded
from daemon.config.schema import Config
from daemon.mqtt.service import MqttService
from daemon.system.errors import UsageError
from daemon.system.notify import Notifier

log = logging.getLogger(__name__)


def as_loaded(config: Config | Loaded) -> Loaded:
    return config if isinstance(config, Loaded) else Loaded(config)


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
        self,
        station: Station,
        mqtt: MqttService,
        reread: Callable[[], Config | Loaded],
        notifier: Notifier,
        editor: Editor | None = None,
    ) -> None:
        self.started = False
        """Until then, systemd would take the READY that ends a reload for the end of start-up."""
        self._station = station
        self._mqtt = mqtt
        self._reread = reread
        self._notifier = notifier
        self._editor = editor
        self._as_started = station.config
        self._refused = False
        self._waiting: list[str] = []

    @property
    def warning(self) -> str | None:
        if self._refused:
            return "the last reload was refused, and the old config stays; see the log"
        waiting = ", ".join(self._waiting)
        return f"changes to {waiting} wait for a restart" if waiting else None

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
            loaded = as_loaded(await asyncio.to_thread(self._reread))
            await (self._editor.take_up(loaded) if self._editor else self.apply(loaded.config))
        except UsageError as error:
            log.error("the reload was refused, and the old config stays: %s", error)
            self._refused = True
            return
        self._refused = False
        log.info("the config was reloaded%s", f"; {self.warning}" if self.warning else "")

    async def apply(self, config: Config) -> None:
        """`UsageError` leaves everything as it was."""
        await self._station.apply(config)
        self._mqtt.reconfigure(config)
        self._waiting = _needs_restart(self._as_started, config)
        channels = {
            name: self._as_started.channels.get(name, new) for name, new in config.channels.items()
        }
        self._as_started = self._as_started.model_copy(update={"channels": channels})
