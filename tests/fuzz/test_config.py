import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.config.load import load_config
from daemon.config.masked import masked
from daemon.config.schema import Config
from daemon.config.values import _paths
from daemon.install.variables import read_variables
from daemon.system.errors import UsageError
from tests.fuzz.inputs import AWKWARD, SECRET, fuzz, near, near_bytes

FILES = [
    "http:\n  listen: 0.0.0.0:80\n  token: ${SECRET}\n  allow_origins: [https://a.example]\n",
    "mqtt: {broker: 'mqtts://me:${SECRET}@h:1', prefix: a/b, ca_file: ~/ca}\nversion: 1\n",
    "channels:\n  a: &x {speed: 1.5, facts: {sky: a/+}, twitch: {channel: x}}\n  b: {<<: *x}\n",
    "models:\n  text:\n  - {backend: openai, url: 'http://h', api_key: '${SECRET}'}",
    "channels:\n  a:\n    premise: >-\n      A fox.\n    outputs:\n    - rtmp://h/a/${SECRET}\n",
]
YAML = [
    "&x ",
    "*x",
    "<<: ",
    "!!str ",
    "!!set ",
    "? ",
    "- ",
    ": ",
    "---\n",
    "%YAML 1.1\n",
    '"\\ud800"',
]
KEYS = [".".join(path).replace("NAME", "main").replace(".N", ".0") for path in _paths(Config)]
VALUES = ["1", "x", "[a]", "[{}]", "{a: b}", "${SECRET}", "./a", "~x/a", "a:B", "1-9", "::1", "on"]


def valid_or_refused(file, overrides, secret=SECRET):
    try:
        config = load_config(file, overrides, {"SECRET": secret})
    except UsageError as error:
        assert str(error) and SECRET not in str(error)
        return None
    json.dumps(masked(config), allow_nan=False)
    return config


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "c.yaml"


def test_the_seeds_are_valid(file):
    for text in FILES:
        file.write_text(text)
        assert valid_or_refused(file, ())


@fuzz(200)
@given(near(*FILES, words=YAML).map(str.encode) | near_bytes(*map(str.encode, FILES)))
def test_files(file, data):
    file.write_bytes(data)
    valid_or_refused(file, ())


@fuzz(150)
@given(st.lists(near("models.image[0].steps=2", "channels.a.cast=[{name: A}]"), max_size=2))
def test_overrides(overrides):
    valid_or_refused(None, overrides)


@fuzz(300)
@given(st.sampled_from(KEYS), st.sampled_from(VALUES + AWKWARD) | near(*VALUES, words=YAML))
def test_any_value_at_any_key(key, value):
    valid_or_refused(None, [f"{key}={value}"])


@pytest.mark.parametrize("secret", [SECRET, f" {SECRET.upper()}/ {SECRET}'\n", f"a://{SECRET}:x"])
def test_no_key_quotes_a_variable(secret):
    assert "mqtt.broker" in KEYS
    # A missing file is named.
    for key in (each for each in KEYS if not each.endswith(("font", "card"))):
        for value in ("${SECRET}", "['${SECRET}']"):
            valid_or_refused(None, [f"{key}={value}"], secret)


@fuzz(60)
@given(st.text())
def test_a_variable_is_never_parsed(text):
    config = valid_or_refused(None, ["channels.main.style=a${SECRET}$${SECRET}"], text)
    assert config is None or config.channels["main"].style == f"a{text}${{SECRET}}"


@fuzz(60)
@given(near('# A=1\nB="x y"\n C = 2\n'))
def test_the_environment_file(text):
    assert all(name.isidentifier() and name in text for name in read_variables(text))


@pytest.mark.parametrize(
    "override", ["channels.a.speed={}x", "models.text=[{{backend: openai, url: 'http://{} x'}}]"]
)
def test_a_long_value_is_refused_without_backtracking(override):
    """A pattern that takes quadratic time would run past the timeout of the test."""
    assert valid_or_refused(None, [override.format("1" * 400_000)]) is None
