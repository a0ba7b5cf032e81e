"""Finds a diffusion model's files and its best settings, without importing torch."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field, ValidationError

from stages.faults import Cause, Fault
from stages.image.protocol import ImageSpec
from stages.runtime.hub import Progress, find_model, load_failure
from stages.runtime.textfile import TextFileError, read_text
from stages.settings import Settings

DEFAULT_MODEL = "IDKiro/sdxs-512-dreamshaper"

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


_ONE_STEP = Recipe(steps=1, guidance=0, width=512, height=512)
# By the last part of the name, so that a local copy is known too.
_KNOWN = {
    "sdxs-512-dreamshaper": _ONE_STEP,
    "sdxs-512-0.9": _ONE_STEP,
    "sd-turbo": _ONE_STEP,
    "sdxl-turbo": _ONE_STEP,
    "lcm_dreamshaper_v7": Recipe(steps=4, guidance=8),
    "flux.1-schnell": Recipe(steps=4, guidance=0),
    "stable-diffusion-3.5-large-turbo": Recipe(steps=4, guidance=0),
}


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    variant: str | None
    recipe: Recipe
    safety_checker: Path | None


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


def _components(name: str, folder: Path) -> list[str]:
    path = folder / "model_index.json"
    if not path.is_file():
        detail = f"{name} has no model_index.json; `model` must be a pipeline in diffusers format"
        raise Fault("model_missing", detail, Cause.UNAVAILABLE)
    try:
        index = dict(json.loads(read_text(path, 1_000_000)))
    except (ValueError, TypeError) as error:
        raise load_failure(name, folder, error) from error
    return [k for k, v in index.items() if k.isidentifier() and isinstance(v, list) and any(v)]


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("*.safetensors")) or any(folder.glob("*.bin"))


def _find_parts(name: str, prefixes: Sequence[str], progress: Progress) -> Path:
    """Fetch the settings and one form of the weights of each part, given as 'unet/' or ''."""
    small = [prefix + pattern for prefix in prefixes for pattern in _SMALL_FILES]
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


def find_files(spec: ImageSpec, progress: Progress) -> ModelFiles:
    name = spec.model or DEFAULT_MODEL
    parts = _components(name, find_model(name, ["model_index.json"], progress))
    folder = _find_parts(name, [f"{part}/" for part in parts], progress)
    weights = [[path.name for path in folder.glob(f"{part}/*.safetensors")] for part in parts]
    half_only = any(names and all(".fp16" in each for each in names) for names in weights)
    checker = _find_parts(spec.safety_checker, [""], progress) if spec.safety_checker else None
    recipe = _recipe(name, folder, spec)
    return ModelFiles(name, folder, "fp16" if half_only else None, recipe, checker)
