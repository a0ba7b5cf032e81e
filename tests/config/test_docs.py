import re

import pytest

from daemon.config.load import load_config
from tests.config.key_table import HEADING, PAGE, key_tables

PAGES = ["configuration", "mqtt", "home-assistant", "twitch", "http", "webrtc", "recording"]


def test_the_tables_of_keys_match_the_schema():
    written = PAGE.read_text().partition(HEADING)[2]
    assert written == key_tables(), "run: .venv/bin/python -m tests.config.key_table"


def test_every_key_has_a_meaning():
    assert not [row for row in key_tables().splitlines() if row.endswith("|  |")]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_are_valid(page, tmp_path, monkeypatch):
    text = PAGE.with_stem(page).read_text()
    for name in re.findall(r"\$\{(\w+)\}", text):
        monkeypatch.setenv(name, "value")
    examples = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "c.yaml").write_text(example)
        assert load_config(tmp_path / "c.yaml") != load_config(None)
