"""Everybody who watches live: admission, and the life of each connection."""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable, Coroutine
from dataclasses import dataclass

from stages.outputs.webrtc import ice
from stages.outputs.webrtc.peer import BadDescription, Peer
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed

CONNECT_S = 10.0

_log = logging.getLogger(__name__)


class Full(Exception):
    """There is no room for another viewer now."""


@dataclass(frozen=True)
class Answer:
    session: str
    """Unguessable. Knowing it is the right to end the session."""
    sdp: str


@dataclass(frozen=True)
class _Session:
    channel: str
    peer: Peer
    ice_names: frozenset[str]
    task: asyncio.Task[None]


def _ice_names(sdp: str) -> frozenset[str]:
    return frozenset(re.findall(r"^a=ice-ufrag:(\S+)", sdp, re.MULTILINE))


def _wanted_kinds(offer: str) -> list[str]:
    head, *sections = "\n".join(offer.splitlines()).split("\nm=")
    kinds = [section.partition(" ")[0] for section in sections]
    if not head.startswith("v=0") or not kinds:
        raise BadDescription("the body is not an SDP offer with a video or audio section")
    if sorted(kinds) not in (["audio"], ["video"], ["audio", "video"]):
        raise BadDescription("an offer may have one video and one audio section, and no other")
    if not all(re.search(r"^a=(recvonly|sendrecv)$", each, re.MULTILINE) for each in sections):
        raise BadDescription("the offer must receive: make each section recvonly or sendrecv")
    return kinds


class Viewers:
    def __init__(self, settings: WebrtcSettings) -> None:
        self.settings = settings
        self._sessions: dict[str, _Session] = {}
        self._others: dict[asyncio.Task[None], str] = {}
        self._closed = False

    def count(self, channel: str) -> int:
        """Connected viewers."""
        peers = sum(s.channel == channel and s.peer.connected for s in self._sessions.values())
        return peers + sum(name == channel for name in self._others.values())

    def has(self, channel: str, session: str) -> bool:
        return session in self._sessions and self._sessions[session].channel == channel

    def _require_room(self) -> None:
        if self._closed:
            raise Full("the daemon is stopping")
        if len(self._sessions) + len(self._others) >= self.settings.max_viewers:
            raise Full(
                f"all {self.settings.max_viewers} places for viewers are taken; "
                "try later, or raise webrtc.max_viewers"
            )

    async def attend(self, channel: str, send: Callable[[], Coroutine[None, None, None]]) -> None:
        """Give a place to a viewer whom `send` serves without WebRTC, or raise `Full`."""
        self._require_room()
        task = asyncio.create_task(send())
        self._others[task] = channel
        task.add_done_callback(self._others.pop)
        try:
            await asyncio.wait([task])
        finally:
            await _end([task])
        if not task.cancelled():
            task.result()

    async def join(self, channel: str, feed: Feed, offer: str) -> Answer:
        """Answer an SDP offer, or raise `BadDescription` or `Full`."""
        kinds = _wanted_kinds(offer)
        self._require_room()
        session = secrets.token_urlsafe(18)
        peer = Peer(feed, kinds, self.settings)
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        task = asyncio.create_task(self._converse(channel, peer, offer, answer))
        self._sessions[session] = _Session(channel, peer, _ice_names(offer), task)
        task.add_done_callback(lambda _: self._sessions.pop(session))
        either: list[asyncio.Future[str] | asyncio.Task[None]] = [answer, task]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return Answer(session, answer.result())
        if not task.cancelled():
            task.result()
        raise Full("the channel is closing")

    async def _converse(
        self, channel: str, peer: Peer, offer: str, answer: asyncio.Future[str]
    ) -> None:
        try:
            await peer.accept(ice.with_candidates(offer, self._worth_trying(offer)), "offer")
            answer.set_result(await peer.describe())
            if await peer.wait_connected(CONNECT_S):
                await peer.wait_ended()
            else:
                _log.info(
                    "%s: a viewer did not connect. If it tried, UDP does not reach this machine: "
                    "check the firewall, webrtc.ports and webrtc.advertise",
                    channel,
                )
        except ice.NoSocket as error:
            raise Full(str(error)) from None
        finally:
            await peer.close()

    def _worth_trying(self, sdp: str) -> list[str]:
        """Viewers reach us, so nobody can have packets sent to an address of their choosing.

        Only behind a NAT, which is what ICE servers are for, must we send first.
        """
        return ice.usable_candidates(sdp) if self.settings.ice_servers else []

    async def trickle(self, session: str, fragment: str) -> None:
        """Take further candidates. Raise `BadDescription` for an ICE restart."""
        known = self._sessions[session]
        if _ice_names(fragment) - known.ice_names:
            raise BadDescription("ICE restarts are not supported; send a new offer")
        await known.peer.add_candidates(self._worth_trying(fragment))

    async def leave(self, session: str) -> None:
        await _end([self._sessions[session].task])

    async def close_channel(self, channel: str) -> None:
        tasks = [each.task for each in self._sessions.values() if each.channel == channel]
        await _end(tasks + [task for task, name in self._others.items() if name == channel])

    async def close(self) -> None:
        self._closed = True
        await _end([*(each.task for each in self._sessions.values()), *self._others])


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        if not task.cancelling():
            task.cancel()
    if tasks:
        await asyncio.wait(tasks)
