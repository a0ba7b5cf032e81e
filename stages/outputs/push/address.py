"""Reads RTMP and SRT URLs. No error quotes any part of one."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

_MAX_RTMP_BYTES = 500
"""FFmpeg cuts a longer stream key short without a word."""
_RTMP_FORM = "write an RTMP output as rtmp://HOST/APP/KEY or rtmps://HOST/APP/KEY"
_SRT_FORM = "write an SRT output as srt://HOST:PORT?streamid=ID&passphrase=SECRET"
_SRT_CHOICES = {
    "mode": ("caller",),
    "transtype": ("live",),
    "pkt_size": ("1316",),
    "pbkeylen": ("16", "24", "32"),
}
_SRT_OPTIONS = ("streamid", "passphrase", "latency", *_SRT_CHOICES)


@dataclass(frozen=True)
class SrtAddress:
    host: str
    port: int
    streamid: str = field(repr=False)
    passphrase: str = field(repr=False)
    key_bytes: int
    latency_ms: int


def _host_and_port(url: str, form: str) -> tuple[str, int | None]:
    if not url.isprintable() or " " in url:
        raise ValueError(f"{form}, with no spaces or line breaks")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host, port = None, None
    if not host or port == 0:
        raise ValueError(f"{form}; the host or the port is missing or not valid")
    return host, port


def public_name(url: str) -> str:
    """Scheme, host and port: keys are kept in all the other parts."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def rtmp_url(url: str) -> str:
    """The URL as FFmpeg takes it."""
    _host_and_port(url, _RTMP_FORM)
    parts = urlsplit(url)
    if not parts.path or (parts.path.endswith("/") and not parts.query):
        raise ValueError(f"{_RTMP_FORM}; the stream key is missing")
    if len(url.encode()) > _MAX_RTMP_BYTES:
        raise ValueError(f"an RTMP URL may have at most {_MAX_RTMP_BYTES} bytes")
    return parts.scheme + url[len(parts.scheme) :]


def _srt_options(query: str) -> dict[str, str]:
    options: dict[str, str] = {}
    # Not `parse_qsl`: stream ids hold a plain # and passphrases a plain +.
    for pair in filter(None, query.split("&")):
        key, _, value = pair.partition("=")
        key, value = key.lower(), unquote(value)
        if key not in _SRT_OPTIONS:
            raise ValueError(f"unknown SRT option; the options are {', '.join(_SRT_OPTIONS)}")
        if key in options:
            raise ValueError(f"the SRT option {key} is given twice; keep one")
        if key in _SRT_CHOICES and value.lower() not in _SRT_CHOICES[key]:
            raise ValueError(f"the SRT option {key} must be {' or '.join(_SRT_CHOICES[key])}")
        options[key] = value
    return options


def srt_address(url: str) -> SrtAddress:
    host, port = _host_and_port(url, _SRT_FORM)
    base, _, query = url.partition("?")
    if port is None or not re.fullmatch(r"\w+://[^/@#]+/?", base):
        raise ValueError(f"{_SRT_FORM}, with a port and with no path or user")
    options = _srt_options(query)
    streamid, passphrase = options.get("streamid", ""), options.get("passphrase", "")
    if len(streamid.encode()) > 512:
        raise ValueError("the SRT option streamid may have at most 512 bytes")
    if "passphrase" in options and not 10 <= len(passphrase.encode()) <= 79:
        raise ValueError("the SRT option passphrase must have 10 to 79 bytes")
    latency = options.get("latency", "120000")
    if not re.fullmatch("[0-9]{1,8}", latency) or not 20_000 <= int(latency) <= 8_000_000:
        raise ValueError("the SRT option latency is in microseconds, from 20000 to 8000000")
    key_bytes = int(options.get("pbkeylen", 16))
    return SrtAddress(host, port, streamid, passphrase, key_bytes, int(latency) // 1000)
