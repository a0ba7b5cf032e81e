"""The `comfyui` backend: a workflow is queued on a ComfyUI server, and its picture fetched."""

import json
import random
import re
import time
from contextlib import suppress
from functools import partial
from urllib.parse import quote

from pydantic import JsonValue

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.checked import PROBE
from stages.image.comfy_workflow import Graph, Workflow
from stages.image.prompts import build_prompt, plain
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.remote_reply import LIMIT_BYTES, first_of, no_picture, read_picture
from stages.runtime.remote import Refusal, Server

_MAX_PROMPT = 1000
_POLL_S = 0.25
_CURE = "Install what it lacks, or correct `model` or `workflow`"
# These weigh words, and load an embedding from the server's disk.
_SYNTAX = re.compile(r"[(){}|\\<>]|(?<=embedding):")


def _items(value: JsonValue, key: str) -> list[JsonValue]:
    items = value.get(key) if isinstance(value, dict) else None
    return items if isinstance(items, list) else []


def _objections(reply: JsonValue) -> str:
    """What the server found wrong with a workflow, the most exact first."""
    if not isinstance(reply, dict):
        return ""
    nodes = reply.get("node_errors")
    errors = [
        (f"node {name}: ", error)
        for name, node in (nodes.items() if isinstance(nodes, dict) else ())
        for error in _items(node, "errors")
    ]
    return "; ".join(
        f"{where}{error.get('message')}: {error.get('details')}"
        if isinstance(error, dict)
        else str(error)
        for where, error in errors or [("", reply.get("error"))]
        if error
    )


def _workflow(spec: ImageSpec) -> Workflow:
    try:
        return Workflow(spec)
    except ValueError as error:
        raise Fault("bad_settings", str(error), Cause.UNAVAILABLE) from None


def _choices(described: JsonValue) -> list[JsonValue] | None:
    """The values that an input takes, if the server lists them all."""
    match described:
        case [_, {"image_upload": True}]:  # Those in subfolders are not listed.
            return None
        case ["COMBO", {"options": list(choices)}] | [list(choices), *_]:
            return choices
    return None


def require_nodes(server: Server, spec: ImageSpec) -> None:
    """That the server has each node of the workflow, and each file that one of them names."""
    for node in _workflow(spec).filled("", "", 0, None).values():
        kind, lacking = node["class_type"], ""
        described = server.get_json(f"object_info/{quote(kind, safe='')}", LIMIT_BYTES)
        match described.get(kind) if isinstance(described, dict) else None:
            case {"input": {"required": dict(inputs)}}:
                for key, value in node["inputs"].items():
                    choices = _choices(inputs.get(key))
                    if isinstance(value, str) and choices is not None and value not in choices:
                        offered = server.quote(", ".join(map(str, choices)))
                        lacking = f"{value} for {kind}; it has {offered or 'none'}"
            case None:
                lacking = f"node {kind}"
        if lacking:
            detail = f"{server.origin} has no {lacking}. {_CURE}"
            raise Fault("bad_workflow", detail, Cause.UNAVAILABLE)


