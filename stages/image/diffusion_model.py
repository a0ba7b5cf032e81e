"""A loaded diffusers pipeline: its template, its clone and its canary."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import diffusers
import numpy as np
import torch
import transformers
from PIL import Image

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.image.diffusion_adapter import install_adapter, show, takes_several
from stages.image.diffusion_clone import Clone, Pipeline, denoiser, networks
from stages.image.diffusion_damage import DAMAGE
from stages.image.diffusion_files import ModelFiles
from stages.image.diffusion_loading import load_pipeline
from stages.image.diffusion_offload import choose_offload, decode_in_tiles, free_bytes
from stages.image.diffusion_precision import bears_float16, part_dtypes, read_configs
from stages.image.diffusion_safety import SafetyChecker
from stages.image.portraits import MOST_IN_A_PICTURE, STRENGTHS, Portraits, sitters
from stages.image.prompts import build_prompt, plain, trim
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sizes import shaped
from stages.image.tuned.conversion import Conversion, install
from stages.runtime.canary import check_canary, tolerance_for
from stages.runtime.devices import pick_device, pick_dtype
from stages.runtime.hub import load_failure

log = logging.getLogger(__name__)

_CANARY_PORTRAIT = Image.radial_gradient("L").convert("RGB")
_CPU = torch.device("cpu")
_DEVICE_WORDS = ("cuda", "cublas", "cudnn", "hip error", "out of memory", "can't allocate memory")


class _CanaryPlan(NamedTuple):
    pixels: int | None
    tokens: int | None
    steps: int | None


def _device_fault(error: Exception) -> Fault | None:
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, MemoryError | torch.OutOfMemoryError | torch.AcceleratorError) or (
        isinstance(error, RuntimeError) and any(word in text.lower() for word in _DEVICE_WORDS)
    ):
        name = "out_of_memory" if "memory" in text.lower() else "device_error"
        return Fault(name, text[:300], Cause.PROCESS)
    return None


def _own_side(pipeline: Pipeline) -> int | None:
    """In pixels, for a model of latents that states one size for both sides."""
    config = getattr(denoiser(pipeline), "config", {})
    cells = getattr(pipeline, "default_sample_size", None) or config.get("sample_size")
    scale = getattr(pipeline, "vae_scale_factor", None)
    return cells * scale if isinstance(cells, int) and isinstance(scale, int) else None


def _smallest_side(pipeline: Pipeline) -> int:
    """The deepest layer gets 2 × 2 cells: over one cell, attention ignores half its weights."""
    config = getattr(denoiser(pipeline), "config", {})
    halvings = max(len(config.get("block_out_channels", ())), 2)
    return max(int(getattr(pipeline, "vae_scale_factor", 8)) << halvings, 16)


class DiffusionModel:
    def __init__(
        self,
        files: ModelFiles,
        spec: ImageSpec,
        context: Context,
        conversion: Conversion | None = None,
    ) -> None:
        torch.set_num_threads(context.threads)
        for library in (diffusers, transformers):
            library.utils.logging.set_verbosity_error()
            library.utils.logging.disable_progress_bar()
        self._context = context
        self._recipe = files.recipe
        self._checker: SafetyChecker | None = None
        self._likeness = spec.ip_adapter.weight if spec.ip_adapter and files.adapter else None
        self._portraits = Portraits()
        context.progress(f"loading {files.name}")
        try:
            device, configs = pick_device(spec), read_configs(files.folder)
            dtype = pick_dtype(spec, context, device, bears_float16(configs))
            dtypes = part_dtypes(dtype, configs)
            if conversion:
                dtypes = {"default": torch.float32, "safety_checker": dtype}
            self.precision = str(dtypes["default"]).removeprefix("torch.")
            self.template = load_pipeline(files, dtypes, context.progress)
            self._take_checker()
            if files.adapter:
                install_adapter(self.template, files.adapter, dtypes["default"])
            if conversion:
                install(self.template, conversion)
            if files.safety_checker:
                self._checker = SafetyChecker.load(files.safety_checker, _CPU, dtype)
            if spec.slicing and not context.safe_precision:
                self.template.enable_attention_slicing()
            self._place(spec, device, dtype)
            self.reclone()
        except Fault:
            raise
        except Exception as error:  # Each library fails in its own way.
            raise _device_fault(error) or load_failure(files.name, files.folder, error) from error
        self._plan, parts = self._plan_canary()
        # Each network's part of the answer counts alike, however small its numbers are.
        self._scales = [max(float(part.std()), 1e-3) for part in parts]
        if self._likeness:
            self._healthy = self.canary()
            self._tolerance = tolerance_for(self._healthy, [self.canary(), self.canary()])

    def _place(self, spec: ImageSpec, device: torch.device, dtype: torch.dtype) -> None:
        width, height = (side or _own_side(self.template) or 1024 for side in self._set_size())
        parts = networks(self.template)
        self._device = device
        self.offload = choose_offload(spec.offload, parts, width * height, free_bytes(device))
        if self.offload == "off":
            self.template.to(device)
        elif self.offload == "layers":
            decode_in_tiles(parts.get("vae"))
        if self._checker:
            self._checker.move(*(device, dtype) if self.offload == "off" else (_CPU, torch.float32))

    def _take_checker(self) -> None:
        """The checker moves out of the pipeline, where it would run on every canary too."""
        network = getattr(self.template, "safety_checker", None)
        if type(network).__name__ == "StableDiffusionSafetyChecker":
            self._checker = SafetyChecker(network, self.template.feature_extractor)
            self.template.safety_checker = None

    def reclone(self) -> None:
        progress, tokens = self._context.progress, self._recipe.tokens
        self.clone = Clone(self.template, progress, self._device, self.offload, tokens)

    @contextmanager
    def _calling(self) -> Iterator[None]:
        """A call that fails may leave the scheduler in mid-step, so its clone is thrown away."""
        try:
            yield
        except Fault:
            self.reclone()
            raise
        except Exception as error:  # Each library fails in its own way.
            if fault := _device_fault(error):
                raise fault from error
            self.reclone()
            raise Fault("render_failed", f"{type(error).__name__}: {error}"[:300]) from error

    def _set_size(self) -> tuple[int | None, int | None]:
        """Some pipelines ignore one of the two unless both are given."""
        return self._recipe.width or self._recipe.height, self._recipe.height or self._recipe.width

    def _size(self, aspect: float | None) -> tuple[int | None, int | None]:
        size, side = self._set_size(), _own_side(self.template)
        # A pipeline that refused the canary's small picture takes no size but its own.
        if aspect and side and self._plan.pixels and not any(size):
            return shaped(side * side, aspect)
        return size

    def _showing(
        self,
        portraits: Sequence[Image.Image | None],
        strength: float,
        size: tuple[int | None, int | None],
    ) -> dict[str, object]:
        if not self._likeness:
            return {}
        return show(self.clone.pipeline, portraits, strength * self._likeness, size)

    def render(self, job: ImageJob, portraits: Sequence[Image.Image | None] = ()) -> Floats:
        """A picture that no safety checker has seen, for comparing and timing."""
        width, height = size = self._size(job.aspect)
        with self._calling():
            return self.clone.call(
                build_prompt(job, self.clone.fits),
                job.seed,
                negative_prompt=trim(plain(job.negative), self.clone.fits) or None,
                num_inference_steps=self._recipe.steps,
                guidance_scale=self._recipe.guidance,
                max_sequence_length=self._recipe.tokens,
                width=width,
                height=height,
                **self._showing(portraits, STRENGTHS[job.shot.framing] if job.shot else 0, size),
            )

    def _paint_portrait(self, job: ImageJob) -> Floats:
        """It is kept for good, so it cannot wait for the canary that follows the job."""
        pixels = self.paint(job)
        check_canary(self.canary(), self._healthy, self._tolerance)
        return pixels

    def paint(self, job: ImageJob) -> Floats:
        room = MOST_IN_A_PICTURE if takes_several(self.template) else 1
        who = sitters(job.shot, room) if self._likeness else []
        pixels = self.render(job, [self._portraits.of(x, job, self._paint_portrait) for x in who])
        if self._checker:
            self._context.progress("checking the picture")
            with self._calling():
                self._checker.check(np.nan_to_num(pixels))
        return pixels

    def canary(self) -> Floats:
        try:
            parts = self._run_canary(self._plan)
        except Fault as fault:
            if fault.cause is not Cause.NUMERIC:
                raise
            return np.full(1, np.nan, np.float32)
        scaled = [part / scale for part, scale in zip(parts, self._scales, strict=False)]
        return np.concatenate(scaled, dtype=np.float32)

    def damage(self, fault: str) -> None:
        if fault not in DAMAGE:
            raise ValueError(f"diffusers has no drill {fault!r}; it has {', '.join(DAMAGE)}")
        with torch.no_grad():
            DAMAGE[fault](self.template, self._context.progress)

    def _run_canary(self, plan: _CanaryPlan) -> list[Floats]:
        with (
            self._calling(),
            self.clone.short_prompts(plan.tokens),
            self.clone.recording() as parts,
        ):
            pixels = self.clone.call(
                "a lighthouse at night",
                seed=0,
                num_inference_steps=plan.steps,
                guidance_scale=1.0,
                width=plan.pixels,
                height=plan.pixels,
                max_sequence_length=plan.tokens,
                use_resolution_binning=False,
                **self._showing([_CANARY_PORTRAIT], 1, (plan.pixels, plan.pixels)),
            )
        return [*parts, pixels.ravel()]

    def _plan_canary(self) -> tuple[_CanaryPlan, list[Floats]]:
        """The cheapest call that this pipeline accepts. Some need their full size or prompt."""
        side = _smallest_side(self.template)
        for plan in (
            _CanaryPlan(side, 8, 1),
            _CanaryPlan(side, None, 4),
            _CanaryPlan(256, None, 4),
        ):
            try:
                return plan, self._run_canary(plan)
            except Fault as fault:
                # Some schedulers divide by zero when they are given a single step.
                numeric = fault.cause is Cause.NUMERIC and plan.steps != 1
                if numeric or fault.cause is Cause.PROCESS:
                    raise
        log.warning("this pipeline accepts no small picture, so its canary is as slow as a job")
        plan = _CanaryPlan(self._recipe.width, None, self._recipe.steps)
        return plan, self._run_canary(plan)
