"""The `automatic1111` backend: AUTOMATIC1111 or Forge, started with --api."""

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.prompts import build_prompt, plain
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.remote_reply import LIMIT_BYTES, first_of, no_picture, read_picture
from stages.runtime.remote import Refusal, Server

_MAX_PROMPT = 1000
# Its prompts are a language: these load networks from the server's disk, and weigh words.
_SYNTAX = str.maketrans(dict.fromkeys("<>()[]{}|\\#", " "))


class Automatic1111:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._server = Server(spec)
        self._spec = spec
        self._context = context

    def paint(self, job: ImageJob) -> Floats:
        spec = self._spec
        # The style is the owner's, and may use the syntax. The scene comes from a model.
        scene = job.scene.translate(_SYNTAX).replace("AND", "and").replace("BREAK", "break")
        request = {
            "prompt": build_prompt(ImageJob(scene, job.style), lambda p: len(p) <= _MAX_PROMPT),
            "negative_prompt": plain(job.negative),
            "seed": job.seed % 2**32,
            "steps": spec.steps,
            "cfg_scale": spec.guidance,
            "width": spec.width or spec.height,
            "height": spec.height or spec.width,
            "override_settings": {"sd_model_checkpoint": spec.model} if spec.model else None,
            "override_settings_restore_afterwards": False,
        }
        body = {key: value for key, value in request.items() if value is not None}
        try:
            reply = self._server.post_json("sdapi/v1/txt2img", body, LIMIT_BYTES)
        except Refusal as refusal:
            raise self._explain(refusal) from None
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

    @staticmethod
    def _explain(refusal: Refusal) -> Fault:
        if refusal.status == 404:
            return Fault(refusal.name, f"{refusal.detail}; the server needs --api", refusal.cause)
        if refusal.status == 500:
            # The server is up and its model failed, so reloading the checkpoint may help.
            cause = Cause.NUMERIC if "NansException" in refusal.body else Cause.OUTPUT
            return Fault(refusal.name, refusal.detail, cause)
        return refusal
