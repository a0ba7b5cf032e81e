"""Brings a model onto its tuned runtime, while the plain one stays on air."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace

from daemon.healing.successors import Successor
from daemon.workers.protocol import Launcher, Listener, Load, Worker
from stages.faults import Fault
from stages.runtime.backoff import Backoff

log = logging.getLogger(__name__)

# Even at the lowest priority a conversion takes memory bandwidth, so the buffer fills first.
_SETTLE_S = 45.0
# A conversion that ends with no verdict was killed or ran out of room, which may pass.
_RETRIES_S = (600.0, 6 * 3600.0)
_HOUR_S = 3600.0


class Tuner:
    def __init__(self, launch: Launcher, died: Callable[[], None]) -> None:
        self.detail = ""
        """For people: what is going on, or what came of it."""
        self._launch = launch
        self._listener = Listener(lambda message: None, died)
        self._probation = Backoff(_HOUR_S, 24 * _HOUR_S)

    async def convert(self, load: Load) -> Successor | None:
        self.detail = "a quicker form of the model will be made in the background"
        await asyncio.sleep(_SETTLE_S)
        for retry_s in (*_RETRIES_S, None):
            try:
                return await self._convert_once(load)
            except Fault as fault:
                again = f"trying again in {retry_s / 60:.0f} min" if retry_s else "given up"
                self._tell(load, f"the conversion failed, {again}: {fault.detail}")
            await asyncio.sleep(retry_s or 0)
        return None

    async def _convert_once(self, load: Load) -> Successor | None:
        log.info("%s model: converting it for a quicker runtime, in the background", load.kind)
        converter = await self._launch(replace(load, tune=True), Listener(self._show, lambda: None))
        await converter.stop()
        verdict = converter.abilities.runtime
        assert verdict
        if not verdict.tuned:
            self._tell(load, f"the plain model stays: {verdict.detail}")
            return None
        log.info("%s model: %s passed its trial: %s", load.kind, verdict.name, verdict.detail)
        return Successor(await self._load_tuned(load), load.spec)

    async def restore(self, load: Load) -> Successor | None:
        """After the healer has stepped down to the plain model. If the converted one was damaged,
        it has left the cache and is made again."""
        while True:
            wait_s = self._probation.next_s()
            self._tell(load, f"the tuned model failed, and is tried again in {wait_s / 3600:.0f} h")
            await asyncio.sleep(wait_s)
            try:
                return await self._convert_once(load)
            except Fault as fault:
                log.warning("%s model: %s", load.kind, fault)

    async def _load_tuned(self, load: Load) -> Worker:
        worker = await self._launch(load, self._listener)
        runtime = worker.abilities.runtime
        if runtime and runtime.tuned:
            return worker
        await worker.stop()
        why = runtime.detail if runtime and runtime.detail else "it is not in the worker's cache"
        raise Fault("not_tuned", f"the converted model was not loaded: {why}")

    def _show(self, message: str) -> None:
        self.detail = f"tuning: {message}"

    def _tell(self, load: Load, detail: str) -> None:
        self.detail = detail
        log.warning("%s model: %s", load.kind, detail)
