"""Finds single files of weights, here or on the hub, and reads their headers without torch."""

import glob
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from safetensors import SafetensorError, safe_open

from stages.faults import Cause, Fault
from stages.runtime.hub import Progress, find_model

Shapes = Mapping[str, Sequence[int]]
"""Each tensor's shape, by its name."""

_OTHER_FORMATS = (".ckpt", ".pt", ".pth", ".bin", ".gguf")


def unusable(detail: str, name: str = "bad_settings") -> Fault:
    return Fault(name, detail, Cause.UNAVAILABLE)


def names_file(name: str) -> bool:
    endings = (".safetensors", *_OTHER_FORMATS)
    return name.lower().endswith(endings) and not os.path.isdir(os.path.expanduser(name))


def on_hub(name: str) -> tuple[str, str] | None:
    """The repository and the path inside it, for a name like `owner/repository/path`."""
    pieces = name.split("/", 2)
    if len(pieces) < 3 or name.startswith(("/", ".", "~")) or os.path.exists(name):
        return None
    return "/".join(pieces[:2]), pieces[2]


def find_file(name: str, key: str, progress: Progress) -> Path:
    """`key` is the setting that gave the name."""
    if not name.endswith(".safetensors"):
        raise unusable(f"{name} is not a .safetensors file; convert it, or correct `{key}`")
    if hub := on_hub(name):
        path = find_model(hub[0], [glob.escape(hub[1])], progress) / hub[1]
    else:
        path = Path(name).expanduser()
    if not path.is_file():
        raise unusable(f"there is no file {name}; correct `{key}`", "model_missing")
    return path


def read_shapes(path: Path) -> Shapes:
    try:
        with safe_open(path, "numpy") as file:
            return {key: file.get_slice(key).get_shape() for key in file.keys()}  # noqa: SIM118
    except (SafetensorError, OSError) as error:
        detail = f"{path} cannot be read ({str(error)[:200]}); copy it again"
        raise unusable(detail, "damaged_file") from None
