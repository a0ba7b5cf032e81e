"""Where the daemon and its libraries keep their files."""

import os
from pathlib import Path

_NO_TELEMETRY = ("HF_HUB_DISABLE_TELEMETRY", "DO_NOT_TRACK", "ORT_DISABLE_TELEMETRY")
# CUDA and Triton ignore XDG_CACHE_HOME, and would write under a home that is read-only.
_CACHES = {
    "HF_HOME": "huggingface",
    "XDG_CACHE_HOME": "",
    "CUDA_CACHE_PATH": "cuda",
    "TRITON_CACHE_DIR": "triton",
}


def systemd_folder(name: str) -> str:
    """A unit may list several folders."""
    return os.environ.get(name, "").split(":")[0]


def prepare_environment() -> None:
    """Call this before the hub library is imported: it reads these once. Workers inherit them."""
    wanted = dict.fromkeys(_NO_TELEMETRY, "1")
    if cache := systemd_folder("CACHE_DIRECTORY"):
        wanted |= {name: str(Path(cache, folder)) for name, folder in _CACHES.items()}
    for name, value in wanted.items():
        if not os.environ.get(name):
            os.environ[name] = value
