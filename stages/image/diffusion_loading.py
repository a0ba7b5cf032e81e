"""Builds a diffusers pipeline in main memory, from a folder or a single file."""

import json
from collections.abc import Mapping
from pathlib import Path

import diffusers
import torch
import transformers

from stages.image.checkpoints import scheduling
from stages.image.diffusion_clone import Pipeline, denoiser, networks
from stages.image.diffusion_files import ModelFiles, variant_of
from stages.image.diffusion_precision import cast_inputs
from stages.image.schedulers import SCHEDULERS, SchedulerName
from stages.image.weight_files import read_shapes, unusable
from stages.runtime.hub import Progress

Dtypes = Mapping[str, torch.dtype]
"""By the name of a part, and `default` for the rest."""


def _from_checkpoint(files: ModelFiles, checkpoint: Path, dtypes: Dtypes) -> Pipeline:
    index = json.loads((files.folder / "model_index.json").read_bytes())
    borrowed = {}
    for part in files.borrowed:
        library, kind = index[part]
        kind = getattr(transformers if library == "transformers" else diffusers, kind)
        borrowed[part] = kind.from_pretrained(
            files.folder / part,
            dtype=dtypes.get(part, dtypes["default"]),
            variant=variant_of(files.folder, [part]),
        )
    misfit = f"{checkpoint} does not fit {files.base}; set `base` to the pipeline it was made from"
    try:
        pipeline = getattr(diffusers, index["_class_name"]).from_single_file(
            str(checkpoint),
            config=str(files.folder),
            dtype=dtypes["default"],
            local_files_only=True,
            **borrowed,
        )
    except (ValueError, KeyError, NotImplementedError) as error:
        raise unusable(f"{misfit} ({str(error)[:200]})", "load_failed") from error
    for part, network in networks(pipeline).items():
        if any(weight.is_meta for weight in network.parameters()):
            raise unusable(f"{misfit} (it lacks weights of the {part})", "load_failed")
        if part in dtypes:
            network.to(dtypes[part])
    return pipeline


def _set_scheduler(pipeline: Pipeline, name: SchedulerName | None, files: ModelFiles) -> None:
    own = pipeline.scheduler
    kind, settings = (
        type(own),
        scheduling(read_shapes(files.checkpoint)) if files.checkpoint else {},
    )
    if name and "beta_schedule" in own.config and not own.config.get("use_flow_sigmas"):
        kind = getattr(diffusers, SCHEDULERS[name].diffusers_class)
        settings = {**SCHEDULERS[name].settings, **settings}
    elif name and (name, kind.__name__) != ("euler", "FlowMatchEulerDiscreteScheduler"):
        raise unusable(f"{files.name} needs its own {kind.__name__}; remove `scheduler`")
    if settings or kind is not type(own):
        pipeline.scheduler = kind.from_config(own.config, **settings)


def _merge_lora(pipeline: Pipeline, path: Path, weight: float, model: str) -> None:
    """Merged, it costs nothing to run, and clones, canaries and tuning see only plain layers."""
    misfit = f"{path} is not a LoRA for {model}; remove it from `loras`"
    if not hasattr(pipeline, "load_lora_weights"):
        raise unusable(f"{type(pipeline).__name__} takes no LoRAs; remove `loras`")
    try:
        pipeline.load_lora_weights(
            str(path.parent), weight_name=path.name, adapter_name="lora", local_files_only=True
        )
        # A file with no key that it knows earns only a warning from diffusers.
        if not any(pipeline.get_list_adapters().values()):
            raise ValueError("none of its layers is in the model")
        pipeline.fuse_lora(lora_scale=weight, safe_fusing=True)
    except (ValueError, LookupError, RuntimeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise unusable(f"{misfit} ({reason})", "load_failed") from error
    pipeline.unload_lora_weights()


def load_pipeline(files: ModelFiles, dtypes: Dtypes, progress: Progress) -> Pipeline:
    if files.checkpoint:
        pipeline = _from_checkpoint(files, files.checkpoint, dtypes)
    else:
        pipeline = diffusers.DiffusionPipeline.from_pretrained(
            str(files.folder), dtype=dict(dtypes), variant=files.variant, local_files_only=True
        )
    pipeline.set_progress_bar_config(disable=True)
    if files.scheduler or files.checkpoint:
        _set_scheduler(pipeline, files.scheduler, files)
    for path, weight in files.loras:
        progress(f"merging {path.name}")
        _merge_lora(pipeline, path, weight, files.name)
    if any(part.startswith("text") for part in dtypes) and (network := denoiser(pipeline)):
        network.register_forward_pre_hook(cast_inputs, with_kwargs=True)
    return pipeline
