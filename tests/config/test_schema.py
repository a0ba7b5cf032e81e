import json
import re

import jsonschema
import pytest
import yaml

from daemon.cli import main
from daemon.config.json_schema import json_schema
from daemon.config.load import load_config
from daemon.config.profiles import profiles
from daemon.system.errors import UsageError
from rigs.network import ROOT

SCHEMA = json_schema()
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
VARIABLES = {"N": "8", "YES": "yes", "WORD": "cpu", "FORMAT": "json"}


def loads(text, folder):
    (folder / "c.yaml").write_text(text)
    try:
        return bool(load_config(folder / "c.yaml", (), VARIABLES))
    except UsageError:
        return False


def test_check_prints_a_valid_schema_with_help_for_every_value(capsys):
    assert main(["check", "--schema"]) == 0
    assert json.loads(capsys.readouterr().out) == SCHEMA
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    broker = SCHEMA["definitions"]["MqttSettings"]["properties"]["broker"]
    assert "mqtts://HOST:PORT" in broker["description"] and broker["default"] == "embedded"
    assert "sketch" in SCHEMA["definitions"]["ImageSpec"]["properties"]["backend"]["examples"]


@pytest.mark.parametrize("name", profiles())
@pytest.mark.parametrize("loader", [yaml.SafeLoader, yaml.BaseLoader])
def test_it_accepts_the_profiles_however_an_editor_types_them(name, loader):
    text = profiles()[name].read_text()
    if loader is yaml.BaseLoader:  # Everything is text to it, so it has no null.
        text = re.sub(r"(?m)^.*: null$", "", text)
    VALIDATOR.validate(yaml.load(text, loader))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "mqtt: {broker: off}",
        "mqtt: {protocol: 5, broker: 'mqtt://h', username: 7, password: 0451}",
        "log_format: JSON",
        "log_format: ${FORMAT}",
        "drills: ${YES}",
        "drills: 'On'",
        "version: '1'",
        "http:\nmodels:\n  text:\nchannels:\n  main:\n",
        "channels:\n",
        "moderation: {blocklist: [off, 12, null]}",
        "channels: {a: {language: no, buffer_s: 2e1, top_k: '1_000', music: null}}",
        "models: {text: [{backend: transformers, tuning: off, threads: '${N}'}]}",
        "models: {text: [{backend: transformers, device: '${WORD}', options: {a: [1, {b: c}]}}]}",
        "channels: {a: &x {speed: 1.5}, b: {<<: *x, video: {width: '1${N}0'}}}",
    ],
)
def test_it_accepts_what_the_loader_accepts(text, tmp_path):
    assert loads(text, tmp_path)
    VALIDATOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    "text",
    [
        "htp: {}",
        "mqtt: {brokr: off}",
        "channels: {a: {video: {widht: 640}}}",
        "channels: {a: {music: {folder: x, volum: 1}}}",
        "models: {image: [{backend: sketch, step: 2}]}",
        "models: {image: [{model: x}]}",
        "models: {image: []}",
        "channels: {a: {speed: fast}}",
        "channels: {a: {speed: 9}}",
        "channels: {a: {outputs: 'hls://'}}",
        "drills: maybe",
        "log_format: xml",
        "version: 2",
    ],
)
def test_it_refuses_slips(text, tmp_path):
    assert not loads(text, tmp_path)
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


def test_it_accepts_the_examples_of_the_manual():
    text = (ROOT / "docs/configuration.md").read_text() + (ROOT / "docs/mqtt.md").read_text()
    examples = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        VALIDATOR.validate(yaml.safe_load(example))
