"""Who may do what. Each `require_` method returns quietly or raises `Refused`."""

import hashlib
import hmac
import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from daemon.api.commands import Refused
from daemon.config.sections.http import HttpSettings, is_loopback
from daemon.http.limits import Rate

PRIVATE = web.RequestKey("private", bool)
"""Set on a request whose answer no page of another site may read or embed."""


def sender(request: web.Request) -> str:
    """The client's address, or its IPv6 network. A proxy on this machine may name the client."""
    address = request.remote or ""
    if is_loopback(address):
        forwarded = ",".join(request.headers.getall("X-Forwarded-For", ()))
        with suppress(ValueError):
            address = str(ipaddress.ip_address(forwarded.rpartition(",")[2].strip()))
    if ":" in address:
        full = ipaddress.IPv6Address(address)
        return str(full.ipv4_mapped or ipaddress.IPv6Network((int(full), 64), strict=False))
    return address


def _hostname(authority: str) -> str:
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


def _digest(token: str) -> bytes:
    """Digests have one length, so comparing them tells nothing of the token's."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _watch_key(settings: HttpSettings) -> str | None:
    """Only a private stream has one. The hash is slow, lest a key help to guess the token."""
    if settings.public_watch or settings.token is None:
        return None
    if settings.watch_key:
        return settings.watch_key.get_secret_value()
    token = settings.token.get_secret_value().encode()
    return hashlib.scrypt(token, salt=b"storycast watch key", n=2**14, r=8, p=1, dklen=16).hex()


class Guards:
    def __init__(self, settings: HttpSettings) -> None:
        self.settings = settings
        self._public = urlsplit(settings.public_url or "")
        self._wrong_tokens = Rate("wrong tokens", burst=20, per_s=1)
        # Counted apart, so that an app with an old key cannot lock out the operator.
        self._wrong_keys = Rate("wrong keys", burst=20, per_s=1)
        self._key = _watch_key(settings)

    def is_operator(self, request: web.Request) -> bool:
        if self.settings.token is None:
            return True
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return False
        # Checked first, or a guesser would still learn which guess was right.
        self._wrong_tokens.check(sender(request))
        wanted = self.settings.token.get_secret_value()
        if hmac.compare_digest(_digest(given.strip()), _digest(wanted)):
            return True
        self._wrong_tokens.spend(sender(request))
        return False

    def may_watch(self, request: web.Request) -> bool:
        return self.settings.public_watch or self._has_key(request) or self.is_operator(request)

    def _has_key(self, request: web.Request) -> bool:
        if self._key is None or "key" not in request.query:
            return False
        self._wrong_keys.check(sender(request))
        if hmac.compare_digest(_digest(request.query["key"]), _digest(self._key)):
            return True
        self._wrong_keys.spend(sender(request))
        return False

    def with_key(self, url: str) -> str:
        """Only for an answer to somebody who may watch."""
        return f"{url}{'&' if '?' in url else '?'}key={self._key}" if self._key else url

    def base_url(self, request: web.Request) -> str:
        """Where the sender of this request reaches the server, with no final slash."""
        host = request.headers.get("Host", "")
        if self.settings.public_url or not re.fullmatch(r"[A-Za-z0-9._:\[\]-]{1,260}", host):
            return self.settings.base_url
        return f"http://{host}"

    def link(self, request: web.Request, path: str) -> str:
        """A whole URL that an app can open with no header."""
        return self.with_key(self.base_url(request) + path)

    def require_operator(self, request: web.Request) -> None:
        if not self.is_operator(request):
            raise Refused("this needs http.token, sent as `Authorization: Bearer TOKEN`", 401)

    def watch(self, handler: Handler) -> Handler:
        """Wrap a route that shows the stream or its state."""

        async def guarded(request: web.Request) -> web.StreamResponse:
            if not self.may_watch(request):
                raise Refused(
                    "this needs http.token, sent as `Authorization: Bearer TOKEN`, or the watch "
                    "key as `?key=KEY`; `storycast links` shows addresses that have it",
                    401,
                )
            return await handler(request)

        return guarded

    def operate(self, handler: Handler) -> Handler:
        """Wrap a route that only an operator may read."""

        async def guarded(request: web.Request) -> web.StreamResponse:
            request[PRIVATE] = True
            self.require_operator(request)
            return await handler(request)

        return guarded

    def is_insider(self, request: web.Request) -> bool:
        """With no token everyone is an operator, but another site's page is still the public."""
        stranger = self.settings.token is None and self._from_other_site(request)
        return self.is_operator(request) and not stranger

    def require_own_host(self, request: web.Request) -> None:
        """Stops DNS rebinding, by which another site's page becomes same-origin with loopback."""
        if not is_loopback(self.settings.host) or "Host" not in request.headers:
            return
        name = _hostname(request.host)
        if not is_loopback(name) and not (self.settings.token and name == self._public.hostname):
            raise Refused(
                "this server answers to localhost only; behind a proxy, set http.public_url and "
                "http.token",
                403,
            )

    def _from_other_site(self, request: web.Request) -> bool:
        if site := request.headers.get("Sec-Fetch-Site"):
            return site not in ("same-origin", "none")
        origin = request.headers.get("Origin")
        own = [f"http://{request.host}", f"https://{request.host}"]
        return origin not in (None, *own, f"{self._public.scheme}://{self._public.netloc}")

    def require_own_site(self, request: web.Request) -> None:
        request[PRIVATE] = True
        if self._from_other_site(request):
            raise Refused("a page of another site may not send commands", 403)

    def allowed_origin(self, request: web.Request) -> str | None:
        origin = request.headers.get("Origin")
        if "*" in self.settings.allow_origins:
            return "*"
        return origin if origin in self.settings.allow_origins else None

    def require_allowed_site(self, request: web.Request) -> None:
        if self._from_other_site(request) and not self.allowed_origin(request):
            raise Refused("to play from a page of another site, add it to http.allow_origins", 403)

    def path_prefix(self, request: web.Request) -> str:
        """The part of the path that a proxy removed."""
        return self._public.path if _hostname(request.host) == self._public.hostname else ""
