"""The `webrtc` section of the config file."""

import ipaddress
import re
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import unquote

from pydantic import AfterValidator, Field, SecretStr

from stages.settings import Settings

_ICE_SERVER = re.compile(
    r"(?P<scheme>stun|turns?):(?://)?(?:(?P<user>[^@]+):(?P<password>[^:@]+)@)?"
    r"(?P<host>[a-z0-9._-]+)(?::(?P<port>[0-9]{1,5}))?(?:\?transport=(?P<transport>udp|tcp))?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class IceServer:
    url: str
    """Without the credentials."""
    username: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)


def _parse_ice_server(text: str) -> IceServer:
    """No error quotes `text`, which may hold a password."""
    found = _ICE_SERVER.fullmatch(text.strip())
    if not found or not 0 < int(found["port"] or 1) < 65536:
        raise ValueError(
            "write stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT, with any ':' or '@' in the "
            "password percent-encoded"
        )
    scheme, transport = found["scheme"].lower(), (found["transport"] or "").lower()
    url = f"{scheme}:{found['host']}" + (f":{found['port']}" if found["port"] else "")
    if scheme == "stun":
        if found["user"] or transport:
            raise ValueError("a STUN server takes no credentials or transport: stun:HOST:PORT")
        return IceServer(url)
    if not found["user"]:
        raise ValueError(f"a TURN server needs credentials: {scheme}:USER:PASSWORD@HOST:PORT")
    if (scheme, transport) == ("turns", "udp"):
        raise ValueError("turns: works over TCP only; remove ?transport=udp")
    username, password = unquote(found["user"]), unquote(found["password"])
    if not (username + password).isprintable():
        raise ValueError("TURN credentials may not hold control characters")
    return IceServer(url + (f"?transport={transport}" if transport else ""), username, password)


def _parse_ports(text: str) -> range:
    found = re.fullmatch(r"\s*([0-9]{1,5})\s*-\s*([0-9]{1,5})\s*", text)
    if not found or not 0 < int(found[1]) <= int(found[2]) < 65536:
        raise ValueError(f"{text[:40]!r} is not a range of ports; write it as 50000-50099")
    return range(int(found[1]), int(found[2]) + 1)


def _check_ice_server(secret: SecretStr) -> SecretStr:
    _parse_ice_server(secret.get_secret_value())
    return secret


def _check_ports(text: str) -> str:
    _parse_ports(text)
    return text


def _check_address(text: str) -> str:
    try:
        address = ipaddress.ip_address(text.strip())
    except ValueError:
        raise ValueError(f"{text[:60]!r} is not an IP address, such as 192.168.1.20") from None
    if address.is_unspecified or address.is_multicast:
        raise ValueError(f"no viewer can reach {address}; name one address, or leave this key out")
    return str(address)


_Address = Annotated[str, AfterValidator(_check_address)]


class WebrtcSettings(Settings):
    addresses: tuple[_Address, ...] | None = Field(default=None, min_length=1, max_length=16)
    """The local addresses that carry media. By default all of them, loopback too."""
    ports: Annotated[str, AfterValidator(_check_ports)] | None = None
    """UDP ports, as `50000-50099`: one for each viewer and WHIP output. By default, any."""
    advertise: _Address | None = None
    """A public address whose `ports` are forwarded to this machine."""
    ice_servers: tuple[Annotated[SecretStr, AfterValidator(_check_ice_server)], ...] = Field(
        default=(), max_length=8
    )
    """`stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`. Viewers are given these too."""
    max_viewers: int = Field(default=100, ge=1, le=1000)
    """The most viewers of all channels together, counting those still connecting."""

    @property
    def port_range(self) -> range | None:
        return _parse_ports(self.ports) if self.ports else None

    @property
    def servers(self) -> list[IceServer]:
        return [_parse_ice_server(each.get_secret_value()) for each in self.ice_servers]
