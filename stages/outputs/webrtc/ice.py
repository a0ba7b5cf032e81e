"""Which sockets a peer opens, and which remote addresses it tries.

aioice has no option for addresses or ports and leaves out loopback, so its gathering is replaced
here, one connection at a time.
"""

import asyncio
import copy
import errno
import ipaddress
import random
from collections.abc import Iterable
from contextlib import suppress

from aioice import Candidate, Connection, stun
from aioice.candidate import candidate_foundation, candidate_priority
from aioice.ice import StunProtocol, get_host_addresses, server_reflexive_candidate
from aiortc import RTCPeerConnection

from stages.outputs.webrtc.aioice_private import sockets_of
from stages.outputs.webrtc.aiortc_private import ice_connection
from stages.outputs.webrtc.settings import WebrtcSettings

MAX_REMOTE_CANDIDATES = 24
_SERVER_WAIT_S = 2


class NoSocket(Exception):
    """No UDP socket could be opened. The message says what to do."""


def _ports_to_try(ports: range | None) -> Iterable[int]:
    if ports is None:
        return [0]
    # From a random start, so that a port just freed rarely gets its last peer's packets.
    start = random.randrange(len(ports))
    return [*ports[start:], *ports[:start]]


async def _open(connection: Connection, address: str, ports: range | None) -> StunProtocol | None:
    loop = asyncio.get_running_loop()
    for port in _ports_to_try(ports):
        try:
            transport, socket = await loop.create_datagram_endpoint(
                lambda: StunProtocol(connection), local_addr=(address, port)
            )
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                continue
            return None
        socket.local_candidate = Candidate(
            foundation=candidate_foundation("host", "udp", address),
            component=1,
            transport="udp",
            priority=candidate_priority(1, "host"),
            host=address,
            port=transport.get_extra_info("sockname")[1],
            type="host",
        )
        sockets_of(connection).append(socket)
        return socket
    return None


def _advertised(hosts: list[Candidate], address: str) -> list[Candidate]:
    """The same ports, as they are seen from outside a port forward."""
    alike = [host for host in hosts if (":" in host.host) == (":" in address)]
    outward = [host for host in alike if not ipaddress.ip_address(host.host).is_loopback]
    candidates = [copy.copy(host) for host in outward or alike if host.host != address]
    for candidate in candidates:
        candidate.host = address
        candidate.foundation = candidate_foundation("host", "udp", address)
    return candidates


async def _reflexive(socket: StunProtocol, server: tuple[str, int] | None) -> list[Candidate]:
    if server and ":" not in socket.local_candidate.host:
        with suppress(OSError, KeyError, stun.TransactionError):
            async with asyncio.timeout(_SERVER_WAIT_S):
                return [(await server_reflexive_candidate(socket, server))[0]]
    return []


async def _gather(connection: Connection, settings: WebrtcSettings) -> list[Candidate]:
    local = settings.addresses or (*get_host_addresses(use_ipv4=True, use_ipv6=True), "127.0.0.1")
    opened = [await _open(connection, each, settings.port_range) for each in dict.fromkeys(local)]
    sockets = [socket for socket in opened if socket]
    if not sockets:
        raise NoSocket(
            "no UDP port could be opened; check that webrtc.addresses belong to this machine and "
            "that webrtc.ports has a free port for each viewer and WHIP output"
        )
    hosts = [socket.local_candidate for socket in sockets]
    learned = await asyncio.gather(
        # Given no addresses, aioice's own gathering asks the TURN server and nothing else.
        Connection.get_component_candidates(connection, 1, [], _SERVER_WAIT_S),
        *(_reflexive(socket, connection.stun_server) for socket in sockets),
    )
    advertised = _advertised(hosts, settings.advertise) if settings.advertise else []
    return [*hosts, *advertised, *(candidate for some in learned for candidate in some)]


def control_gathering(peer: RTCPeerConnection, settings: WebrtcSettings) -> None:
    """Call this before `setLocalDescription`, which may then raise `NoSocket`."""
    for transceiver in peer.getTransceivers():
        connection = ice_connection(transceiver.sender.transport)

        async def gather(_connection: Connection = connection, **_: object) -> list[Candidate]:
            return await _gather(_connection, settings)

        connection.get_component_candidates = gather  # type: ignore[assignment]


def usable_candidates(sdp: str) -> list[str]:
    """The first candidate lines that name a UDP address. A name would start a multicast query."""
    usable = []
    for line in sdp.splitlines():
        if line.startswith("a=candidate:"):
            with suppress(ValueError, IndexError, AssertionError):
                candidate = Candidate.from_sdp(line.removeprefix("a=candidate:"))
                address = ipaddress.ip_address(candidate.host)
                if (
                    (candidate.transport.lower(), candidate.component) == ("udp", 1)
                    and 0 < candidate.port < 65536
                    and not (address.is_multicast or address.is_unspecified)
                    and not address.is_link_local
                ):
                    usable.append(line)
    return list(dict.fromkeys(usable))[:MAX_REMOTE_CANDIDATES]


def with_candidates(sdp: str, keep: Iterable[str]) -> str:
    """Leave only these candidates, and leave the list open for a peer that reaches us first."""
    unseen = set(keep)
    lines = []
    for line in sdp.splitlines():
        if line in unseen or not line.startswith(("a=candidate", "a=end-of-candidates")):
            lines.append(line)
            unseen.discard(line)
    return "\r\n".join(lines) + "\r\n"
