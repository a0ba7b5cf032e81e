"""Reads a Twitch chat, anonymously, and passes its commands to a channel."""

import asyncio
import logging
import secrets
import time
from urllib.parse import urlsplit

from daemon.api.commands import CHAT, AnyCommand, Dump, Refused, Suggest, Transport, Vote
from daemon.api.control import Control
from daemon.config.sections.twitch import TwitchSettings
from daemon.twitch.irc import IrcLine, parse_line
from daemon.twitch.rules import ChatRules
from stages.runtime.backoff import Backoff

_log = logging.getLogger(__name__)

_JOIN_S = 20.0
_QUIET_S = 60.0
_ANSWER_S = 15.0
_COMMAND_S = 60.0
# Twitch allows 20 logins in 10 s.
_FIRST_RETRY_S = 1.0
_LAST_RETRY_S = 60.0
_MAX_LINE_BYTES = 16_384
_MAX_WAITING = 16
# A raid ends in a burst of bans, and none of them should be lost.
_MAX_DECISIONS = 2048
_MAX_VOTES = 8192

_Line = asyncio.Queue[tuple[AnyCommand, str]]


class TwitchChat:
    def __init__(self, control: Control, channel: str, settings: TwitchSettings) -> None:
        self.warning: str | None = None
        """Why chat is not being read."""
        self._control = control
        self._channel = channel
        self._settings = settings
        self._room = f"#{settings.channel}"
        self._rules = ChatRules(settings)
        # Suggestions wait for moderation, which must not hold up a pause. Decisions wait among
        # them, so that none overtakes the suggestion that it is about.
        self._suggestions: _Line = asyncio.Queue(_MAX_WAITING + _MAX_DECISIONS)
        self._lines: dict[type[AnyCommand], _Line] = {
            Transport: asyncio.Queue(_MAX_WAITING),
            Dump: asyncio.Queue(_MAX_WAITING),
            Vote: asyncio.Queue(_MAX_VOTES),
        }

    async def run(self) -> None:
        """Read until cancelled, reconnecting as needed."""
        async with asyncio.TaskGroup() as tasks:
            for line in (self._suggestions, *self._lines.values()):
                tasks.create_task(self._carry_out(line))
            tasks.create_task(self._stay_connected())

    async def _stay_connected(self) -> None:
        backoff = Backoff(_FIRST_RETRY_S, _LAST_RETRY_S)
        while True:
            began = time.monotonic()
            try:
                await self._connect()
            except OSError as error:
                reason = error.strerror or str(error) or "the server does not answer"
                warning = f"Twitch chat {self._room} is not connected: {reason}"
                if warning != self.warning:
                    _log.warning("%s. Trying again.", warning)
                self.warning = warning
            if time.monotonic() - began > _LAST_RETRY_S:
                backoff.reset()
            await asyncio.sleep(backoff.next_s())

    async def _connect(self) -> None:
        """Return when the server asks for a new connection."""
        url = urlsplit(self._settings.server)
        async with asyncio.timeout(_JOIN_S):
            reader, writer = await asyncio.open_connection(
                url.hostname, url.port, ssl=url.scheme == "ircs", limit=_MAX_LINE_BYTES
            )
        try:
            await self._join(reader, writer)
            _log.info("Reading Twitch chat %s for %s", self._room, self._channel)
            self.warning = None
            while (line := await self._next(reader, writer)).verb != "RECONNECT":
                if line.parameters[:1] == (self._room,):
                    self._hear(line)
        finally:
            writer.transport.abort()

    async def _join(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await _send(writer, "CAP REQ :twitch.tv/tags twitch.tv/commands")
        await _send(writer, f"NICK justinfan{10_000 + secrets.randbelow(90_000)}")
        reason = "the server does not answer"
        try:
            async with asyncio.timeout(_JOIN_S):
                while (line := await self._next(reader, writer)).verb not in ("JOIN", "ROOMSTATE"):
                    if line.verb == "001":
                        # Twitch says nothing about a channel that does not exist.
                        reason = "the server did not let us join; check twitch.channel"
                        await _send(writer, f"JOIN {self._room}")
                    elif line.verb == "NOTICE" and line.parameters:
                        reason = f"the server says {line.parameters[-1][:200]!r}"
        except TimeoutError:
            raise OSError(reason) from None

    async def _next(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> IrcLine:
        try:
            raw = await _read(reader, _QUIET_S)
        except TimeoutError:
            await _send(writer, "PING :storycast")
            raw = await _read(reader, _ANSWER_S)
        line = parse_line(raw)
        if line.verb == "PING":
            await _send(writer, "PONG :" + " ".join(" ".join(line.parameters).split()))
        return line

    def _hear(self, line: IrcLine) -> None:
        if not (command := self._rules.command_in(line, time.monotonic())):
            return
        waiting = self._lines.get(type(command), self._suggestions)
        if isinstance(command, Suggest) and waiting.qsize() >= _MAX_WAITING:
            self._rules.give_back(line.login)
        elif not waiting.full():
            waiting.put_nowait((command, CHAT + line.login))

    async def _carry_out(self, waiting: _Line) -> None:
        while True:
            command, sender = await waiting.get()
            try:
                async with asyncio.timeout(_COMMAND_S):
                    await self._control.command(self._channel, command, sender)
            except Refused as refusal:
                if isinstance(command, Suggest):
                    self._rules.give_back(sender.removeprefix(CHAT))
                level = logging.DEBUG if isinstance(command, Suggest | Vote) else logging.INFO
                _log.log(level, "Refused %s from %r: %s", command.action, sender, refusal)
            except Exception:  # One command must not take chat down.
                _log.exception("The chat command %s failed", command.action)


async def _send(writer: asyncio.StreamWriter, text: str) -> None:
    writer.write(f"{text}\r\n".encode())
    async with asyncio.timeout(_ANSWER_S):
        await writer.drain()


async def _read(reader: asyncio.StreamReader, timeout_s: float) -> bytes:
    try:
        async with asyncio.timeout(timeout_s):
            return await reader.readuntil(b"\n")
    except asyncio.IncompleteReadError:
        raise OSError("the server hung up") from None
    except asyncio.LimitOverrunError:
        raise OSError(f"the server sent a line of over {_MAX_LINE_BYTES} bytes") from None
