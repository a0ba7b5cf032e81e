"""The exact and the int8 form of a pipeline beside the stock diffusers call, picture by picture."""

import time
from dataclasses import replace
from statistics import median

import diffusers
import numpy as np
import torch

from daemon.bench.rows import Row
from daemon.workers.system import trim_heap
from stages.backend import Context, Floats
from stages.image.diffusion_files import ModelFiles, find_files
from stages.image.diffusion_model import DiffusionModel
from stages.image.prompts import build_prompt
from stages.image.protocol import ImageSpec
from stages.image.tuned import store
from stages.image.tuned.conversion import EXACT, INT8, Conversion, Form, convert, obstacle
from stages.image.tuned.entry import entry_for
from stages.image.tuned.scenes import CALIBRATION, TRIAL
from stages.image.tuned.tolerance import Tolerance, levels_apart
from stages.image.tuned.trial import calibrate, timed
from stages.runtime.devices import pick_device

_JOBS = TRIAL[:4]
_PEER = "stock diffusers, float32"


class Stock:
    def __init__(self, files: ModelFiles) -> None:
        self._pipeline = diffusers.DiffusionPipeline.from_pretrained(
            str(files.folder), dtype=torch.float32, variant=files.variant, local_files_only=True
        )
        self._pipeline.set_progress_bar_config(disable=True)
        # Ours is timed without it too.
        if getattr(self._pipeline, "safety_checker", None):
            self._pipeline.safety_checker = None
        recipe = files.recipe
        wanted = {
            "num_inference_steps": recipe.steps,
            "guidance_scale": recipe.guidance,
            "width": recipe.width or recipe.height,
            "height": recipe.height or recipe.width,
        }
        self._settings = {name: value for name, value in wanted.items() if value is not None}

    def timed(self, prompt: str, seed: int) -> tuple[Floats, float]:
        began, generator = time.process_time(), torch.Generator().manual_seed(seed)
        result = self._pipeline(prompt, generator=generator, output_type="np", **self._settings)
        return result.images[0], time.process_time() - began


def _conversions(
    files: ModelFiles, spec: ImageSpec, context: Context
) -> dict[Form, Conversion] | str:
    """Or why there are none."""
    if pick_device(spec).type != "cpu":
        return "the tuned forms are for the CPU"
    reference = DiffusionModel(files, spec, replace(context, safe_precision=True))
    if reason := obstacle(reference.template):
        return reason
    entry = entry_for(files)
    if (verdict := entry.verdict()) and verdict.runtime == INT8.name:
        seen = calibrate(reference, CALIBRATION[:1], context)
        exact = convert([EXACT], reference.template, seen, context.progress)
        return exact | {INT8: store.load(entry.folder, verdict)}
    seen = calibrate(reference, CALIBRATION, context)
    return convert([EXACT, INT8], reference.template, seen, context.progress)


def against_stock(spec: ImageSpec, context: Context, label: str) -> list[Row]:
    files = replace(find_files(spec, context.progress), safety_checker=None)
    conversions = _conversions(files, spec, context)
    if isinstance(conversions, str):
        return [Row("image.exact_vs_stock", "Picture, tuned", "core-s", None, note=conversions)]
    exact, int8 = (
        DiffusionModel(files, spec, context, conversions[form]) for form in (EXACT, INT8)
    )
    stock, rounds = Stock(files), []
    for job in _JOBS:
        trim_heap()
        theirs = stock.timed(build_prompt(job, exact.clone.fits), job.seed)
        rounds.append((theirs, timed(exact, job), timed(int8, job)))
    pictures = [[picture for picture, _ in each] for each in zip(*rounds, strict=True)]
    # The first round also compiles the kernels.
    stock_s, exact_s, int8_s = (
        median(s for _, s in each) for each in zip(*rounds[1:], strict=True)
    )

    largest = 255 * float(np.abs(np.subtract(pictures[0], pictures[1])).max())
    rms, limit = max(map(levels_apart, pictures[0], pictures[2])), Tolerance(pictures[0]).limit
    rows = [
        Row(
            "image.exact_vs_stock", "Picture, exact", "core-s", exact_s, _PEER, stock_s, False, 1.3
        ),
        Row("image.exact_levels", "Picture, exact: worst pixel", "levels", largest, limit=0.5),
        Row("image.int8_vs_stock", "Picture, int8", "core-s", int8_s, _PEER, stock_s, False, 2),
        Row("image.int8_levels", "Picture, int8: RMS difference", "levels", rms, limit=limit),
    ]
    return [replace(row, note=label) for row in rows]
