import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from daemon.cli import main
from daemon.config.load import load_config
from daemon.config.starter import starters


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("profile", starters())
def test_it_writes_a_valid_config_that_points_at_its_schema(profile):
    Path("my stories").mkdir()
    file = Path("my stories/a.yaml")
    assert main(["init", str(file), "--profile", profile]) == 0
    assert main(["check", "-c", str(file)]) == 0
    assert load_config(file) == load_config(Path(profile))
    schema = re.match(r"# yaml-language-server: \$schema=(.*)", file.read_text())[1]
    jsonschema.validate(
        yaml.safe_load(file.read_text()), json.loads((file.parent / schema).read_text())
    )


def test_it_never_loses_a_file(capsys):
    file = Path("storycast.yaml")
    file.write_text("mine")
    assert main(["init"]) == 1
    assert "--force" in capsys.readouterr().err
    assert file.read_text() == "mine" and len(list(Path().iterdir())) == 1
    assert main(["init", "--force"]) == 0
    assert main(["init", "--force"]) == 0
    assert Path("storycast.yaml.old").read_text() == "mine"
    assert load_config(file) == load_config(None)


@pytest.mark.parametrize("name", [".", "no/such.yaml", "storycast.schema.json", "x" * 300 + "/a"])
def test_a_place_that_cannot_be_is_refused(name):
    assert main(["init", name, "--force"]) == 2
    assert not list(Path().iterdir())


def test_a_config_pasted_with_its_fence_is_told_so(capsys):
    Path("c.yaml").write_text("```yaml\ndrills: true\n```\n")
    assert main(["check", "-c", "c.yaml"]) == 2
    assert "remove the ``` lines" in capsys.readouterr().err
