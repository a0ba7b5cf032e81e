"""Follows a WHIP server's redirects, and decides which addresses are given the credentials."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache

import aiohttp
from aiohttp.helpers import is_ip_address
from publicsuffixlist import PublicSuffixList
from yarl import URL

_REDIRECTS = (301, 302, 307, 308)
_MAX_REDIRECTS = 5
_suffixes = cache(PublicSuffixList)


def _site(url: URL) -> str:
    """The part of the name that one owner holds: `example.co.uk`, or `someone.github.io`."""
    host = url.raw_host or ""
    return host if is_ip_address(host) else _suffixes().privatesuffix(host) or host


def is_trusted(endpoint: URL, target: URL) -> bool:
    if target.origin() == endpoint.origin():
        return True
    return target.scheme == "https" and _site(target) == _site(endpoint)


class Endpoint:
    """aiohttp would drop the credentials at any other host, where balancers send publishers."""

    def __init__(self, url: URL, credentials: Mapping[str, str]) -> None:
        self.url = url
        self._credentials = credentials

    def withholds_credentials(self, target: URL) -> bool:
        return bool(self._credentials) and not is_trusted(self.url, target)

    @asynccontextmanager
    async def request(
        self, http: aiohttp.ClientSession, method: str, url: URL, offer: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Yield the last response, which is a redirect if there were too many."""
        for left in reversed(range(_MAX_REDIRECTS + 1)):
            headers = {} if self.withholds_credentials(url) else {**self._credentials}
            if offer:
                headers["Content-Type"] = "application/sdp"
            async with http.request(
                method, url, data=offer, headers=headers, allow_redirects=False
            ) as response:
                location = response.headers.get("Location")
                if not (left and location and response.status in _REDIRECTS):
                    yield response
                    return
            url = url.join(URL(location))
