"""`storycast say`, as a user runs it."""

import subprocess
import sys
import wave

import pytest
import yaml

from daemon.cli import main
from rigs.network import ROOT
from rigs.sounds import syllables, wav
from tests.remote.servers import Reply, serving


def test_a_text_is_spoken_as_the_channel_would(tmp_path):
    channel = {"pronounce": {"Niamh": "Neev"}, "cast": [{"name": "Niamh", "voice": "alto"}]}
    with serving(*[Reply(wav(syllables(2)))] * 3) as server:
        models = {"speech": [{"backend": "openai", "url": server.url}]}
        config = {"models": models, "channels": {"main": channel}}
        (tmp_path / "c.yaml").write_text(yaml.safe_dump(config))
        words = [
            "say",
            "-c",
            tmp_path / "c.yaml",
            '"In 1742," said Niamh.',
            "-o",
            tmp_path / "a.wav",
        ]
        done = subprocess.run(
            [sys.executable, "-m", "daemon", *words],
            capture_output=True,
            text=True,
            cwd=ROOT,
            timeout=200,
        )
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[:2] == [
        'Niamh: "In seventeen forty-two,"',
        "narrator: said Neev.",
    ]
    asked = [(seen.json["voice"], seen.json["input"]) for seen in server.seen]
    assert asked[-2:] == [("alto", '"In seventeen forty-two,"'), ("alloy", "said Neev.")]
    with wave.open(str(tmp_path / "a.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(4.5, abs=0.05)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["🐉 …", "-o", "a.wav"], "nothing to say"),
        (["a" * 5001, "-o", "a.wav"], "at most 5,000"),
        (["Hello", "-o", "a.mp3"], "must end in .wav"),
        (["Hello", "-o", "no/such.wav"], "no folder"),
        (["Hello", "-o", "a.wav", "--channel", "other"], "choose from main"),
    ],
)
def test_a_mistake_gets_a_message(words, message, capsys):
    assert main(["say", *words]) == 2
    assert message in capsys.readouterr().err
