"""A conversion's files in the cache of tuned models."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save_file

from stages.backend import Verdict
from stages.image.tuned.conversion import Conversion, LayerPlan
from stages.image.tuned.layers import Quantised
from stages.runtime.tuning import checksum

_PLANS, _WEIGHTS = "layers.json", "int8.safetensors"


def _checksum(folder: Path) -> str:
    return f"{checksum([folder / _PLANS, folder / _WEIGHTS]):08x}"


def save(conversion: Conversion, folder: Path) -> dict[str, float | str]:
    """Returns the facts that `load` needs in the verdict."""
    plans = {name: asdict(plan) for name, plan in conversion.plans.items()}
    (folder / _PLANS).write_text(json.dumps(plans))
    tensors = {
        f"{name}:{field}": tensor.contiguous()
        for name, quantised in conversion.quantised.items()
        for field, tensor in quantised._asdict().items()
    }
    save_file(tensors, folder / _WEIGHTS)
    return {"checksum": _checksum(folder)}


def load(folder: Path, verdict: Verdict) -> Conversion:
    if _checksum(folder) != verdict.facts["checksum"]:
        raise ValueError("its files have changed since its trial")
    plans = {k: LayerPlan(**v) for k, v in json.loads((folder / _PLANS).read_text()).items()}
    tensors = load_file(folder / _WEIGHTS)
    quantised = {
        name: Quantised(*(tensors[f"{name}:{field}"] for field in Quantised._fields))
        for name, plan in plans.items()
        if plan.computes == "int8"
    }
    return Conversion(plans, quantised)
