"""The `mqtt` section of the config file."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from stages.settings import Settings

# Brokers hang up on control characters and non-characters.
_NOT_IN_TOPICS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff]")


def _check_filter(topic: str) -> str:
    if not 0 < len(topic) <= 256 or _NOT_IN_TOPICS.search(topic):
        raise ValueError("a topic has 1 to 256 printable characters")
    levels = topic.split("/")
    if "#" in levels[:-1] or any(len(each) > 1 and set(each) & {"+", "#"} for each in levels):
        raise ValueError("+ must be a whole level of the topic, and # the whole last level")
    return topic


def _check_prefix(prefix: str) -> str:
    if set(prefix) & {"+", "#"} or prefix.startswith("$") or not all(prefix.split("/")):
        raise ValueError("write a topic such as home/storycast: no +, #, leading $ or empty level")
    return _check_filter(prefix)


TopicFilter = Annotated[str, AfterValidator(_check_filter)]
_Prefix = Annotated[str, AfterValidator(_check_prefix)]


def split_listen(listen: str) -> tuple[str, int]:
    host, _, port = listen.rpartition(":")
    return "127.0.0.1" if host == "localhost" else host.strip("[]"), int(port)


class MqttSettings(Settings):
    broker: SecretStr = SecretStr("embedded")
    """`embedded`, `off`, `mqtt://HOST:PORT` or `mqtts://HOST:PORT`."""
    listen: str = "127.0.0.1:1883"
    """The loopback address of the embedded broker."""
    prefix: _Prefix = "storycast"
    """The start of every topic. Each daemon on a broker needs its own."""
    username: str | None = Field(default=None, max_length=1024)
    """The login. `mqtt://USER:PASSWORD@HOST` works too."""
    password: SecretStr | None = None
    """The password of that login."""
    ca_file: Path | None = None
    """The authority that signed the broker's certificate. By default, those of the system."""
    cert_file: Path | None = None
    """A client certificate, in PEM."""
    key_file: Path | None = None
    """Its unencrypted key, if that is not in `cert_file`."""
    protocol: Literal["5", "3.1.1"] = "5"
    """The MQTT version for an outside broker. The embedded one speaks 3.1.1."""
    keepalive_s: int = Field(default=30, ge=5, le=3600)
    """A silent connection is given up after about twice this time."""
    image: bool = False
    """Publish each segment's picture as JPEG. Needs an outside broker."""
    audio: bool = False
    """Publish each segment's speech as Ogg Opus. Needs an outside broker."""
    home_assistant: bool = False
    """Announce each channel to Home Assistant as a device."""
    discovery_prefix: _Prefix = "homeassistant"
    """Where Home Assistant looks for announcements."""

    @field_validator("broker")
    @classmethod
    def _check_broker(cls, broker: SecretStr) -> SecretStr:
        text = broker.get_secret_value()
        if text.lower() in ("embedded", "off"):
            return SecretStr(text.lower())
        try:
            url = urlsplit(text)
            good = url.scheme in ("mqtt", "mqtts") and url.port != 0 and " " not in text
            host = (url.hostname or "").encode("idna") if text.isprintable() else b""
            good = good and bool(host) and not (url.path.strip("/") or url.query or url.fragment)
        except ValueError:
            good = False
        if not good:
            raise ValueError("expected embedded, off, mqtt://HOST:PORT or mqtts://HOST:PORT")
        return broker

    @field_validator("listen")
    @classmethod
    def _check_listen(cls, listen: str) -> str:
        try:
            host, port = split_listen(listen)
            loopback = ipaddress.ip_address(host if host.isprintable() else "").is_loopback
        except ValueError:
            raise ValueError("expected ADDRESS:PORT, such as 127.0.0.1:1883") from None
        if not 0 < port < 65536:
            raise ValueError("the port must be from 1 to 65535")
        if not loopback:
            raise ValueError(
                "the embedded broker has no login, so it listens on loopback only; "
                "for other machines, run Mosquitto and set mqtt.broker"
            )
        return listen

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        broker = self.broker.get_secret_value()
        if broker == "off":
            return self
        if broker == "embedded":
            for key in ("image", "audio", "username", "password"):
                if getattr(self, key):
                    raise ValueError(
                        f"mqtt.{key} needs an outside broker such as Mosquitto; set mqtt.broker"
                    )
        url = urlsplit(broker)
        if (self.ca_file or self.cert_file) and url.scheme != "mqtts":
            raise ValueError("certificates need TLS; set mqtt.broker to mqtts://HOST:PORT")
        if self.key_file and not self.cert_file:
            raise ValueError("mqtt.key_file needs mqtt.cert_file")
        if self.password and not (self.username or url.username):
            raise ValueError("mqtt.password needs mqtt.username")
        return self
