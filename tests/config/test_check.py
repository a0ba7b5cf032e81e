import importlib
import json
import subprocess
import sys

import pytest

from daemon.cli import main
from daemon.config.masked import mask_address, masked


def test_json_shows_addresses_but_no_secret(tmp_path, capsys):
    (tmp_path / "c.yaml").write_text("""
        http: {token: hunter2-hunter2-hunter2}
        mqtt: {broker: "mqtts://me:hunter2@broker:8883", password: hunter2}
        webrtc: {ice_servers: ["turn:me:hunter2@relay:3478"]}
        models:
          text:
            - backend: openai
              model: m
              url: http://gpu:8080/v1
              api_key: hunter2
              options: {headers: {Authorization: hunter2}, proxy: "http://a:hunter2@p", n: 3}
        channels: {main: {outputs: ["whip+https://live/hunter2", "whip+http://h:9/a?t=hunter2"]}}
    """)
    assert main(["check", "-c", str(tmp_path / "c.yaml"), "--json"]) == 0
    printed = capsys.readouterr().out
    assert "hunter2" not in printed
    config = json.loads(printed)
    assert config["mqtt"]["broker"] == "mqtts://***@broker:8883"
    assert config["models"]["text"][0]["url"] == "http://gpu:8080/v1"
    assert config["models"]["text"][0]["options"]["n"] == 3
    assert config["channels"]["main"]["outputs"] == ["whip+https://live/***", "whip+http://h:9/***"]


@pytest.mark.parametrize("url", ["a://u:se/cret@h", "a://u:se@cret@h", "a://h#secret", "secret"])
def test_odd_addresses_are_masked(url):
    assert "se" not in mask_address(url) and "cret" not in mask_address(url)


def test_free_form_secrets_are_masked_and_outputs_that_have_none_are_not():
    options = dict.fromkeys(["auth", "Cookie", "proxy_pass", "bearer"], "hunter2")
    assert "hunter2" not in str(masked(options, "options", free_form=True))
    for url in ("ndi://Night Story", "record:///srv/stories?quota_gb=20", "hls://"):
        assert mask_address(url) == url


def test_files_must_exist(tmp_path, capsys):
    path = tmp_path / "c.yaml"
    path.write_text("channels: {a: {read: book.md, music: {folder: tunes}}}")
    assert main(["check", "-c", str(path)]) == 2
    error = capsys.readouterr().err
    assert "channels.a.read" in error and "channels.a.music.folder" in error
    (tmp_path / "book.md").write_text("Once.")
    (tmp_path / "tunes").mkdir()
    assert main(["check", "-c", str(path)]) == 0


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("channels: {a: {outputs: ['python://their_own:Lamp']}}", "channels.a.outputs.0"),
        ("models: {text: [{backend: 'their_own:Teller'}]}", "models.text.0.backend"),
        ("moderation: {classifier: [{backend: 'their_own:Judge'}]}", "classifier.0.backend"),
    ],
)
def test_a_module_of_ones_own_is_found_beside_the_file_and_not_run(tmp_path, capsys, text, key):
    path = tmp_path / "c.yaml"
    path.write_text(text)
    assert main(["check", "-c", str(path)]) == 2
    assert f"{key}: there is no module their_own" in capsys.readouterr().err
    (tmp_path / "their_own.py").write_text("raise SystemExit(9)")
    importlib.invalidate_caches()
    assert main(["check", "-c", str(path)]) == 0


def test_the_command_imports_no_model_library():
    command = [sys.executable, "-X", "importtime", "-m", "daemon", "check", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "yaml" in imported and not imported & {"torch", "transformers", "diffusers", "piper"}
    assert json.loads(result.stdout)["mqtt"]["broker"] == "embedded"
