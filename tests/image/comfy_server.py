"""A stand-in for ComfyUI on loopback: its queue, its history, and scripted fates for jobs."""

import json
from collections import deque
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from tests.image.samples import encoded, landscape
from tests.remote.servers import Reply, serving


class Comfy:
    """It takes the place of the server's script, and answers the request that was seen last."""

    def __init__(self, server, fates):
        self.url, self.seen, self.fates = server.url, server.seen, deque(fates)
        self.graphs, self.history, self.files = [], {}, {}
        self.running, self.pending = [], []
        self.damaged = False
        """It paints black until it is told to drop its models."""
        self.nodes = {}

    def posts(self, path):
        return [each.json for each in self.seen if (each.method, each.path) == ("POST", path)]

    def popleft(self):
        request = self.seen[-1]
        address = urlsplit(request.path)
        match request.method, *address.path.split("/")[1:]:
            case "POST", "prompt":
                return self._queue(request.json["prompt"])
            case "GET", "queue":
                places = {"queue_running": self.running, "queue_pending": self.pending}
                return Reply({k: [[0, job, {}, {}, []] for job in v] for k, v in places.items()})
            case "POST", "queue":
                self.pending = [job for job in self.pending if job not in request.json["delete"]]
            case "POST", "interrupt":
                self.running.clear()
            case "POST", "free":
                self.damaged = False
            case "GET", "history", job:
                return Reply({job: self.history[job]} if job in self.history else {})
            case "GET", "view":
                return Reply(self.files[json.dumps(dict(parse_qsl(address.query)))])
            case "GET", "object_info", kind:
                inputs = self.nodes.get(kind, {})
                return Reply({} if inputs is None else {kind: {"input": {"required": inputs}}})
        return Reply()

    def _queue(self, graph):
        self.graphs.append(graph)
        job, fate = f"job-{len(self.graphs)}", self.fates.popleft() if self.fates else "painted"
        if isinstance(fate, Reply):
            return fate
        if isinstance(fate, list):
            self.history[job] = {"outputs": {}, "status": {"messages": [fate]}}
        elif fate in ("painted", "black"):
            self.damaged |= fate == "black"
            shown = [name for name, node in graph.items() if node["class_type"] == "PreviewImage"]
            outputs = {name: {"images": [self._paint(name)]} for name in shown}
            self.history[job] = {"outputs": outputs, "status": {"status_str": "success"}}
        elif fate != "lost":
            getattr(self, fate).append(job)
        return Reply({"prompt_id": job, "number": 0, "node_errors": {}})

    def _paint(self, node):
        where = {"filename": f"{node} & {len(self.files)}.png", "subfolder": "a", "type": "temp"}
        pixels = landscape(64, np.random.default_rng(len(self.files)))
        self.files[json.dumps(where)] = encoded(pixels * (not self.damaged))
        return where


@contextmanager
def comfyui(*fates):
    """A job is `painted`, `black`, `lost`, `running` or `pending`, or a message or a reply."""
    with serving() as server:
        server.script = Comfy(server, fates)
        yield server.script
