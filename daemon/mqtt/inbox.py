"""Commands and facts on their way from the broker to the daemon."""

import asyncio
import logging
from collections.abc import Callable

from daemon.api.commands import Command, Dump, Refused, Suggest, Vote, parse_command
from daemon.api.control import Control

_log = logging.getLogger(__name__)

MAX_WAITING = 32
_MAX_VOTES = 1024
_MAX_FACT_BYTES = 4096
_TIMEOUT_S = 60.0

_Line = asyncio.Queue[tuple[str, Command]]


class Inbox:
    def __init__(self, control: Control, reply: Callable[[str, str | None], None]) -> None:
        """`reply` takes a channel, and an error or `None`."""
        self._control = control
        self._reply = reply
        # Suggestions and facts wait for moderation, which must not hold up a `pause`. Nothing
        # may hold up a `dump`, and votes come in crowds.
        self._lines: dict[type[Command], _Line] = {
            Suggest: asyncio.Queue(MAX_WAITING),
            Dump: asyncio.Queue(MAX_WAITING),
            Vote: asyncio.Queue(_MAX_VOTES),
        }
        self._others: _Line = asyncio.Queue(MAX_WAITING)
        self._facts: dict[tuple[str, str], str] = {}
        self._fact_arrived = asyncio.Event()

    def offer_command(self, channel: str, payload: bytes) -> None:
        try:
            command = parse_command(payload)
            self._lines.get(type(command), self._others).put_nowait((channel, command))
        except Refused as refusal:
            self._reply(channel, refusal.error)
        except asyncio.QueueFull:
            self._reply(channel, "too many commands are waiting; try again later")

    def offer_fact(self, channel: str, name: str, payload: bytes) -> None:
        """Only the latest value waits."""
        self._facts[channel, name] = payload[:_MAX_FACT_BYTES].decode("utf-8-sig", "ignore")
        self._fact_arrived.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for line in (*self._lines.values(), self._others):
                tasks.create_task(self._carry_out(line))
            tasks.create_task(self._set_facts())

    async def _carry_out(self, line: _Line) -> None:
        while True:
            channel, command = await line.get()
            error = None
            try:
                async with asyncio.timeout(_TIMEOUT_S):
                    await self._control.command(channel, command, "mqtt")
            except Refused as refusal:
                error = refusal.error
            except Exception:  # One command must not take MQTT down.
                _log.exception("The MQTT command %s failed", command.action)
                error = "the command failed; see the daemon's log"
            self._reply(channel, error)

    async def _set_facts(self) -> None:
        while await self._fact_arrived.wait():
            self._fact_arrived.clear()
            for channel, name in list(self._facts):
                try:
                    async with asyncio.timeout(_TIMEOUT_S):
                        await self._control.set_fact(
                            channel, name, self._facts.pop((channel, name))
                        )
                except Refused as refusal:
                    _log.info("The fact %r of %s was refused: %s", name, channel, refusal)
                except Exception:
                    _log.exception("The fact %r of %s could not be set", name, channel)
