"""A small HTTP client for model servers. Every failure is a `Fault` that holds no secret."""

import base64
import json
import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import unquote, unquote_plus, urlencode

import httpx2
from pydantic import JsonValue

from stages.backend import ModelSpec
from stages.faults import Cause, Fault

MAX_RETRY_AFTER_S = 300.0
_CONNECT_S = 10.0
_ERROR_BYTES = 16_384
_REDIRECTS = 3
_ADVICE = {
    401: ("unauthorized", "Check `api_key`"),
    403: ("unauthorized", "Check `api_key`"),
    404: ("not_found", "Check `url` and `model`"),
    405: ("not_found", "Check `url`"),
    429: ("rate_limited", "It will be asked again later"),
    503: ("server_busy", "It will be asked again later"),
}

# These log each request's address, with any key in its query.
for _name in ("httpx2", "httpcore2"):
    logging.getLogger(_name).setLevel(logging.WARNING)


class Refusal(Fault):
    """An answer other than 2xx. A backend that knows its server may read more into it."""

    status: int = 0
    body: str = ""
    """The start of the answer, with secrets masked."""


def _retry_after_s(header: str) -> float:
    try:
        if re.fullmatch(r"\d+(\.\d+)?", header):
            seconds = float(header)
        else:
            date = parsedate_to_datetime(header)
            seconds = (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0.0
    return min(max(seconds, 0.0), MAX_RETRY_AFTER_S)


def _misconfigured(detail: str) -> Fault:
    return Fault("bad_settings", detail, Cause.UNAVAILABLE)


def _web_address(text: str) -> httpx2.URL | None:
    try:
        url = httpx2.URL(text)
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65_536
    except (httpx2.InvalidURL, ValueError):
        return None
    return url if usable else None


def _origin(url: httpx2.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


class Server:
    """The server at `spec.url`. A `path` is added to the path of that address."""

    def __init__(self, spec: ModelSpec, default_stall_s: float = 120.0) -> None:
        url = _web_address(spec.url.get_secret_value().strip()) if spec.url else None
        if url is None:
            raise _misconfigured(
                f"the {spec.backend} backend needs `url`: an http:// or https:// address"
            )
        key = spec.api_key.get_secret_value().strip() if spec.api_key else ""
        if not (key.isascii() and key.isprintable()):
            raise _misconfigured("`api_key` must be one line of ASCII; copy it again")
        basic = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        self._credentials = {}
        if key or url.userinfo:
            self._credentials["Authorization"] = f"Bearer {key}" if key else f"Basic {basic}"
        values = [part.rpartition("=")[2] for part in url.query.decode().split("&")]
        secrets = {key, url.password or url.username, url.userinfo.decode(), url.query.decode()}
        secrets |= {basic if url.userinfo else ""}
        # Short values, such as a version number, would blot out half of any message.
        secrets |= {form(v) for v in values for form in (str, unquote, unquote_plus) if len(v) > 3}
        secrets |= {json.dumps(secret)[1:-1] for secret in secrets}
        # A placeholder key such as `x` must not break up the words that errors are known by.
        self._secrets = [
            re.compile(
                re.escape(secret) if len(secret) > 3 else rf"(?<!\w){re.escape(secret)}(?!\w)"
            )
            for secret in sorted(secrets - {""}, key=len, reverse=True)
        ]
        self._url = url.copy_with(username="", password="", fragment=None)

        self.origin = _origin(url)
        """The scheme, host and port: all of the address that is safe to show."""
        self.stall_s = spec.stall_s or default_stall_s
        self._client = httpx2.Client(
            timeout=httpx2.Timeout(self.stall_s, connect=min(self.stall_s, _CONNECT_S)),
            headers={"Accept-Encoding": "identity", "User-Agent": "storycast"},
            # A proxy from the environment cannot reach this machine's own servers.
            trust_env=url.host not in ("localhost", "127.0.0.1", "::1"),
        )

    def close(self) -> None:
        self._client.close()

    def quote(self, text: str, limit: int = 200) -> str:
        """Make a server's words fit for a log: one short line, with secrets masked."""
        for secret in self._secrets:
            text = secret.sub("***", text)
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:limit]

    @contextmanager
    def stream(self, path: str, body: Mapping[str, object] | None) -> Iterator[Iterator[bytes]]:
        """POST JSON, and give the answer as it arrives. Leaving the block closes the request.

        Only silence on the connection is timed. The caller bounds the length of the answer.
        """
        content = None if body is None else json.dumps(body).encode()
        with self._open("POST", self._address(path), content) as chunks:
            yield chunks

    def post(self, path: str, body: Mapping[str, object] | None, limit_bytes: int) -> bytes:
        """POST JSON, and return the whole answer."""
        with self.stream(path, body) as chunks:
            return self._gather(chunks, limit_bytes)

    def post_json(
        self, path: str, body: Mapping[str, object] | None, limit_bytes: int
    ) -> JsonValue:
        return self._parsed(self.post(path, body, limit_bytes))

    def get(self, path: str, limit_bytes: int, query: Mapping[str, str] | None = None) -> bytes:
        with self._open("GET", self._address(path, urlencode(query or {})), None) as chunks:
            return self._gather(chunks, limit_bytes)

    def get_json(self, path: str, limit_bytes: int) -> JsonValue:
        return self._parsed(self.get(path, limit_bytes))

    def _address(self, path: str, more_query: str = "") -> httpx2.URL:
        stem, _, query = self._url.raw_path.partition(b"?")
        target = stem.rstrip(b"/") + b"/" + path.lstrip("/").encode()
        query = b"&".join(filter(None, (query, more_query.encode())))
        return self._url.copy_with(raw_path=target + b"?" + query if query else target)

    def _parsed(self, data: bytes) -> JsonValue:
        try:
            answer: JsonValue = json.loads(data)
        except (ValueError, RecursionError):
            said = self.quote(data[:_ERROR_BYTES].decode(errors="replace"), 80)
            detail = f"{self.origin} did not answer with JSON, but {said!r}. Check `url`"
            raise Fault("bad_reply", detail, Cause.UNAVAILABLE) from None
        return answer

    def download(self, address: str, limit_bytes: int) -> bytes:
        """GET a result that the server pointed to. Credentials go to its own origin only."""
        relative = address.startswith("/") and not address.startswith("//")
        url = _web_address(self.origin + address if relative else address)
        if url is None:
            detail = f"{self.origin} pointed to a result that is not at an http(s) address"
            raise Fault("bad_reply", detail, Cause.UNAVAILABLE)
        with self._open("GET", url.copy_with(username="", password=""), None) as chunks:
            return self._gather(chunks, limit_bytes)

    def _gather(self, chunks: Iterator[bytes], limit_bytes: int) -> bytes:
        deadline = time.monotonic() + self.stall_s
        data = bytearray()
        for chunk in chunks:
            data += chunk
            if len(data) > limit_bytes:
                detail = f"the answer of {self.origin} is over the limit of {limit_bytes:,} bytes"
                raise Fault("oversize_reply", detail, Cause.UNAVAILABLE)
            if time.monotonic() > deadline:
                raise self._stalled(self.origin)
        return bytes(data)

    @contextmanager
    def _open(
        self, method: str, url: httpx2.URL, content: bytes | None
    ) -> Iterator[Iterator[bytes]]:
        origin = _origin(url)
        headers = dict(self._credentials) if origin == self.origin else {}
        if content is not None:
            headers["Content-Type"] = "application/json"
        request = self._client.build_request(method, url, content=content, headers=headers)
        for left in range(_REDIRECTS, -1, -1):
            with self._as_faults(origin):
                response = self._client.send(request, stream=True)
            moved = response.next_request
            if not (left and moved and moved.method == method and _origin(moved.url) == origin):
                break
            response.close()
            request = moved
        try:
            if not response.is_success:
                raise self._refusal(response, origin)
            yield self._chunks(response, origin)
        finally:
            response.close()

    def _chunks(self, response: httpx2.Response, origin: str) -> Iterator[bytes]:
        with self._as_faults(origin):
            yield from response.iter_bytes()

    @contextmanager
    def _as_faults(self, origin: str) -> Iterator[None]:
        """The library's errors can hold the address, so none is chained."""
        try:
            yield
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            detail = (
                f"{origin} cannot be reached: {self.quote(str(error))}. "
                "Start the server, or correct `url`"
            )
            raise Fault("unreachable", detail, Cause.UNAVAILABLE) from None
        except httpx2.TimeoutException:
            raise self._stalled(origin) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            detail = f"the connection to {origin} broke: {self.quote(str(error))}"
            raise Fault("connection_lost", detail, Cause.UNAVAILABLE) from None

    def _stalled(self, origin: str) -> Fault:
        detail = f"{origin} stalled for {self.stall_s:g} s. If it is only slow, raise `stall_s`"
        return Fault("stall", detail, Cause.UNAVAILABLE)

    def _refusal(self, response: httpx2.Response, origin: str) -> Refusal:
        status = response.status_code
        data = b""
        deadline = time.monotonic() + min(self.stall_s, _CONNECT_S)
        try:
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _ERROR_BYTES or time.monotonic() > deadline:
                    break
        except httpx2.HTTPError:
            pass  # The status is enough.
        body = self.quote(data.decode(errors="replace"), _ERROR_BYTES)
        name, advice = "server_error", "See the server's log"
        if status < 400:
            name, advice, body = "redirected", "Set `url` to the server's final address", ""
        elif status < 500:
            name, advice = "rejected", "Check `model` and the other settings"
        name, advice = _ADVICE.get(status, (name, advice))
        refusal = Refusal(
            name,
            f"{origin} answered {status}{': ' if body else ''}{body[:200]}. {advice}",
            # A 400 may be about this job or about every job. The probe tells which.
            Cause.OUTPUT if status in (400, 413, 422) else Cause.UNAVAILABLE,
            _retry_after_s(response.headers.get("Retry-After", "").strip()),
        )
        refusal.status, refusal.body = status, body
        return refusal
