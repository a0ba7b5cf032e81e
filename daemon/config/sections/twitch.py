"""A channel's `twitch` section of the config file."""

import re
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from stages.settings import Settings


class TwitchSettings(Settings):
    channel: str
    """The Twitch channel whose chat is read."""
    command: str = Field(default="!story", pattern=r"^\S{1,32}$")
    """What a suggestion starts with."""
    cooldown_s: float = Field(default=60, ge=0, le=86_400)
    """How long a viewer waits between suggestions."""
    server: str = "ircs://irc.chat.twitch.tv:6697"
    """The chat server: `ircs://` with TLS, `irc://` without."""

    @field_validator("channel")
    @classmethod
    def _check_channel(cls, channel: str) -> str:
        if not re.fullmatch(r"#?[A-Za-z0-9_]{1,25}", channel):
            raise ValueError("expected the name in twitch.tv/NAME: letters, digits and _")
        return channel.removeprefix("#").lower()

    @field_validator("server")
    @classmethod
    def _check_server(cls, server: str) -> str:
        try:
            url = urlsplit(server)
            host = (url.hostname or "").encode("idna") if server.isprintable() else b""
            if url.scheme in ("irc", "ircs") and host and url.port and not url.username:
                return server
        except ValueError:
            pass
        raise ValueError("expected ircs://HOST:PORT or irc://HOST:PORT")
