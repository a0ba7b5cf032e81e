import io
import json

import pytest

from daemon.cli import main

STORY = "<think>a plan</think>\n# Søren\nThey met Archm. Vane\nat the weir. It **rained** 🐉.\n"


def texts(capsys):
    return [json.loads(line)["text"] for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_sentences_of_a_file(tmp_path, capsys, encoding):
    path = tmp_path / "story.md"
    path.write_text(STORY, encoding, newline="\r\n")
    assert main(["segment", "--sentences", "--abbreviation", "Archm.", str(path)]) == 0
    assert texts(capsys) == ["Søren", "They met Archm. Vane at the weir.", "It rained 🐉."]


def test_segments_of_standard_input(monkeypatch, capsys):
    sentence = "Am 3. Mai kam der Fuchs mit einem Brief."
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{sentence} ".encode() * 4)))
    assert main(["segment", "--language", "de", "-"]) == 0
    assert texts(capsys) == [sentence, " ".join([sentence] * 3)]


@pytest.mark.parametrize(
    ("size", "reason"), [(None, "No such file"), (1, "save the file as UTF-8"), (2**24, "limit")]
)
def test_a_bad_file_is_named(tmp_path, capsys, size, reason):
    path = tmp_path / "story.txt"
    if size:
        path.write_bytes(b"\x81\x98\xff\x01" + b"a" * size)
    assert main(["segment", str(path)]) == 2
    error = capsys.readouterr().err
    assert str(path) in error and reason in error
