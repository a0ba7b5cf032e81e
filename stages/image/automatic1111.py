"""The `automatic1111` backend: AUTOMATIC1111 or Forge, started with --api."""

import re

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.prompts import build_prompt, plain
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.remote_reply import LIMIT_BYTES, first_of, no_picture, read_picture
from stages.image.sizes import shaped
from stages.runtime.remote import Refusal, Server

_MAX_PROMPT = 1000
_OWN_PIXELS = 512 * 512
# Its prompts are a language: these load networks from the server's disk, and weigh words.
_SYNTAX = str.maketrans(dict.fromkeys("<>()[]{}|\\#", " "))
_CHECKSUM = re.compile(r"\s*\[\w+\]\s*$")


def _without_syntax(scene: str) -> str:
    return scene.translate(_SYNTAX).replace("AND", "and").replace("BREAK", "break")


def require_checkpoint(server: Server, name: str) -> None:
    """The server would paint with whatever it has loaded, and say nothing."""
    try:
        listing = server.get_json("sdapi/v1/sd-models", LIMIT_BYTES)
    except Refusal as refusal:
        raise _explain(refusal) from None
    offered = [each for each in listing if isinstance(each, dict)] if type(listing) is list else []
    titles = [str(each.get("title")) for each in offered]
    aliases = [each.get(key) for each in offered for key in ("model_name", "hash", "sha256")]
    if name not in aliases and not any(_CHECKSUM.sub("", name) in title for title in titles):
        detail = (
            f"{server.origin} has no checkpoint {name}; it has "
            f"{server.quote(', '.join(titles)) or 'none'}. Install it there, or correct `model`"
        )
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)


def _explain(refusal: Refusal) -> Fault:
    if refusal.status == 404:
        return Fault(refusal.name, f"{refusal.detail}; the server needs --api", refusal.cause)
    if refusal.status == 500:
        # The server is up and its model failed, so moving the checkpoint off the GPU may help.
        cause = Cause.NUMERIC if "NansException" in refusal.body else Cause.OUTPUT
        return Fault(refusal.name, refusal.detail, cause)
    return refusal


class Automatic1111:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._server = Server(spec)
        self._spec = spec
        self._context = context

    def paint(self, job: ImageJob) -> Floats:
        spec = self._spec
        if spec.model:
            # Each time, since the server may have been restarted without it.
            require_checkpoint(self._server, spec.model)
        given = spec.options.get("override_settings")
        overrides = dict(given) if isinstance(given, dict) else {}
        if spec.model:
            overrides["sd_model_checkpoint"] = spec.model
        width, height = spec.width or spec.height, spec.height or spec.width
        if job.aspect and not width and not spec.options.keys() & {"width", "height"}:
            width, height = shaped(_OWN_PIXELS, job.aspect)
        request = {
            "prompt": build_prompt(job, lambda p: len(p) <= _MAX_PROMPT, _without_syntax),
            "negative_prompt": plain(job.negative),
            "seed": job.seed % 2**32,
            "steps": spec.steps,
            "cfg_scale": spec.guidance,
            "width": width,
            "height": height,
            "override_settings": overrides or None,
            "override_settings_restore_afterwards": False,
        }
        body = {**spec.options, **{k: v for k, v in request.items() if v is not None}}
        try:
            reply = self._server.post_json("sdapi/v1/txt2img", body, LIMIT_BYTES)
        except Refusal as refusal:
            raise _explain(refusal) from None
        if not isinstance(image := first_of(reply, "images"), str):
            raise no_picture(self._server, reply)
        return read_picture(self._server, image)

    def reload(self) -> None:
        for action in ("unload", "reload"):
            try:
                self._server.post(f"sdapi/v1/{action}-checkpoint", None, 1_000_000)
            except Refusal as refusal:
                # Some forks lack one of the two, and load the model for the next job instead.
                if refusal.status != 404:
                    raise
            self._context.progress(f"asked the server to {action} its checkpoint")

    def close(self) -> None:
        self._server.close()
