"""Which models can be converted, and under which name the result is kept."""

import json
import os
from importlib.metadata import version
from pathlib import Path

from stages.runtime.tuning import NOT_ON_CPU, Entry
from stages.text.protocol import TextSpec

RUNTIME = "onnxruntime int8"
MOST_PERPLEXITY = 1.03
# Raise it with any change to the graph, the files or the trial.
_REVISION = 2
_FAMILIES = ("llama", "mistral", "qwen2", "qwen3")
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


def obstacle(folder: Path, spec: TextSpec) -> str:
    """Why this model has no tuned form, if that is plain without loading it."""
    if spec.device not in ("auto", "cpu"):
        return NOT_ON_CPU.detail
    try:
        config = json.loads((folder / "config.json").read_bytes())
        family, quantized = config["model_type"], config.get("quantization_config")
    except (OSError, ValueError, KeyError, TypeError):
        return "its config.json names no model type"
    if family not in _FAMILIES:
        return f"a {family} model has no tuned form; {', '.join(_FAMILIES)} have"
    return "the model is quantized already" if quantized else ""


def entry_for(folder: Path, spec: TextSpec) -> Entry:
    libraries = [version(name) for name in ("onnxruntime", "torch", "transformers")]
    # Only torch can say whether there is a GPU, so a verdict lapses when one may have appeared.
    gpus = [path for path in _GPU_DRIVERS if os.path.exists(path)]
    visible = gpus and (spec.device, os.environ.get("CUDA_VISIBLE_DEVICES"))
    return Entry(folder, repr(("text", _REVISION, libraries, gpus, visible)))
