"""All that we use of aioice's private names. It has no public way to a connection's sockets."""

import asyncio

from aioice.ice import CandidatePair, Connection, StunProtocol
from aioice.turn import TurnTransport


def sockets_of(connection: Connection) -> list[StunProtocol]:
    """The connection's own list: it uses and closes whatever is added."""
    return connection._protocols


def routes_of(connection: Connection) -> dict[int, CandidatePair]:
    """The chosen pair of each component. The connection keeps this up to date."""
    return connection._nominated


def to_turn_server(relay: TurnTransport) -> asyncio.BaseTransport:
    return relay._TurnTransport__inner_protocol.transport  # type: ignore[attr-defined,no-any-return]
