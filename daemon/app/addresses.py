"""Where a viewer's phone finds the page."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

from daemon.config.sections.http import HttpSettings, is_loopback


def _network_address() -> str | None:
    up = {name for name, each in psutil.net_if_stats().items() if each.isup}
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses if name in up else ():
            if each.family == socket.AF_INET:
                address = ipaddress.IPv4Address(each.address)
                if not (address.is_loopback or address.is_link_local):
                    return each.address
    return None


def page_url(settings: HttpSettings, served: str) -> str:
    """With no final slash. `served` is where this machine reaches the page."""
    if settings.public_url:
        return settings.public_url
    served = served or settings.local_url()
    if settings.host in ("0.0.0.0", "::") and (address := _network_address()):
        return f"http://{address}:{urlsplit(served).port}"
    return served


def is_local(url: str) -> bool:
    return is_loopback(urlsplit(url).hostname or "")
