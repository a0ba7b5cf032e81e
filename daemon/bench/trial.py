"""A real daemon for a benchmark: the given config, cut off from everything outside."""

import json
import os
import pickle
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from daemon.config.schema import Config
from daemon.config.sections.http import HttpSettings
from daemon.config.sections.mqtt import MqttSettings
from daemon.system.errors import Failure
from stages.runtime.children import die_with_parent

Status = dict[str, Any]

_POLL_S = 0.05
_STOP_S = 15.0


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def _private(config: Config, folder: Path) -> Config:
    """A benchmark must not go on air, nor disturb a daemon that is."""
    unplugged: dict[str, object] = {"outputs": (), "twitch": None, "facts": {}}
    unplugged |= {"on_demand": False, "shows": {}, "schedule": ()}  # Or it might play nothing.
    embedded = config.mqtt.broker.get_secret_value() == "embedded"
    mqtt = {"listen": _free_address()} if embedded else {"broker": "off"}
    changes = {
        "state_dir": folder / "state",
        "http": HttpSettings(listen=_free_address()),
        "mqtt": MqttSettings.model_validate(mqtt),
        "channels": {
            name: channel.model_copy(update=unplugged) for name, channel in config.channels.items()
        },
    }
    return config.model_copy(update=changes)


class Trial:
    def __init__(self, config: Config, log: Path) -> None:
        self.url = f"http://{config.http.listen}"
        self._log = log
        self._client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.started_at = time.monotonic()
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "daemon.bench.trial", str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        assert self.process.stdin
        # Through a pipe, because it may hold secrets.
        with suppress(BrokenPipeError), self.process.stdin as pipe:
            pickle.dump(config, pipe)

    def status(self) -> Status:
        """Raise `OSError` while the daemon does not answer."""
        with self._client.open(f"{self.url}/api/status", timeout=10) as reply:
            status: Status = json.load(reply)
        return status

    def wait(self, check: Callable[[Status], object], what: str, timeout_s: float) -> Status:
        """Return the first status that passes, or raise `Failure`."""
        deadline = time.monotonic() + timeout_s
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if check(status := self.status()):
                    return status
            time.sleep(_POLL_S)
        last = self._log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        how = f"took over {timeout_s:.0f} s" if self.process.poll() is None else "never came"
        raise Failure(f"{what} {how}; the daemon's last words: {last}")

    def family(self) -> list[psutil.Process]:
        """The daemon first, then all its descendants."""
        daemon = psutil.Process(self.process.pid)
        return [daemon, *daemon.children(recursive=True)]

    def stop(self) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_S)
        self.process.kill()
        self.process.wait()


@contextmanager
def trial(config: Config) -> Iterator[Trial]:
    """It has free loopback ports, a temporary state folder, and no outputs."""
    with tempfile.TemporaryDirectory(prefix="storycast-bench-") as name:
        running = Trial(_private(config, Path(name)), Path(name, "daemon.log"))
        try:
            yield running
        finally:
            running.stop()


def _run_daemon() -> None:
    config: Config = pickle.load(sys.stdin.buffer)
    os.environ.pop("NOTIFY_SOCKET", None)

    from daemon.observe.logs import start_logging
    from daemon.system.notify import Notifier
    from daemon.system.paths import prepare_environment
    from daemon.system.tasks import run_to_the_end

    start_logging()
    prepare_environment()

    from daemon.app.service import run_service  # The hub library must see that environment.

    run_to_the_end(run_service(config, lambda: config, Notifier.from_environment()))


if __name__ == "__main__":
    die_with_parent(int(sys.argv[1]))
    _run_daemon()
