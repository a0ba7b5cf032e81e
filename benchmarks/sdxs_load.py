"""The CPU and memory load of the default image model, without its weights.

`backend: benchmarks.sdxs_load:SdxsLoad` runs the diffusers backend, canary and tuning included, on
a pipeline of the shape of SDXS with random weights. It throws the noise away and returns a sketch.

    python -m benchmarks.sdxs_load         builds the pipeline once (1.8 GB, in the cache folder)
    python -m benchmarks.sdxs_load --tune  also tunes it, as a daemon would in the background
"""

import argparse

from daemon.bench import sdxs_shape
from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.diffusion import Diffusion
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from stages.tuning import Verdict


class SdxsLoad(Diffusion):
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        if not sdxs_shape.folder().is_dir():
            detail = f"{sdxs_shape.folder()} does not exist; run `python -m benchmarks.sdxs_load`"
            raise Fault("model_missing", detail, Cause.UNAVAILABLE)
        shaped = sdxs_shape.in_place_of(spec)
        super().__init__(shaped, context)
        self._sketch = Sketch(shaped, context)

    @staticmethod
    def fetch(spec: ImageSpec, progress) -> None:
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


def main() -> None:
    parser = argparse.ArgumentParser(description="Build an SDXS-shaped pipeline as a load.")
    parser.add_argument("--tune", action="store_true", help="tune it too, and print the verdict")
    arguments = parser.parse_args()
    if not sdxs_shape.folder().is_dir():
        sdxs_shape.build()
    print(sdxs_shape.folder())
    if arguments.tune:
        verdict = SdxsLoad.tune(ImageSpec(backend="diffusers"), Context())
        print(f"{verdict.runtime or 'not tuned'}: {verdict.detail}")


if __name__ == "__main__":
    main()
