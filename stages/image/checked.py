"""Turns an image job into a checked picture that is ready to air."""

import io
from collections import deque

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from stages.backend import Context, ModelSpec
from stages.faults import Fault
from stages.image.checks import check_pixels
from stages.image.protocol import ImageBackend, ImageJob
from stages.segment import Picture

PROBE = ImageJob("a lighthouse by the sea under a blue sky", seed=1)

# A text encoder may never see the end of a scene, so only its start tells two apart.
_SCENE_START = 120
_REMEMBERED = 8
# Room for rounding only: a healthy model may paint two dull scenes much alike.
_SAME_LEVELS = 0.02


class Checked:
    def __init__(self, backend: ImageBackend, spec: ModelSpec, context: Context) -> None:
        self._backend = backend
        self._name = spec.backend
        self._recent: deque[tuple[str, NDArray[np.int16]]] = deque(maxlen=_REMEMBERED)

    def run(self, job: ImageJob) -> Picture:
        pixels = np.asarray(self._backend.paint(job), np.float32)
        check_pixels(pixels)
        picture = Image.fromarray(np.round(pixels.clip(0, 1) * 255).astype(np.uint8))
        self._check_new(job, picture)
        jpeg = io.BytesIO()
        picture.save(jpeg, "JPEG", quality=90)
        return Picture(jpeg.getvalue(), self._name)

    def _check_new(self, job: ImageJob, picture: Image.Image) -> None:
        scene = "".join(c for c in job.scene[:_SCENE_START].casefold() if c.isalnum())
        thumbnail = np.asarray(picture.resize((64, 64), Image.Resampling.BOX), np.int16)
        for earlier_scene, earlier in self._recent:
            if earlier_scene != scene and np.abs(thumbnail - earlier).mean() < _SAME_LEVELS:
                raise Fault("same_picture", "the model gave the same picture for another prompt")
        self._recent.append((scene, thumbnail))