class ComfyUi:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._workflow = _workflow(spec)
        self._server = Server(spec, default_stall_s=180.0)
        self._context = context
        self._options = spec.options
        self._unfinished: str | None = None

    def paint(self, job: ImageJob) -> Floats:
        prompt = build_prompt(job, lambda p: len(p) <= _MAX_PROMPT, partial(_SYNTAX.sub, " "))
        # The server answers a job that it has seen from its cache, which would prove nothing.
        seed = random.randrange(2**32) if job == PROBE else job.seed % 2**32
        self._withdraw()
        graph = self._workflow.filled(prompt, plain(job.negative), seed, job.aspect)
        try:
            record = self._wait_for(self._queue(graph))
        finally:
            self._withdraw()
        self._raise_failure(record)
        self._context.progress("fetching the picture")
        data = self._server.get("view", LIMIT_BYTES, self._picture_in(record))
        return read_picture(self._server, data)

    def reload(self) -> None:
        self._server.post("free", {"unload_models": True, "free_memory": True}, LIMIT_BYTES)

    def close(self) -> None:
        self._server.close()

    def _queue(self, graph: Graph) -> str:
        try:
            reply = self._server.post_json(
                "prompt", {**self._options, "prompt": graph}, LIMIT_BYTES
            )
        except Refusal as refusal:
            if refusal.status != 400:
                raise
            said = refusal.body
            with suppress(ValueError, RecursionError):
                said = _objections(json.loads(said)) or said
            raise self._refused(said) from None
        match reply:
            case {"prompt_id": str(ticket)} if re.fullmatch(r"[\w-]+", ticket, re.ASCII):
                self._unfinished = ticket
                # It runs whichever outputs are valid, and the picture may not be among them.
                if said := _objections(reply):
                    raise self._refused(said)
                return ticket
        raise self._refused(_objections(reply) or str(reply))

    def _refused(self, said: str) -> Fault:
        said = self._server.quote(said, 400)
        detail = f"{self._server.origin} refused the workflow: {said}. {_CURE}"
        return Fault("bad_workflow", detail, Cause.UNAVAILABLE)

    def _place_of(self, ticket: str) -> str | None:
        queue = self._server.get_json("queue", LIMIT_BYTES)
        for place in ("queue_running", "queue_pending"):
            if any(isinstance(job, list) and job[1:2] == [ticket] for job in _items(queue, place)):
                return place
        return None

    def _wait_for(self, ticket: str) -> dict[str, JsonValue]:
        server = self._server
        deadline = time.monotonic() + server.stall_s
        while True:
            # The queue first: a job that has left it is in the history by then, or nowhere.
            place = self._place_of(ticket)
            history = server.get_json(f"history/{ticket}", LIMIT_BYTES)
            if isinstance(history, dict) and isinstance(record := history.get(ticket), dict):
                self._unfinished = None
                return record
            if not place:
                self._unfinished = None
                detail = f"{server.origin} lost the job: it restarted, or its queue was cleared"
                raise Fault("job_lost", detail, Cause.UNAVAILABLE)
            if time.monotonic() > deadline:
                what = "worked on the job" if place == "queue_running" else "kept the job waiting"
                detail = f"{server.origin} {what} for {server.stall_s:g} s. If it is only slow, "
                raise Fault("stall", detail + "raise `stall_s`", Cause.UNAVAILABLE)
            time.sleep(_POLL_S)

    def _withdraw(self) -> None:
        """A job that nobody waits for would hold up the next. If this fails, it is tried again."""
        if ticket := self._unfinished:
            with suppress(Fault):
                self._server.post("queue", {"delete": [ticket]}, LIMIT_BYTES)
                # An older server would interrupt whatever runs, whoever's it is.
                if self._place_of(ticket) == "queue_running":
                    self._server.post("interrupt", {"prompt_id": ticket}, LIMIT_BYTES)
                self._unfinished = None

    def _raise_failure(self, record: dict[str, JsonValue]) -> None:
        origin = self._server.origin
        for message in _items(record.get("status"), "messages"):
            match message:
                case ["execution_interrupted", _]:
                    detail = f"someone interrupted the job on {origin}"
                    raise Fault("interrupted", detail, Cause.UNAVAILABLE)
                case ["execution_error", dict(error)]:
                    keys = ("node_type", "exception_type", "exception_message")
                    said = self._server.quote(": ".join(str(error.get(key)) for key in keys), 300)
                    name = "out_of_memory" if "OutOfMemory" in said else "render_failed"
                    raise Fault(name, f"the workflow failed on {origin}, in {said}")

    def _picture_in(self, record: dict[str, JsonValue]) -> dict[str, str]:
        """Outputs are listed as they were made, so the last is the most finished."""
        outputs = record.get("outputs")
        pictures = [
            picture
            for name, output in (outputs.items() if isinstance(outputs, dict) else ())
            if name in self._workflow.outputs or not self._workflow.outputs
            if isinstance(picture := first_of(output, "images"), dict)
        ]
        if not pictures:
            raise no_picture(self._server, outputs)
        saved = [each for each in pictures if each.get("type") == "output"]
        chosen = (saved or pictures)[-1]
        return {key: str(chosen.get(key, "")) for key in ("filename", "subfolder", "type")}
