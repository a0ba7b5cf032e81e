"""Which parts of a pipeline bear float16, whose range ends at 65,504."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

Configs = Mapping[str, Mapping[str, Any]]
"""Each network's `config.json`, by the name of its part."""


def read_configs(folder: Path) -> Configs:
    listed = json.loads((folder / "model_index.json").read_bytes())
    paths = (path for path in folder.glob("*/config.json") if path.parent.name in listed)
    return {path.parent.name: json.loads(path.read_bytes()) for path in paths}


def bears_float16(configs: Configs) -> bool:
    """UNets were trained in it. Transformers, such as FLUX, were trained in bfloat16."""
    return "unet" in configs


def _fragile(part: str, config: Mapping[str, Any]) -> bool:
    if part.startswith("text_encoder"):
        # T5 and the language models that newer pipelines use overflow. CLIP does not.
        return not str(config.get("model_type")).startswith("clip")
    return part in ("vae", "movq", "vqvae") and bool(config.get("force_upcast", True))


def part_dtypes(dtype: torch.dtype, configs: Configs) -> dict[str, torch.dtype]:
    fragile = [part for part, config in configs.items() if _fragile(part, config)]
    return {"default": dtype} | dict.fromkeys(
        fragile if dtype == torch.float16 else (), torch.float32
    )


def cast_inputs(
    network: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """A hook for the denoiser: some pipelines hand on the format of their text encoder."""

    def cast(value: Any) -> Any:
        # Timesteps have one axis at most, and need their precision.
        floats = isinstance(value, torch.Tensor) and value.is_floating_point() and value.ndim > 1
        return value.to(network.dtype) if floats else value

    return tuple(map(cast, args)), {name: cast(value) for name, value in kwargs.items()}
