"""How long it takes to replace a killed worker, beside a cold start of the daemon."""

import os
import signal
import time
from contextlib import suppress
from dataclasses import replace

from daemon.bench.rows import Row
from daemon.bench.sdxs_load import with_picture_load
from daemon.bench.trial import Status, Trial, trial
from daemon.config.schema import Config
from daemon.system.errors import Failure

# Enough for a first download.
_START_S = 1800.0
_REPAIR_S = 300.0
_FILL_S = 25.0


def _speaks(status: Status) -> bool:
    return any(each["text"] or each["segments_aired"] for each in status["channels"].values())


def _loaded(status: Status) -> bool:
    return all(each["state"] not in ("loading", "rebuilding") for each in status["models"].values())


def _replace(daemon: Trial, kind: str, cold_s: float) -> Row:
    before = daemon.status()["models"][kind]
    replace_s, note = None, f"no worker of it runs on this machine; it is {before['state']}"

    def replaced(status: Status) -> bool:
        now = status["models"][kind]
        ready = now["state"] == before["state"] and now["backend"] == before["backend"]
        return bool(ready and now["pid"] not in (None, before["pid"]))

    if before["pid"] and before["state"] in ("healthy", "fallback"):
        began = time.monotonic()
        with suppress(ProcessLookupError):
            os.kill(before["pid"], signal.SIGKILL)
        daemon.wait(replaced, f"a new {kind} worker", _REPAIR_S)
        replace_s = time.monotonic() - began
        note = f"with the {before['backend']} fallback" if before["state"] == "fallback" else ""
    return Row(
        *(f"restart.{kind}", f"Replacing the {kind} worker", "s", replace_s),
        peer="a cold start, to first speech",
        theirs=cold_s,
        target_gain=3,
        note=note,
    )


def measure(config: Config, quick: bool) -> list[Row]:
    config, label = with_picture_load(config, quick)
    if not quick:
        # The start that counts then downloads nothing, and finds its files in memory.
        with trial(config) as daemon:
            daemon.wait(_loaded, "loading the models", _START_S)

    def filled(status: Status) -> bool:
        channels = status["channels"].items()
        return all(now["buffer_s"] > 0.8 * config.channels[name].buffer_s for name, now in channels)

    with trial(config) as daemon:
        daemon.wait(_speaks, "the first speech", _START_S)
        cold_s = time.monotonic() - daemon.started_at
        kinds = daemon.wait(_loaded, "loading the models", _START_S)["models"]
        # A channel spends its life with a full buffer. A machine too slow for that is measured too.
        with suppress(Failure):
            daemon.wait(filled, "a full buffer", 0 if quick else _FILL_S)
        rows = [_replace(daemon, kind, cold_s) for kind in kinds]
    return [replace(row, note=row.note or label) if "image" in row.key else row for row in rows]
