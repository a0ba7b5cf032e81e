"""Finds a model's files."""

from pathlib import Path

from stages.runtime.hub import Progress, find_model
from stages.text.protocol import TextSpec

_DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_SMALL_FILES = ("*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja")
# Repositories keep other formats of the same weights in folders such as onnx/ and original/.
_FOLDERS = ("*/*",)


def model_name(spec: TextSpec) -> str:
    return spec.model or _DEFAULT_MODEL


def find_files(spec: TextSpec, progress: Progress) -> Path:
    name = model_name(spec)
    folder = find_model(name, [*_SMALL_FILES, "model*.safetensors*"], progress, _FOLDERS)
    if any(folder.glob("model*.safetensors")):
        return folder
    return find_model(name, [*_SMALL_FILES, "pytorch_model*.bin*"], progress, _FOLDERS)
