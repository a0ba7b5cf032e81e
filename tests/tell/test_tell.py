"""`storycast tell`, as a user runs it."""

import json
import os
import pty
import re
import subprocess
import sys

import yaml

from rigs.network import ROOT
from stages.text.protocol import TextJob
from tests.story.writer import PREMISE, usual
from tests.text.scripted import says, serving

# Neither could be loaded.
ABSENT = {"image": [{"backend": "nobody:Nothing"}], "speech": [{"backend": "nobody:Nothing"}]}
BOOK = '# One\n\n"Come in," said Mira. The door was darn heavy.\n\n# Two\n\nNobody came that day.\n'


def command(folder, channel, text=None, **more):
    models = ABSENT | ({"text": [text]} if text else {})
    config = {"state_dir": str(folder / "state"), "models": models, "channels": {"main": channel}}
    (folder / "c.yaml").write_text(yaml.safe_dump(config | more))
    return [sys.executable, "-m", "daemon", "tell", "-c", str(folder / "c.yaml")]


def told(words, *more):
    done = subprocess.run([*words, *more], capture_output=True, text=True, cwd=ROOT, timeout=200)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_book_passes_the_gate_and_ends_at_its_end(tmp_path):
    (tmp_path / "book.md").write_text(BOOK)
    channel = {"read": str(tmp_path / "book.md"), "cast": [{"name": "Mira", "voice": "alto"}]}
    words = command(tmp_path, channel, moderation={"blocklist": ["darn"]})
    first, second = told(words, "--minutes", "60")
    assert first == {
        "story": 1,
        "title": "One",
        "text": '"Come in," said Mira.',
        "scene": '"Come in," said Mira.',
        "lines": [
            {"text": first["lines"][0]["text"], "speaker": "Mira", "voice": "alto"},
            {"text": "said Mira.", "speaker": None, "voice": None},
        ],
    }
    assert (second["story"], second["text"]) == (2, "Nobody came that day.")
    assert not (tmp_path / "state").exists()

    ours, theirs = pty.openpty()
    subprocess.run([*words, "--minutes", "1"], stdout=theirs, check=True, cwd=ROOT, timeout=200)
    assert re.search(r"2\. Two\s+Nobody came", os.read(ours, 4096).decode())
    os.close(ours), os.close(theirs)


def test_a_reader_that_leaves_ends_it_quietly(tmp_path):
    (tmp_path / "book.md").write_text("The tide came in over the sand.\n\n" * 3000)
    words = [*command(tmp_path, {"read": str(tmp_path / "book.md")}), "--minutes", "600"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT) as tell:
        tell.stdout.readline()
        tell.stdout.close()
        assert b"Traceback" not in tell.stderr.read()


def test_a_server_gets_the_planner_and_a_seed_gives_the_same_story(tmp_path):
    def answer(body):
        request, _, opening = body["messages"][-1]["content"].partition(
            "\n\nBegin your reply with these words: "
        )
        slot = "outline" if "next sentence" in request else ""
        job = TextJob(slot, "", request, opening=opening, seed=body["seed"])
        return says(*re.findall(r" ?\w+| ?\S|\s", usual(job)))

    with serving(answer) as server:
        words = command(tmp_path, {"premise": PREMISE}, {"backend": "openai", "url": server.url})
        once, again = (told(words, "--minutes", "2", "--seed", "5") for _ in range(2))
    assert "List its main characters" in server.requests[1]["messages"][-1]["content"]
    assert once == again
    assert once[-1]["story"] == 2
    assert "at the workshop" in once[0]["scene"]


def test_a_show_is_told_in_place_of_the_channel(tmp_path):
    (tmp_path / "book.md").write_text(BOOK)
    channel = {"shows": {"classic": {"read": "book.md"}}}
    words = command(tmp_path, channel, moderation={"judge": False})
    assert told(words, "--minutes", "1", "--show", "classic")[-1]["text"] == "Nobody came that day."
