"""Publishes a channel to a media server by WHIP: `whip+https://TOKEN@host/path`."""

import asyncio
import logging
import os
import time
from contextlib import suppress

import aiohttp
from yarl import URL

from stages.outputs.protocol import OutputContext, OutputStatus
from stages.outputs.webrtc import ice
from stages.outputs.webrtc.peer import BadDescription, Peer
from stages.outputs.webrtc.whip_redirects import Endpoint
from stages.outputs.webrtc.whip_url import parse_whip_url
from stages.runtime.backoff import Backoff

_REQUEST_S = 10.0
_CONNECT_S = 10.0
_GOODBYE_S = 1.0
_SILENT_S = 6
_STEADY_S = 10.0
_MAX_ANSWER_BYTES = 65_536
_CURES = {
    401: "check the token or the user and password in the URL",
    403: "check the token or the user and password in the URL",
    404: "check the path, which often ends in /whip",
}
_REDIRECTED = (
    "it had redirected to another site or to plain http, where credentials are not sent. "
    "If you trust that address, put it in the URL"
)

_log = logging.getLogger(__name__)


class _Interrupted(Exception):
    """Why publishing stopped. It quotes neither the URL nor the server, which may echo it."""


def _reason(error: Exception) -> str:
    if isinstance(error, _Interrupted | ice.NoSocket):
        return str(error)
    if isinstance(error, BadDescription):
        return "the server's answer is not SDP that accepts H.264 and Opus"
    if isinstance(error, TimeoutError):
        return f"the server did not answer within {_REQUEST_S:g} s"
    if isinstance(error, aiohttp.ClientSSLError):
        return "TLS failed; check the server's certificate, or use whip+http"
    if isinstance(error, OSError) and (error.errno or 0) > 0:
        return f"the server cannot be reached: {os.strerror(error.errno or 0)}"
    return f"the request failed ({type(error).__name__}); check the address"


class WhipOutput:
    def __init__(self, url: str, context: OutputContext) -> None:
        self._endpoint = Endpoint(*parse_whip_url(url))
        self._context = context
        # Not the path or the query: services put stream keys there.
        self._name = f"whip+{self._endpoint.url.origin()}"
        self._status = OutputStatus(self._name, "connecting")
        self._backoff = Backoff()

    @staticmethod
    def check(url: str) -> None:
        parse_whip_url(url)

    @property
    def status(self) -> OutputStatus:
        return self._status

    async def run(self) -> None:
        try:
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_REQUEST_S)) as http:
                while True:
                    try:
                        await self._publish(http)
                    except (
                        _Interrupted,
                        BadDescription,
                        ice.NoSocket,
                        aiohttp.ClientError,
                        OSError,
                        ValueError,
                    ) as error:
                        self._retrying(_reason(error))
                    await asyncio.sleep(self._backoff.next_s())
        finally:
            self._status = OutputStatus(self._name, "stopped")

    def _retrying(self, reason: str) -> None:
        if reason != self._status.detail:
            _log.warning("%s: %s: %s", self._context.channel, self._name, reason)
        self._status = OutputStatus(self._name, "retrying", reason)

    async def _publish(self, http: aiohttp.ClientSession) -> None:
        kinds = ("video", "audio")
        peer = Peer(self._context.feed, kinds, self._context.webrtc, server=True)
        session = None
        try:
            answer, session = await self._exchange(http, await peer.describe())
            await peer.accept(ice.with_candidates(answer, ice.usable_candidates(answer)), "answer")
            if not await peer.wait_connected(_CONNECT_S):
                raise _Interrupted("the server took the offer, but its UDP port cannot be reached")
            self._status = OutputStatus(self._name, "live")
            _log.info("%s: %s is live", self._context.channel, self._name)
            await self._stay_live(peer)
        finally:
            await peer.close()
            if session:
                await self._say_goodbye(http, session)

    async def _exchange(self, http: aiohttp.ClientSession, offer: str) -> tuple[str, URL | None]:
        endpoint = self._endpoint
        async with (
            asyncio.timeout(_REQUEST_S),
            endpoint.request(http, "POST", endpoint.url, offer.encode()) as response,
        ):
            if response.status not in (200, 201):
                cure = _CURES.get(response.status, "see its log")
                if response.status in (401, 403) and endpoint.withholds_credentials(response.url):
                    cure = _REDIRECTED
                raise _Interrupted(f"the server answered {response.status}; {cure}")
            answer = b""
            async for piece in response.content.iter_chunked(_MAX_ANSWER_BYTES):
                answer += piece
                if len(answer) > _MAX_ANSWER_BYTES:
                    raise _Interrupted(f"the server's answer is over {_MAX_ANSWER_BYTES} bytes")
            location = response.headers.get("Location")
            session = response.url.join(URL(location)) if location else None
        return answer.decode(errors="replace"), session

    async def _stay_live(self, peer: Peer) -> None:
        """Receiver reports show a dead server much sooner than ICE does, if it sends any."""
        since = time.monotonic()
        heard, silent_s = 0, 0
        while peer.connected and silent_s < _SILENT_S:
            await asyncio.sleep(1)
            reports = peer.reports_received
            heard, silent_s = reports, silent_s + 1 if reports and reports == heard else 0
            if time.monotonic() - since > _STEADY_S:
                self._backoff.reset()
        raise _Interrupted("the server went silent" if peer.connected else "the server hung up")

    async def _say_goodbye(self, http: aiohttp.ClientSession, session: URL) -> None:
        with suppress(aiohttp.ClientError, OSError, ValueError):
            async with asyncio.timeout(_GOODBYE_S), self._endpoint.request(http, "DELETE", session):
                pass
