"""Encrypts packets and puts them on a peer's socket, in one plain call.

aiortc's own way there is five coroutines deep, which costs more than the sending does.
"""

import asyncio
from collections.abc import Iterable
from typing import cast

from aioice.turn import TurnTransport
from aiortc import RTCDtlsTransport

from stages.outputs.webrtc.aioice_private import routes_of, to_turn_server
from stages.outputs.webrtc.aiortc_private import ice_connection, outgoing_srtp

_CONGESTED_BYTES = 1 << 18
_MAX_UNSENT_BYTES = 1 << 20
"""asyncio would queue without end behind a link that is slower than the stream."""


def _unsent_bytes(transport: asyncio.DatagramTransport | TurnTransport) -> int:
    wire = to_turn_server(transport) if isinstance(transport, TurnTransport) else transport
    return cast(asyncio.WriteTransport, wire).get_write_buffer_size()


class Link:
    """Over a transport that has connected. After it has closed, nothing is sent."""

    def __init__(self, transport: RTCDtlsTransport) -> None:
        self._srtp = outgoing_srtp(transport)
        self._routes = routes_of(ice_connection(transport))

    @property
    def congested(self) -> bool:
        route = self._routes.get(1)
        return route is not None and _unsent_bytes(route.protocol.transport) > _CONGESTED_BYTES

    def send_rtp(self, packets: Iterable[bytes]) -> None:
        self._send(map(self._srtp.protect, packets))

    def send_rtcp(self, packet: bytes) -> None:
        self._send([self._srtp.protect_rtcp(packet)])

    def _send(self, datagrams: Iterable[bytes]) -> None:
        if route := self._routes.get(1):
            transport, address = route.protocol.transport, route.remote_addr
            if _unsent_bytes(transport) < _MAX_UNSENT_BYTES:
                for datagram in datagrams:
                    transport.sendto(datagram, address)
