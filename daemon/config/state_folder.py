"""Chooses the folder that holds stories, incidents and recordings."""

import os
from pathlib import Path

from daemon.config.schema import Config
from daemon.system.paths import systemd_folder


def state_dir(config: Config) -> Path:
    """The folder may not exist yet."""
    if config.state_dir:
        return config.state_dir
    if given := systemd_folder("STATE_DIRECTORY"):
        return Path(given)
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local/state") / "storycast"
