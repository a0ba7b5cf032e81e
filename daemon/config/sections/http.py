"""The `http` section of the config file."""

import ipaddress
import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from stages.settings import Settings

_HOST = r"[a-z0-9._-]+|\[[0-9a-f:.]+\]"
_LISTEN = re.compile(rf"({_HOST}):([0-9]{{1,5}})")
_URL = re.compile(rf"(https?)://({_HOST})(?::([0-9]{{1,5}}))?((?:/[\w.~%-]*)*)", re.I | re.A)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_host(host: str) -> bool:
    """For what `_HOST` matches, which takes any digits and colons in brackets."""
    try:
        return not host.startswith("[") or bool(ipaddress.IPv6Address(host[1:-1]).version)
    except ValueError:
        return False


def _check_url(text: str) -> str:
    """In the form that browsers send: lower case, with no default port."""
    found = _URL.fullmatch(text.strip())
    if not found or not _is_host(found[2]) or not 0 < int(found[3] or 1) < 65536:
        raise ValueError("write it as https://story.example.org, with no password or query")
    scheme = found[1].lower()
    usual = found[3] in (None, "443" if scheme == "https" else "80")
    return f"{scheme}://{found[2].lower()}{'' if usual else ':' + found[3]}{found[4].rstrip('/')}"


def _check_origin(text: str) -> str:
    origin = text if text == "*" else _check_url(text)
    if origin.count("/") > 2:
        raise ValueError("an origin has no path: write it as https://home.example.org")
    return origin


class HttpSettings(Settings):
    listen: str = "127.0.0.1:8750"
    """`HOST:PORT`. Beyond loopback, `token` must be set."""
    token: SecretStr | None = None
    """When set, commands, incidents and the archive need `Authorization: Bearer TOKEN`."""
    public_watch: bool = True
    """Whether the page, the stream, a short status and recent media are open without the token."""
    watch_key: SecretStr | None = None
    """As `?key=` in a URL, it lets apps watch a private stream. By default made from the token."""
    podcast: bool = True
    """Whether whoever may watch may also have the finished stories, as a podcast."""
    public_suggest: bool = False
    """Whether `suggest` is open without the token."""
    public_url: Annotated[str, AfterValidator(_check_url)] | None = None
    """Where others reach this server. URLs in MQTT messages and for apps start with it."""
    allow_origins: tuple[Annotated[str, AfterValidator(_check_origin)], ...] = Field(
        default=(), max_length=32
    )
    """Other sites whose pages may embed or play the stream, or `*`. None may send commands."""

    @field_validator("listen")
    @classmethod
    def _check_listen(cls, text: str) -> str:
        found = _LISTEN.fullmatch(text.strip().lower())
        if not found or not _is_host(found[1]) or int(found[2]) > 65535:
            raise ValueError(
                f"{text[:60]!r} is not HOST:PORT; write it as 127.0.0.1:8750 or [::1]:8750"
            )
        return found[0]

    @field_validator("token")
    @classmethod
    def _check_token(cls, token: SecretStr | None) -> SecretStr | None:
        if token is not None and not re.fullmatch(r"[!-~]{1,512}", token.get_secret_value()):
            raise ValueError(
                "the token must be 1 to 512 ASCII characters with no spaces; "
                "make one with `openssl rand -hex 24`"
            )
        return token

    @field_validator("watch_key")
    @classmethod
    def _check_watch_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key is not None and not re.fullmatch(r"[A-Za-z0-9_-]{8,128}", key.get_secret_value()):
            raise ValueError(
                "the key goes into URLs, so it must be 8 to 128 of a-z, A-Z, 0-9, - and _; "
                "make one with `openssl rand -hex 16`"
            )
        return key

    @model_validator(mode="after")
    def _check_exposure(self) -> Self:
        if self.token is None and not is_loopback(self.host):
            raise ValueError(
                f"listening on {self.listen} would let anyone on the network send commands; "
                "set http.token, or listen on 127.0.0.1"
            )
        if self.token is None and not self.public_watch:
            raise ValueError("public_watch: false needs a token to watch with; set http.token")
        if self.token is not None and self.watch_key == self.token:
            raise ValueError("apps show and log the watch_key, so it must differ from the token")
        return self

    @property
    def host(self) -> str:
        return self.listen.rpartition(":")[0].strip("[]")

    @property
    def port(self) -> int:
        return int(self.listen.rpartition(":")[2])

    def local_url(self, port: int | None = None) -> str:
        """Where this machine reaches the server, with no final slash."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{port or self.port}"

    @property
    def base_url(self) -> str:
        """Where others reach the server, with no final slash."""
        return self.public_url or self.local_url()
