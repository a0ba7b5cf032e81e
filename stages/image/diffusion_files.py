"""Finds a diffusion model's files and its best settings, without importing torch."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from pydantic import Field, ValidationError

from stages.faults import Cause, Fault
from stages.image.checkpoints import base_of, holds, refuse_lora
from stages.image.protocol import ImageSpec, IpAdapter, Lora
from stages.image.schedulers import SchedulerName
from stages.image.weight_files import find_file, names_file, on_hub, read_shapes, unusable
from stages.runtime.hub import Progress, find_model, load_failure
from stages.runtime.textfile import TextFileError, read_text
from stages.settings import Settings

DEFAULT_MODEL = "IDKiro/sdxs-512-dreamshaper"

_LORA_FILE = "pytorch_lora_weights.safetensors"
_SMALL_FILES = ("*.json", "*.txt", "*.model", "*.jinja")
# Repositories hold the same weights several times over. The first form that exists is taken.
_WEIGHT_FORMS = (
    (("*.safetensors",), ("*.*.safetensors",)),
    (("*.fp16*.safetensors",), ()),
    (("*.bin",), ("*.*.bin", "*openvino*")),
)


class Recipe(Settings):
    """How to call a model. `None` leaves it to the pipeline."""

    steps: int | None = Field(default=None, ge=1, le=200)
    guidance: float | None = Field(default=None, ge=0, le=50)
    width: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    height: int | None = Field(default=None, ge=64, le=4096, multiple_of=8)
    # Left out of the name of a tuned form, whose text encoders take no such limit.
    tokens: int | None = Field(default=None, ge=16, le=512, repr=False)


_ONE_STEP = Recipe(steps=1, guidance=0, width=512, height=512)
# By the last part of the name, so that a local copy is known too.
_KNOWN = {
    "sdxs-512-dreamshaper": _ONE_STEP,
    "sdxs-512-0.9": _ONE_STEP,
    "sd-turbo": _ONE_STEP,
    "sdxl-turbo": _ONE_STEP,
    "lcm_dreamshaper_v7": Recipe(steps=4, guidance=8),
    "flux.1-schnell": Recipe(steps=4, guidance=0, tokens=256),
    "stable-diffusion-3.5-large-turbo": Recipe(steps=4, guidance=0),
}


@dataclass(frozen=True)
class AdapterFiles:
    weights: Path
    encoder: Path


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    """For a single file, that of its base."""
    variant: str | None
    recipe: Recipe
    safety_checker: Path | None
    checkpoint: Path | None = None
    base: str | None = None
    borrowed: tuple[str, ...] = ()
    """The networks that the checkpoint lacks, and takes from its base."""
    loras: tuple[tuple[Path, float], ...] = ()
    scheduler: SchedulerName | None = None
    adapter: AdapterFiles | None = None

    def single_files(self) -> list[Path]:
        paths = (self.checkpoint, *(path for path, _ in self.loras))
        return [path for path in (*paths, self.adapter and self.adapter.weights) if path]


def _recipe(name: str, folder: Path, spec: ImageSpec) -> Recipe:
    recipe = _KNOWN.get(Path(name).name.lower())
    path = folder / "storycast.json"
    if recipe is None and path.exists():
        try:
            recipe = Recipe.model_validate_json(read_text(path, 65_536))
        except TextFileError as error:
            raise Fault("bad_settings", str(error), Cause.UNAVAILABLE) from None
        except ValidationError as error:
            first = error.errors()[0]
            where = ": ".join(map(str, (path, *first["loc"], first["msg"])))
            detail = f'{where}. Write it like {{"steps": 1, "guidance": 0}}'
            raise Fault("bad_settings", detail, Cause.UNAVAILABLE) from None
    chosen = spec.model_dump(include=set(Recipe.model_fields), exclude_none=True)
    return (recipe or Recipe()).model_copy(update=chosen)


def _components(name: str, folder: Path, key: str) -> dict[str, str]:
    """The class of each part."""
    path = folder / "model_index.json"
    if not path.is_file():
        detail = f"{name} has no model_index.json; `{key}` must be a pipeline in diffusers format"
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)
    try:
        index = dict(json.loads(read_text(path, 1_000_000)))
    except (ValueError, TypeError) as error:
        raise load_failure(name, folder, error) from error
    parts = {k: v for k, v in index.items() if k.isidentifier() and isinstance(v, list) and any(v)}
    return {part: str(named[-1]) for part, named in parts.items()}


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("*.safetensors")) or any(folder.glob("*.bin"))


def _find_parts(
    name: str, prefixes: Sequence[str], progress: Progress, weightless: Sequence[str] = ()
) -> Path:
    """Fetch the settings and one form of the weights of each part, given as 'unet/' or ''."""
    small = [prefix + pattern for prefix in (*prefixes, *weightless) for pattern in _SMALL_FILES]
    folder = find_model(name, ["model_index.json", "storycast.json", *small], progress)
    lacking = [prefix for prefix in prefixes if (folder / prefix / "config.json").exists()]
    # The first form is always asked for, which finishes an interrupted download of shards.
    for allow, ignore in _WEIGHT_FORMS:
        if lacking:
            patterns = [prefix + pattern for prefix in lacking for pattern in allow]
            folder = find_model(name, patterns, progress, ignore)
            lacking = [prefix for prefix in lacking if not _has_weights(folder / prefix)]
    if lacking:
        detail = f"{folder / lacking[0]} has no weights; complete the copy, or correct `model`"
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)
    return folder


def variant_of(folder: Path, parts: Sequence[str]) -> str | None:
    weights = [[path.name for path in (folder / part).glob("*.safetensors")] for part in parts]
    half_only = any(names and all(".fp16" in each for each in names) for names in weights)
    return "fp16" if half_only else None


def _from_folder(name: str, spec: ImageSpec, progress: Progress) -> ModelFiles:
    if spec.base:
        raise unusable(f"`base` is for a single file, and {name} is a whole pipeline; remove it")
    parts = [*_components(name, find_model(name, ["model_index.json"], progress), "model")]
    folder = _find_parts(name, [f"{part}/" for part in parts], progress)
    return ModelFiles(name, folder, variant_of(folder, parts), _recipe(name, folder, spec), None)


def _from_checkpoint(name: str, spec: ImageSpec, progress: Progress) -> ModelFiles:
    path = find_file(name, "model", progress)
    shapes = read_shapes(path)
    refuse_lora(path, shapes)
    base = spec.base or base_of(path, shapes)
    with _needed_as("base"):
        parts = _components(base, find_model(base, ["model_index.json"], progress), "base")
        # diffusers gives a single file no safety checker.
        unwanted = ("safety_checker", "image_encoder")
        own = [
            part for part, kind in parts.items() if part in unwanted or holds(shapes, part, kind)
        ]
        rest = [part for part in parts if part not in own]
        folder = _find_parts(base, [f"{p}/" for p in rest], progress, [f"{p}/" for p in own])
    borrowed = tuple(part for part in rest if (folder / part / "config.json").exists())
    return ModelFiles(name, folder, None, _recipe(base, folder, spec), None, path, base, borrowed)


@contextmanager
def _needed_as(key: str) -> Iterator[None]:
    """The cure for a missing download names `model`, which is not the key to correct here."""
    try:
        yield
    except Fault as fault:
        raise Fault(fault.name, fault.detail.replace("`model`", f"`{key}`"), fault.cause) from None


def _find_lora(lora: Lora, progress: Progress) -> tuple[Path, float]:
    name = lora.model if names_file(lora.model) else f"{lora.model}/{_LORA_FILE}"
    with _needed_as("loras"):
        path = find_file(name, "loras", progress)
    read_shapes(path)
    return path, lora.weight


def encoder_of(adapter: IpAdapter) -> str:
    file = PurePath(adapter.model)
    # The makers keep these among the adapters for SDXL, but trained them with the other encoder.
    other = file.parent.name == "sdxl_models" and "vit-h" in file.name
    beside = str((file.parent.with_name("models") if other else file.parent) / "image_encoder")
    return adapter.encoder or (
        beside if on_hub(adapter.model) else os.path.abspath(os.path.expanduser(beside))
    )


def _find_adapter(adapter: IpAdapter, progress: Progress) -> AdapterFiles:
    with _needed_as("ip_adapter.model"):
        weights = find_file(adapter.model, "ip_adapter.model", progress)
    read_shapes(weights)
    name = encoder_of(adapter)
    repository, inside = on_hub(name) or (name, "")
    with _needed_as("ip_adapter.encoder"):
        encoder = _find_parts(repository, [inside and f"{inside}/"], progress) / inside
    if not (encoder / "config.json").is_file():
        raise unusable(f"{name} is no image encoder; set `ip_adapter.encoder`", "model_missing")
    return AdapterFiles(weights, encoder)


def find_files(spec: ImageSpec, progress: Progress) -> ModelFiles:
    name = spec.model or DEFAULT_MODEL
    files = (_from_checkpoint if names_file(name) else _from_folder)(name, spec, progress)
    checker = _find_parts(spec.safety_checker, [""], progress) if spec.safety_checker else None
    return replace(
        files,
        safety_checker=checker,
        loras=tuple(_find_lora(each, progress) for each in spec.loras),
        scheduler=spec.scheduler,
        adapter=_find_adapter(spec.ip_adapter, progress) if spec.ip_adapter else None,
    )
