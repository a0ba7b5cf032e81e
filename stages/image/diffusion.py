"""The `diffusers` backend: any text-to-image pipeline, by hub name or folder."""

import gc

from stages.backend import Context, Floats
from stages.hub import Progress
from stages.image.diffusion_files import find_files
from stages.image.protocol import ImageJob, ImageSpec


class Diffusion:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        files = find_files(spec, context.progress)
        context.progress("importing diffusers")
        # Only now: these imports take seconds, and a missing model should give way at once.
        from stages.image.diffusion_model import Model

        self._model = Model(files, spec, context)

    @staticmethod
    def fetch(spec: ImageSpec, progress: Progress) -> None:
        find_files(spec, progress)

    def paint(self, job: ImageJob) -> Floats:
        return self._model.paint(job)

    def canary(self) -> Floats:
        return self._model.canary()

    def reclone(self) -> None:
        self._model.reclone()

    def damage(self, fault: str) -> None:
        self._model.damage(fault)

    def close(self) -> None:
        """Pipelines hold reference cycles, and the next model needs the memory now."""
        self.__dict__.pop("_model", None)
        gc.collect()
