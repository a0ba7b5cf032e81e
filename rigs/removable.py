"""The smoke profile's three models, behind links that can be pointed at nothing."""

import os
import signal
from contextlib import suppress

from rigs.network import ROOT
from stages.runtime.hub import cache_folder


class RemovableModels:
    """Give `setting` and `env` to a `Daemon`."""

    def __init__(self, folder):
        self._nothing = folder / "nothing"
        self._nothing.mkdir()
        self._links = {
            folder / "hub": cache_folder(),
            folder / "painter": ROOT / "tests/models/tiny-diffusion",
        }
        self.setting = f"models.image.0.model={folder / 'painter'}"
        self.env = {"HF_HUB_CACHE": str(folder / "hub")}
        self.restore()

    def remove(self, daemon):
        """A loaded model does not miss its files, so the workers are ended too."""
        for link in self._links:
            link.unlink()
            link.symlink_to(self._nothing)
        for model in daemon.status()["models"].values():
            if model["pid"]:
                with suppress(ProcessLookupError):
                    os.kill(model["pid"], signal.SIGKILL)

    def restore(self):
        for link, target in self._links.items():
            link.unlink(missing_ok=True)
            link.symlink_to(target)
