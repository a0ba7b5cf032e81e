"""Turns an image job into a checked picture that is ready to air."""

import io
from collections import deque

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stages.backend import Context, Floats, ModelSpec
from stages.faults import Fault, Rejected
from stages.image.checks import check_pixels
from stages.image.protocol import ImageBackend, ImageJob
from stages.segment import Picture

PROBE = ImageJob("a lighthouse by the sea under a blue sky", seed=1)

# A text encoder may never see the end of a scene, so only its start tells two apart.
_SCENE_START = 120
_REMEMBERED = 8
# Room for rounding only: a healthy model may paint two dull scenes much alike.
_SAME_LEVELS = 0.02
_REJECTED_SIDE = 384


def _picture(pixels: Floats) -> Image.Image:
    return Image.fromarray(np.round(pixels.clip(0, 1) * 255).astype(np.uint8))


def _jpeg(picture: Image.Image, quality: int) -> bytes:
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=quality)
    return jpeg.getvalue()


def _rejected(pixels: Floats) -> Rejected | None:
    """`None` if the array is no picture at all."""
    if pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
        return None
    picture = _picture(np.where(np.isfinite(pixels).all(axis=2, keepdims=True), pixels, 0))
    picture.thumbnail((_REJECTED_SIDE, _REJECTED_SIDE))
    return Rejected("image/jpeg", _jpeg(picture, 80))


class Checked:
    def __init__(self, backend: ImageBackend, spec: ModelSpec, context: Context) -> None:
        self._backend = backend
        self._name = spec.backend
        self._recent: deque[tuple[str, NDArray[np.int16]]] = deque(maxlen=_REMEMBERED)

    def run(self, job: ImageJob) -> Picture:
        pixels = np.asarray(self._backend.paint(job), np.float32)
        try:
            check_pixels(pixels)
            picture = _picture(pixels)
            self._check_new(job, picture)
        except Fault as fault:
            fault.rejected = _rejected(pixels)
            raise
        return Picture(_jpeg(picture, 90), self._name)

    def _check_new(self, job: ImageJob, picture: Image.Image) -> None:
        scene = "".join(c for c in job.scene[:_SCENE_START].casefold() if c.isalnum())
        thumbnail = np.asarray(picture.resize((64, 64), Image.Resampling.BOX), np.int16)
        for earlier_scene, earlier in self._recent:
            if earlier_scene != scene and np.abs(thumbnail - earlier).mean() < _SAME_LEVELS:
                raise Fault("same_picture", "the model gave the same picture for another prompt")
        self._recent.append((scene, thumbnail))
