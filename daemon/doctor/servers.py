"""Whether the machines that run models answer. A server is asked only for its list of models."""

import json
import socket
from contextlib import closing, suppress

from daemon.config.sections.ray import RaySettings
from daemon.doctor.entries import Entry
from daemon.doctor.finding import Finding, Level
from stages.faults import Fault
from stages.image.automatic1111 import require_checkpoint
from stages.image.comfyui import require_nodes
from stages.image.protocol import ImageSpec
from stages.runtime.remote import Refusal, Server

LISTINGS = {"openai": "models", "automatic1111": "sdapi/v1/sd-models", "comfyui": "object_info"}
_TIMEOUT_S = 5.0
_LIMIT_BYTES = 8_000_000


def _offered(listing: bytes) -> list[str]:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        # Ollama adds the tag.
        return [str(each["id"]).removesuffix(":latest") for each in json.loads(listing)["data"]]
    return []


def _ask(entry: Entry, server: Server) -> Finding:
    spec = entry.spec
    title = f"{entry.key}: {server.origin} answers"
    try:
        if spec.backend == "comfyui" and isinstance(spec, ImageSpec):
            require_nodes(server, spec)
            return Finding("servers", "ok", f"{title}, and has what the workflow needs")
        offered = _offered(server.get(LISTINGS[spec.backend], _LIMIT_BYTES))
    except Refusal as refusal:
        if refusal.status not in (404, 405):
            raise
        cure = (
            "Check that `url` ends as the server's manual says, usually in /v1"
            if spec.backend == "openai"
            else "Check that `url` is the server's root"
            if spec.backend == "comfyui"
            else "Start the server with --api"
        )
        return Finding("servers", "warn", f"{title}, but has no list of models there", cure)
    if spec.backend == "automatic1111" and spec.model:
        require_checkpoint(server, spec.model)
    if offered and spec.model and spec.model.removesuffix(":latest") not in offered:
        detail = f"{title}, but lists no {spec.model}, only: {server.quote(', '.join(offered))}"
        cure = f"Install the model on that server, or correct {entry.key}.model"
        return Finding("servers", "warn", detail, cure)
    return Finding("servers", "ok", title)


def check_server(entry: Entry) -> Finding:
    try:
        with closing(Server(entry.spec.model_copy(update={"stall_s": _TIMEOUT_S}))) as server:
            return _ask(entry, server)
    except Fault as fault:
        detail, _, cure = fault.detail.rpartition(". ")
        if not detail or fault.name == "stall":
            detail, cure = detail or cure, "Check that the server runs, and `url`"
        passing = fault.name in ("rate_limited", "server_busy")
        level: Level = "fail" if entry.first and not passing else "warn"
        return Finding("servers", level, f"{entry.key}: {detail}", cure)


def check_ray(settings: RaySettings) -> Finding:
    host, _, port = settings.address.rpartition(":")
    title = f"ray.address: {settings.address}"
    try:
        socket.create_connection((host.strip("[]"), int(port)), _TIMEOUT_S).close()
    except (OSError, UnicodeError) as error:
        cure = "Start the head with `ray start --head`, or correct ray.address"
        return Finding("servers", "fail", f"{title} cannot be reached: {error}", cure)
    return Finding("servers", "ok", f"{title} takes connections; its nodes are not examined")
