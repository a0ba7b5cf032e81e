"""Talks to a running daemon over HTTP."""

import argparse
import http.client
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import quote, urlsplit

from daemon.cli.options import add_config_arguments, loaded_from
from daemon.system.errors import Failure, UsageError

_TIMEOUT_S = 15
# A drill waits for the job that its model is busy with.
_COMMAND_S = 75
_MAX_REPLY_BYTES = 32 << 20


def add_client_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("--url", help="the daemon's address (default: from http.listen)")
    parser.add_argument("--channel", metavar="NAME", help="the channel (default: the first)")


def printable(text: object) -> str:
    """Story text and a server's words must not drive the terminal."""
    return "".join(each if each.isprintable() else " " for each in str(text))


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in parts.netloc or " " in printable(url):
        raise UsageError("--url must look like http://127.0.0.1:8750; a token goes in http.token")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"


@dataclass(frozen=True)
class Client:
    url: str
    token: str | None = field(default=None, repr=False)
    channel: str | None = None
    """`None` is the daemon's first."""

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        settings = loaded_from(args).config.http
        token = settings.token.get_secret_value() if settings.token else None
        return cls(_checked_url(args.url or settings.local_url()), token, args.channel)

    def status(self) -> dict[str, Any]:
        status = self._request("/api/status")
        if not isinstance(status, dict) or not {"state", "models", "channels"} <= status.keys():
            raise self._stranger()
        return status

    def incidents(self) -> list[dict[str, Any]]:
        if not isinstance(incidents := self._request("/api/incidents"), list):
            raise self._stranger()
        return incidents

    def links(self) -> dict[str, Any]:
        links = self._request("/api/links")
        if not isinstance(links, dict) or not {"playlist", "guide", "channels"} <= links.keys():
            raise self._stranger()
        return links

    def listed(self, what: str) -> list[dict[str, Any]]:
        """One of the channel's lists, such as `suggestions`."""
        if not isinstance(found := self._request(self._in_channel(what)), list):
            raise self._stranger()
        return found

    def command(self, payload: Mapping[str, object]) -> None:
        reply = self._request(self._in_channel("command"), json.dumps(payload).encode())
        if not isinstance(reply, dict) or reply.get("ok") is not True:
            raise self._stranger()

    def _in_channel(self, path: str) -> str:
        channel = self.channel or next(iter(self.status()["channels"]))
        return f"/{quote(channel, safe='')}/{path}"

    def _stranger(self) -> Failure:
        return Failure(f"what answers at {self.url} is not storycast; check --url or http.listen")

    def _request(self, path: str, body: bytes | None = None) -> object:
        # Not urllib, which would hand the token to a proxy from the environment or to a redirect.
        parts = urlsplit(self.url)
        secure = parts.scheme == "https"
        connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        connection = connect(parts.netloc, timeout=_COMMAND_S if body else _TIMEOUT_S)
        headers = {"Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        try:
            connection.request("POST" if body else "GET", parts.path + path, body, headers)
            response = connection.getresponse()
            reply = json.loads(response.read(_MAX_REPLY_BYTES))
        except OSError as error:
            raise Failure(
                f"no daemon answers at {self.url} ({error.strerror or error}). Start one with "
                "`storycast run`, or name it with --url or its config file with -c"
            ) from None
        except (ValueError, http.client.HTTPException):
            raise self._stranger() from None
        finally:
            connection.close()
        if response.status == 401:
            raise Failure(
                f"the daemon {'refused the' if self.token else 'needs its'} token; "
                "pass its config file with -c, or use --set 'http.token=${VARIABLE}'"
            )
        if response.status >= 300:
            if not isinstance(reply, dict) or "error" not in reply:
                raise self._stranger()
            raise Failure(printable(reply["error"]))
        return reply
