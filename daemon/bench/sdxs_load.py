"""The CPU and memory load of the default image model, without its weights.

`backend: daemon.bench.sdxs_load:SdxsLoad` runs the diffusers backend, canary and tuning included,
on a pipeline of the shape of SDXS with random weights. It drops the noise and returns a sketch.
"""

from daemon.bench import sdxs_shape
from daemon.config.schema import Config
from stages.backend import Context, Floats, Verdict
from stages.faults import Cause, Fault
from stages.image.diffusion import Diffusion
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from stages.runtime.hub import Progress


class SdxsLoad(Diffusion):
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        if not sdxs_shape.folder().is_dir():
            detail = f"{sdxs_shape.folder()} does not exist; `storycast bench` builds it"
            raise Fault("model_missing", detail, Cause.UNAVAILABLE)
        shaped = sdxs_shape.in_place_of(spec)
        super().__init__(shaped, context)
        self._sketch = Sketch(shaped, context)

    @staticmethod
    def fetch(spec: ImageSpec, progress: Progress) -> None:
        Diffusion.fetch(sdxs_shape.in_place_of(spec), progress)

    @staticmethod
    def tune(spec: ImageSpec, context: Context) -> Verdict:
        return Diffusion.tune(sdxs_shape.in_place_of(spec), context)

    @staticmethod
    def verdict(spec: ImageSpec) -> Verdict | None:
        return Diffusion.verdict(sdxs_shape.in_place_of(spec))

    def paint(self, job: ImageJob) -> Floats:
        super().paint(job)
        return self._sketch.paint(job)


def with_picture_load(config: Config, quick: bool) -> tuple[Config, str]:
    """If the image model cannot be had, random weights do its work. Also gives their label."""
    spec = config.models.image[0]
    if not sdxs_shape.stands_in(spec, quick):
        return config, ""
    load = spec.model_copy(update={"backend": "daemon.bench.sdxs_load:SdxsLoad"})
    models = config.models.model_copy(update={"image": (load,)})
    return config.model_copy(update={"models": models}), sdxs_shape.LABEL
