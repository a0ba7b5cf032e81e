"""The `openai` image backend: any server that has /v1/images/generations."""

import re

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.prompts import build_prompt
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.remote_reply import LIMIT_BYTES, first_of, no_picture, read_picture
from stages.runtime.remote import Refusal, Server

_MAX_PROMPT = 1000
_FILTERED = re.compile(r"content.?(policy|filter)|moderation.blocked|safety.system", re.IGNORECASE)


class OpenAiImages:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._server = Server(spec, default_stall_s=180.0)
        self._context = context
        self._settings: dict[str, object] = {"response_format": "b64_json", **spec.options, "n": 1}
        if spec.model:
            self._settings["model"] = spec.model
        if side := spec.width or spec.height:
            self._settings["size"] = f"{side}x{spec.height or side}"

    def paint(self, job: ImageJob) -> Floats:
        body = {**self._settings, "prompt": build_prompt(job, lambda p: len(p) <= _MAX_PROMPT)}
        if job.aspect and str(body.get("model")).startswith("gpt-image"):
            # These take three sizes. Of other models it is not known which they take.
            wide, tall = job.aspect > 1.2, job.aspect < 1 / 1.2
            body.setdefault("size", f"{1536 if wide else 1024}x{1536 if tall else 1024}")
        try:
            reply = self._server.post_json("images/generations", body, LIMIT_BYTES)
        except Refusal as refusal:
            if refusal.status in (400, 403, 422, 451) and _FILTERED.search(refusal.body):
                raise self._filtered() from None
            # Models that always answer in base64 refuse to be asked for it.
            unwanted = refusal.status in (400, 422) and "response_format" in refusal.body
            if unwanted and self._settings.pop("response_format", None):
                return self.paint(job)
            raise
        match first_of(reply, "data"):
            case {"b64_json": str(image)} if image:
                return read_picture(self._server, image)
            case {"url": str(address)} if address.startswith("data:"):
                return read_picture(self._server, address)
            case {"url": str(address)}:
                self._context.progress("fetching the picture")
                return read_picture(self._server, self._server.download(address, LIMIT_BYTES))
        if isinstance(reply, dict) and _FILTERED.search(str(reply.get("error"))):
            raise self._filtered()
        raise no_picture(self._server, reply)

    def close(self) -> None:
        self._server.close()

    def _filtered(self) -> Fault:
        detail = f"{self._server.origin} refused the prompt under its content policy"
        return Fault("filtered", detail, Cause.FILTERED)
