"""The `diffusers` backend: any text-to-image pipeline, by hub name, folder or single file."""

import gc

from stages.backend import Context, Floats, Runtime, Verdict
from stages.image.diffusion_files import find_files
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.tuned.entry import entry_for
from stages.runtime.hub import Progress
from stages.runtime.tuning import NOT_ON_CPU


class Diffusion:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        self._spec, self._context = spec, context
        files = find_files(spec, context.progress)
        context.progress("importing diffusers")
        # Only now: these imports take seconds, and a missing model should give way at once.
        from stages.image.tuned.choice import load_best

        self._model, self._runtime, self._verdict = load_best(files, spec, context)

    @staticmethod
    def fetch(spec: ImageSpec, progress: Progress) -> None:
        find_files(spec, progress)

    @staticmethod
    def tune(spec: ImageSpec, context: Context) -> Verdict:
        files = find_files(spec, context.progress)
        if verdict := Diffusion.verdict(spec):
            return verdict
        context.progress("importing diffusers")
        from stages.image.tuned.trial import Trial
        from stages.runtime.devices import pick_device

        if pick_device(spec).type != "cpu":
            return NOT_ON_CPU
        return entry_for(files).make(Trial(files, spec, context).run, context.progress)

    @staticmethod
    def verdict(spec: ImageSpec) -> Verdict | None:
        """`None` if the model has yet to be tried. No weights are loaded."""
        if spec.device not in ("auto", "cpu"):
            return NOT_ON_CPU
        return entry_for(find_files(spec, lambda message: None)).verdict()

    @property
    def runtime(self) -> Runtime:
        return self._runtime

    def paint(self, job: ImageJob) -> Floats:
        return self._model.paint(job)

    def canary(self) -> Floats:
        return self._model.canary()

    def reclone(self) -> None:
        self._model.reclone()

    def reload(self) -> None:
        from stages.image.tuned.choice import load_again

        self.close()
        files = find_files(self._spec, self._context.progress)
        self._model = load_again(files, self._spec, self._context, self._verdict)

    def damage(self, fault: str) -> None:
        self._model.damage(fault)

    def close(self) -> None:
        """Pipelines hold reference cycles, and the next model needs the memory now."""
        self.__dict__.pop("_model", None)
        gc.collect()
