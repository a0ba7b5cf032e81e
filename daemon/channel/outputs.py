"""Runs a channel's configured outputs, each on its own, so that none can stop another."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import SecretStr

from daemon.system.tasks import cancel
from stages.outputs.protocol import (
    Counting,
    Keeping,
    Output,
    OutputContext,
    OutputStatus,
    Withdrawal,
)
from stages.outputs.registry import open_output
from stages.runtime.backoff import Backoff

log = logging.getLogger(__name__)


@dataclass
class _Running:
    status_before_start: OutputStatus
    output: Output | None = None
    task: "asyncio.Task[None] | None" = None


class OutputRunner:
    def __init__(self, context: OutputContext) -> None:
        self._context = context
        self._outputs: dict[SecretStr, _Running] = {}

    def running(self) -> list[Output]:
        return [each.output for each in self._outputs.values() if each.output]

    def statuses(self) -> tuple[OutputStatus, ...]:
        """Names hold no secret, so two may be alike. Those get their place in `outputs`."""
        found = [
            each.output.status if each.output else each.status_before_start
            for each in self._outputs.values()
        ]
        names = [each.name for each in found]
        return tuple(
            replace(each, name=f"{each.name} (no. {place})") if names.count(each.name) > 1 else each
            for place, each in enumerate(found, 1)
        )

    @property
    def watched(self) -> bool:
        """Who is behind a server that a stream is pushed to cannot be known."""
        return any(
            each.watched if isinstance(each, Counting) else each.status.state == "live"
            for each in self.running()
        )

    def withdraw(self, withdrawal: Withdrawal) -> None:
        for output in self.running():
            try:
                if isinstance(output, Keeping):
                    output.withdraw(withdrawal)
            except Exception as error:  # The story must still leave the others.
                log.error("an output failed to withdraw a story, with %s", type(error).__name__)

    async def set(self, urls: Sequence[SecretStr]) -> None:
        """Outputs whose URL stays are not disturbed."""
        await cancel(*[self._outputs.pop(url).task for url in {*self._outputs} - {*urls}])
        for url in urls:
            if url not in self._outputs:
                scheme = url.get_secret_value().partition(":")[0]
                outlet = self._outputs[url] = _Running(OutputStatus(scheme, "connecting"))
                outlet.task = asyncio.create_task(self._keep_running(url, outlet))
        self._outputs = {url: self._outputs[url] for url in urls}

    async def _keep_running(self, url: SecretStr, outlet: _Running) -> None:
        name = outlet.status_before_start.name
        backoff = Backoff(1, 60)
        while True:
            began = time.monotonic()
            try:
                outlet.output = open_output(url.get_secret_value(), self._context)
                await outlet.output.run()
                detail = "it ended"
            except Exception as error:
                # Only the type: the message may quote the URL, and with it a stream key.
                detail = f"it failed with {type(error).__name__}"
            log.error(
                "channel %s: the %s output will restart: %s", self._context.channel, name, detail
            )
            if time.monotonic() - began > backoff.cap_s:
                backoff.reset()
            outlet.output = None
            outlet.status_before_start = OutputStatus(name, "retrying", detail)
            await asyncio.sleep(backoff.next_s())
