"""Where the daemon and its libraries keep their files."""

import os
from pathlib import Path

from daemon.config.schema import Config

_NO_TELEMETRY = ("HF_HUB_DISABLE_TELEMETRY", "DO_NOT_TRACK", "ORT_DISABLE_TELEMETRY")
# CUDA and Triton ignore XDG_CACHE_HOME, and would write under a home that is read-only.
_CACHES = {
    "HF_HOME": "huggingface",
    "XDG_CACHE_HOME": "",
    "CUDA_CACHE_PATH": "cuda",
    "TRITON_CACHE_DIR": "triton",
}


def _from_systemd(name: str) -> str:
    """A unit may list several folders."""
    return os.environ.get(name, "").split(":")[0]


def state_dir(config: Config) -> Path:
    """The folder may not exist yet."""
    if config.state_dir:
        return config.state_dir
    if given := _from_systemd("STATE_DIRECTORY"):
        return Path(given)
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local/state") / "storycast"


def prepare_environment() -> None:
    """Call this before the hub library is imported: it reads these once. Workers inherit them."""
    wanted = dict.fromkeys(_NO_TELEMETRY, "1")
    if cache := _from_systemd("CACHE_DIRECTORY"):
        wanted |= {name: str(Path(cache, folder)) for name, folder in _CACHES.items()}
    for name, value in wanted.items():
        if not os.environ.get(name):
            os.environ[name] = value
