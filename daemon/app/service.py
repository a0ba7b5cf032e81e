"""The life of the daemon: start everything, follow signals, keep systemd informed, and stop."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import AsyncExitStack, closing

from daemon.api.status import Status
from daemon.app.editor import Editor
from daemon.app.reload import Reloader, as_loaded
from daemon.app.station import Reporting, Station
from daemon.config.load import Loaded
from daemon.config.schema import Config
from daemon.config.state_folder import state_dir
from daemon.http.server import serve
from daemon.mqtt.service import MqttService
from daemon.store.lock import claim
from daemon.store.store import Store
from daemon.system.notify import Notifier
from daemon.system.tasks import crew
from daemon.workers.system import map_large_blocks
from stages.outputs.webrtc.viewers import Viewers

log = logging.getLogger(__name__)

# A little longer than a loading worker may stay silent before it is replaced.
_START_EXTENSION_S = 660.0
_STOP_S = 8.0


async def run_service(
    config: Config | Loaded, reread: Callable[[], Config | Loaded], notifier: Notifier
) -> None:
    """Both give the config without its edits."""
    loaded = as_loaded(config)
    config = loaded.config
    stop, hangup = asyncio.Event(), asyncio.Event()
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    loop.add_signal_handler(signal.SIGINT, stop.set)
    loop.add_signal_handler(signal.SIGHUP, hangup.set)

    map_large_blocks()
    folder = state_dir(config)
    async with AsyncExitStack() as stack:
        reclaim = stack.enter_context(claim(folder))
        store = stack.enter_context(closing(Store(folder, reclaim=reclaim)))
        viewers = Viewers(config.webrtc)
        stack.push_async_callback(viewers.close)
        tasks = await stack.enter_async_context(crew())
        station = Station(config, folder, store, viewers, tasks)

        async def start(edited: Config) -> None:
            station.config = edited
            await station.start()

        editor = Editor(loaded, folder, station.shared, start)
        await editor.take_up(loaded)
        url = await stack.enter_async_context(serve(station, viewers, config.http, editor))

        base_url = config.http.public_url or url.rstrip("/")
        mqtt = MqttService(station, station.config, base_url)
        reloader = Reloader(station, mqtt, reread, notifier, editor)
        editor.apply = reloader.apply
        reporting = Reporting(
            base_url,
            mqtt.publish_segment,
            mqtt.publish_incident,
            lambda: [each for each in (mqtt.warning, reloader.warning, *editor.warnings) if each],
            mqtt.publish_dump,
            mqtt.publish_story,
        )
        station.open(reporting)
        tasks.start("mqtt", mqtt.run())
        tasks.start("reload", reloader.run(hangup))
        tasks.start("systemd", _inform_systemd(station, notifier, reloader))
        greeting = f"storycast is at {url.rstrip('/')}/"
        if config.log_format == "json":
            log.info("%s", greeting)
        else:
            print(greeting, flush=True)

        await stop.wait()
        notifier.stopping()
        log.info("stopping")
        deadline = threading.Timer(_STOP_S, _end_now)
        deadline.daemon = True
        deadline.start()


def _end_now() -> None:
    """A thread stuck in a name lookup or on a dead disk cannot be cancelled, only left behind."""
    log.warning("something did not stop within %.0f s, and is abandoned", _STOP_S)
    os._exit(0)


def _summary(status: Status) -> str:
    models = (
        f"{kind}: {model.detail if model.state == 'loading' else model.state}"
        for kind, model in status.models.items()
    )
    return f"{status.state.replace('_', ' ')} ({'; '.join(models)})"


async def _inform_systemd(station: Station, notifier: Notifier, reloader: Reloader) -> None:
    told = ""
    while True:
        status = station.status()
        if (summary := _summary(status)) != told:
            notifier.status(told := summary)
            if not reloader.started:
                notifier.extend(_START_EXTENSION_S)
        loading = any(model.state == "loading" for model in status.models.values())
        if not reloader.started and (status.state != "starting" or not loading):
            notifier.ready()
            reloader.started = True
        if notifier.watchdog_interval_s and station.alive():
            notifier.watchdog()
        await asyncio.sleep(min(0.5, notifier.watchdog_interval_s or 0.5))
