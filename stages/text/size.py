"""How large a text model is, without loading it."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from stages.runtime.hub import cached_folder, names_folder

_STATED = re.compile(r"(?i)(?<![\d.])(?<![a-wyz])(\d+(?:\.\d+)?)([bm])(?![a-z])")


@lru_cache(maxsize=32)
def _counted(files: tuple[Path, ...]) -> int:
    from safetensors import safe_open

    total = 0
    for path in files:
        with safe_open(path, "numpy") as weights:
            names = weights.keys()
            total += sum(math.prod(weights.get_slice(name).get_shape()) for name in names)
    return total


def stated_parameters(name: str) -> float | None:
    """From a name such as `SmolLM2-1.7B-Instruct` or `qwen3:4b`."""
    found = _STATED.search(Path(name).name)
    return float(found[1]) * (1e9 if found[2] in "bB" else 1e6) if found else None


def local_parameters(name: str) -> float | None:
    """From the name, else from the weights. `None` until those are downloaded."""
    if stated := stated_parameters(name):
        return stated
    folder = Path(name).expanduser() if names_folder(name) else cached_folder(name)
    files = tuple(sorted(folder.glob("model*.safetensors"))) if folder else ()
    # A damaged file is for the worker to report, and the library's errors have no narrower base.
    with suppress(Exception):
        return _counted(files) or None
    return None
