"""`check`, `doctor` and `fetch` see a show's keys as they see a channel's."""

import pytest

from daemon.cli import fetch, main
from daemon.config.load import load_config
from daemon.doctor.ratings import check_ratings
from daemon.models.roster import wanted_models


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "book.txt").write_text("Chapter 1\n\nThe fox slept.\n")
        (tmp_path / "c.yaml").write_text(f"state_dir: state\n{text}")
        return tmp_path / "c.yaml"

    return write


def test_check_names_the_missing_files_of_a_show_once(config, capsys):
    path = config(
        "channels: {main: {cast: [{name: Bo, picture: bo.png}], shows: {a: {read: no.txt}, b: }}}"
    )
    assert main(["check", "-c", str(path)]) == 2
    errors = capsys.readouterr().err
    assert "channels.main.shows.a.read: " in errors and errors.count("cast.0.picture") == 1


def test_check_says_what_is_on(config, capsys):
    path = config("channels: {main: {shows: {a: }, schedule: [{at: 9:00, show: a}]}}")
    assert main(["check", "-c", str(path)]) == 0
    assert "main: a now, and always" in capsys.readouterr().out


def test_a_show_brings_its_models_and_voices_and_is_examined(config):
    show = "{read: null, language: de, voice: de_DE-thorsten-low, rating: children}"
    loaded = load_config(config(f"channels: {{main: {{read: book.txt, shows: {{a: {show}}}}}}}"))
    assert "text" in wanted_models(loaded)
    assert "de_DE-thorsten-low" in [spec.model for _, spec in fetch._downloads(loaded)]
    assert [each.detail.split()[0] for each in check_ratings(loaded)] == ["channels.main.shows.a"]
