"""Whether the daemon can listen where the config says, or is doing so already."""

import errno
import http.client
import json
import socket
from collections.abc import Iterator
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil

from daemon.config.schema import Config
from daemon.config.sections.mqtt import split_listen
from daemon.doctor.finding import Finding
from stages.outputs.webrtc.settings import WebrtcSettings

_TIMEOUT_S = 5.0


def _bind(host: str, port: int, kind: int = socket.SOCK_STREAM) -> OSError | None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, kind) as probe:
            if kind == socket.SOCK_STREAM:  # As the daemon does.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        return error
    except (UnicodeError, TypeError):
        return OSError(errno.EINVAL, "not a host name")
    return None


def _holder(host: str, port: int) -> psutil.Process | None:
    """`None` if it is another user's."""
    with suppress(psutil.Error):
        for each in psutil.net_connections("tcp"):
            if each.status == psutil.CONN_LISTEN and each.laddr and each.laddr[1] == port:
                overlap = {host, each.laddr[0]} & {"0.0.0.0", "::", "localhost"}
                if each.pid and (overlap or each.laddr[0] == host):
                    return psutil.Process(each.pid)
    return None


def _name(process: psutil.Process | None) -> str:
    with suppress(psutil.Error):
        if process:
            return f"{process.name()} (pid {process.pid})"
    return "another user's program"


def _answers_as_storycast(url: str) -> bool:
    """Without the token, which a stranger must not be given."""
    try:
        with closing(
            http.client.HTTPConnection(urlsplit(url).netloc, timeout=_TIMEOUT_S)
        ) as client:
            client.request("GET", "/api/status")
            response = client.getresponse()
            reply = json.loads(response.read(1 << 20))
    except (OSError, ValueError, RecursionError, http.client.HTTPException):
        return False
    if not isinstance(reply, dict):
        return False
    guarded = response.status == 401 and "http.token" in str(reply.get("error"))
    return guarded or {"state", "models", "channels"} <= reply.keys()


def _unusable(key: str, address: str, error: OSError) -> Finding:
    wanted = "a port above 1023" if error.errno == errno.EACCES else "an address of this machine"
    detail = f"{key}: {address} cannot be used: {error.strerror}"
    return Finding("ports", "fail", detail, f"Set {key} to {wanted}")


def _http(config: Config, state_claimed: bool) -> tuple[Finding, bool]:
    """Also whether the daemon of this config is running."""
    settings = config.http
    title = f"http.listen: {settings.listen}"
    if (error := _bind(settings.host, settings.port)) is None:
        return Finding("ports", "ok", f"{title} is free"), False
    if error.errno != errno.EADDRINUSE:
        return _unusable("http.listen", settings.listen, error), False
    holder = _name(_holder(settings.host, settings.port))
    cure = "Stop it, or set http.listen to another port"
    if not _answers_as_storycast(settings.local_url()):
        return Finding("ports", "fail", f"{title} is taken by {holder}", cure), False
    if not state_claimed:
        detail = f"{title} is taken by a storycast with another state folder: {holder}"
        cure += ". To examine that one, run doctor with its config and as its user"
        return Finding("ports", "fail", detail, cure), False
    return Finding("ports", "ok", f"{title} is held by this config's running daemon"), True


def _embedded_broker(config: Config, running: bool) -> Finding:
    listen = config.mqtt.listen
    if (error := _bind(*split_listen(listen))) is None:
        return Finding("ports", "ok", f"mqtt.listen: {listen} is free for the embedded broker")
    if error.errno != errno.EADDRINUSE:
        return _unusable("mqtt.listen", listen, error)
    holder = _holder(*split_listen(listen))
    daemon = _holder(config.http.host, config.http.port) if running else None
    with suppress(psutil.Error):
        if running and daemon in ((holder, holder.parent()) if holder else (None,)):
            return Finding("ports", "ok", f"mqtt.listen: {listen} is held by the same daemon")
    cure = f"If that is a broker, set mqtt.broker to mqtt://{listen}; otherwise change mqtt.listen"
    return Finding("ports", "fail", f"mqtt.listen: {listen} is taken by {_name(holder)}", cure)


def _webrtc(settings: WebrtcSettings, running: bool) -> Iterator[Finding]:
    for address in settings.addresses or ():
        if error := _bind(address, 0, socket.SOCK_DGRAM):
            yield _unusable("webrtc.addresses", address, error)
    if (ports := settings.port_range) and not running:
        free = sum(not _bind("0.0.0.0", port, socket.SOCK_DGRAM) for port in ports)
        detail = f"webrtc.ports: {free} of {len(ports)} are free, and each viewer takes one"
        if free >= settings.max_viewers:
            yield Finding("ports", "ok", detail)
        else:
            cure = f"Give webrtc.ports {settings.max_viewers} free ports, or lower max_viewers"
            yield Finding("ports", "warn" if free else "fail", detail, cure)


def check_ports(config: Config, state_claimed: bool) -> Iterator[Finding]:
    finding, running = _http(config, state_claimed)
    yield finding
    if state_claimed and not running:
        detail = "a storycast that does not listen at http.listen holds the state folder"
        yield Finding("state", "fail", detail, "Stop it, or set another state_dir")
    if config.mqtt.broker.get_secret_value() == "embedded":
        yield _embedded_broker(config, running)
    yield from _webrtc(config.webrtc, running)
