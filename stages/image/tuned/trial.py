"""Converts a pipeline to each tuned form, and keeps the quickest that paints as the reference."""

import gc
import time
from dataclasses import dataclass, replace
from pathlib import Path

from stages.backend import Context, Floats, Verdict
from stages.faults import Cause, Fault
from stages.image.diffusion_files import ModelFiles
from stages.image.diffusion_model import DiffusionModel
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.tuned import store
from stages.image.tuned.calibration import Inputs, watching
from stages.image.tuned.conversion import Conversion, convert, forms, obstacle
from stages.image.tuned.scenes import CALIBRATION, TRIAL
from stages.image.tuned.tolerance import Tolerance, levels_apart
from stages.runtime.tuning import require_room

LEAST_GAIN = 1.1
# Below this there is nothing worth a second worker, and the timings are mostly noise.
QUICK_ENOUGH_S = 0.2
# A trial paints about fifty pictures.
_SLOWEST_PICTURE_S = 120


@dataclass(frozen=True)
class _Passed:
    name: str
    conversion: Conversion
    core_s: float
    levels: float


def timed(model: DiffusionModel, job: ImageJob) -> tuple[Floats, float]:
    """In CPU seconds, since the trial runs at the lowest priority on a busy machine."""
    began = time.process_time()
    return model.render(job), time.process_time() - began


def calibrate(model: DiffusionModel, jobs: list[ImageJob], context: Context) -> dict[str, Inputs]:
    with watching(model.clone.pipeline) as seen:
        for number, job in enumerate(jobs, 1):
            context.progress(f"calibrating, picture {number} of {len(jobs)}")
            model.render(job)
    return seen


def _float32_bytes(files: ModelFiles) -> int:
    """About what the weights take in float32. A folder may hold them in several forms."""
    total = 2 * files.checkpoint.stat().st_size if files.checkpoint else 0
    for part in files.folder.iterdir():
        sizes: dict[tuple[str, bool], int] = {}
        for path in (*part.glob("*.safetensors"), *part.glob("*.bin")):
            form = (path.suffix, ".fp16" in path.name)
            sizes[form] = sizes.get(form, 0) + path.stat().st_size * (2 if form[1] else 1)
        total += max(sizes.values(), default=0)
    return total


class Trial:
    def __init__(self, files: ModelFiles, spec: ImageSpec, context: Context) -> None:
        self._files = replace(files, safety_checker=None)
        self._spec, self._context = spec, context

    def run(self, folder: Path) -> Verdict:
        weights = _float32_bytes(self._files)
        require_room(self._files.name, 1.5 * weights + 2**30, weights / 2, folder)
        plain = self._load()
        if reason := obstacle(plain.template):
            return Verdict(None, reason)
        if (plain_s := timed(plain, CALIBRATION[0])[1]) > _SLOWEST_PICTURE_S:
            return Verdict(None, f"at {plain_s:.0f} core-seconds a picture, a trial takes too long")
        if (plain_s := min(timed(plain, job)[1] for job in TRIAL[:3])) < QUICK_ENOUGH_S:
            return Verdict(None, f"a picture takes only {plain_s:.2g} core-seconds as it is")
        seen = calibrate(plain, CALIBRATION, self._context)
        del plain

        reference = self._load(safe_precision=True)
        self._context.progress("painting the reference pictures")
        references = [reference.render(job) for job in TRIAL]
        conversions = convert(forms(), reference.template, seen, self._context.progress)
        del reference

        tolerance = Tolerance(references)
        results = {
            form.name: self._try(form.name, conversion, tolerance, references)
            for form, conversion in conversions.items()
        }
        refused = [f"{name}: {why}" for name, why in results.items() if isinstance(why, str)]
        passed = [result for result in results.values() if isinstance(result, _Passed)]
        if not passed:
            return Verdict(None, "; ".join(refused))
        best = min(passed, key=lambda each: each.core_s)
        gain = plain_s / best.core_s
        speed = f"{gain:.2f} times as quick as the plain model"
        if gain < LEAST_GAIN:
            return Verdict(None, "; ".join([f"{best.name}: only {speed}", *refused]))
        closeness = f"at most {best.levels:.2g} levels off float32 (limit {tolerance.limit:.2g})"
        facts = store.save(best.conversion, folder) | {
            "levels": best.levels,
            "limit": tolerance.limit,
            "variety": tolerance.variety,
            "plain_core_s": plain_s,
            "core_s": best.core_s,
        }
        return Verdict(best.name, "; ".join([f"{closeness}, and {speed}", *refused]), facts)

    def _load(
        self, conversion: Conversion | None = None, safe_precision: bool = False
    ) -> DiffusionModel:
        # Pipelines hold reference cycles, and there may be no room for two.
        gc.collect()
        context = replace(self._context, safe_precision=safe_precision)
        return DiffusionModel(self._files, self._spec, context, conversion)

    def _try(
        self, name: str, conversion: Conversion, tolerance: Tolerance, references: list[Floats]
    ) -> _Passed | str:
        times, levels = [], []
        try:
            model = self._load(conversion)
            for job, reference in zip(TRIAL, references, strict=True):
                self._context.progress(f"trying {name}")
                picture, core_s = timed(model, job)
                if objection := tolerance.objection(picture, reference):
                    return objection
                times.append(core_s)
                levels.append(levels_apart(picture, reference))
        except Fault as fault:
            if fault.cause is Cause.PROCESS:
                raise
            return str(fault)
        return _Passed(name, conversion, min(times), max(levels))
