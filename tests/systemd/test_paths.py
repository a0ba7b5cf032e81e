import json
import os
import subprocess
import sys
from pathlib import Path

from daemon.config.schema import Config
from daemon.config.state_folder import state_dir
from daemon.system.paths import prepare_environment


def test_the_state_folder_in_order_of_preference(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": "/home/a", "XDG_STATE_HOME": "relative"})
    assert state_dir(Config()) == Path("/home/a/.local/state/storycast")
    os.environ["XDG_STATE_HOME"] = "/state"
    assert state_dir(Config()) == Path("/state/storycast")
    os.environ["STATE_DIRECTORY"] = "/var/lib/storycast:/var/lib/other"
    assert state_dir(Config()) == Path("/var/lib/storycast")
    assert state_dir(Config(state_dir=Path("/mine"))) == Path("/mine")


def test_the_hub_uses_the_cache_directory_and_leaves_home_alone(tmp_path):
    home, cache = tmp_path / "home", tmp_path / "cache"
    home.mkdir(0o555)
    script = (
        "import json, daemon.paths; daemon.paths.prepare_environment()\n"
        "from huggingface_hub import constants as c\n"
        "print(json.dumps([c.HF_HUB_CACHE, c.HF_HUB_DISABLE_TELEMETRY]))"
    )
    environment = {"HOME": str(home), "CACHE_DIRECTORY": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert json.loads(output) == [f"{cache}/huggingface/hub", True]
    assert not list(home.iterdir())


def test_what_the_user_has_set_stays(monkeypatch):
    monkeypatch.setattr(os, "environ", {"HF_HOME": "/models"})
    prepare_environment()
    assert "XDG_CACHE_HOME" not in os.environ
    os.environ["CACHE_DIRECTORY"] = "/cache"
    prepare_environment()
    assert (os.environ["HF_HOME"], os.environ["XDG_CACHE_HOME"]) == ("/models", "/cache")
