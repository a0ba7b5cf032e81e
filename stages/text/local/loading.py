"""Finds a model's files."""

from pathlib import Path

from stages.runtime.hub import Progress, cached_folder, find_model, names_folder
from stages.text.auto import AUTO, writers
from stages.text.protocol import TextSpec

_SMALL_FILES = ("*config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "*.jinja")
# Repositories keep other formats of the same weights in folders such as onnx/ and original/.
_FOLDERS = ("*/*",)


def model_name(spec: TextSpec) -> str:
    """Where nobody has made the choice that `auto` asks for, it is the small model."""
    return spec.model if spec.model and spec.model != AUTO else writers()[0]


def local_folder(spec: TextSpec) -> Path | None:
    """Of a model that needs no download."""
    name = model_name(spec)
    return Path(name).expanduser() if names_folder(name) else cached_folder(name)


def find_files(spec: TextSpec, progress: Progress) -> Path:
    name = model_name(spec)
    folder = find_model(name, [*_SMALL_FILES, "model*.safetensors*"], progress, _FOLDERS)
    if any(folder.glob("model*.safetensors")):
        return folder
    return find_model(name, [*_SMALL_FILES, "pytorch_model*.bin*"], progress, _FOLDERS)
