import base64
import io
import re
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from daemon.cli import main
from daemon.config.sections.history import HistorySettings
from daemon.store import archive, tables
from daemon.store.journal import Journal
from daemon.store.store import Store
from stages.backend import Context
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch
from tests.browser import open_browser
from tests.playout.media import picture_of, segment_of

MARKUP = '</title></p><script>document.title="x"</script><img src=x> &amp; "森"'
STORIES = {
    1: ("The Fox at the Door", ["A fox came to the lighthouse at dusk.", "Mira read the letter."]),
    2: (MARKUP, [MARKUP, "Snow fell on the village."]),
    3: ("Still Going", ["A boat drifted past the castle."]),
}


def fill(store, stories, size=128):
    sketch = Sketch(ImageSpec(backend="sketch", width=size, height=size // 16 * 9), Context())
    journal, seq = Journal(store, "main", HistorySettings()), 0
    for story, (title, texts) in stories.items():
        for text in texts:
            seq += 1
            closes = text == texts[-1] and len(texts) > 1
            segment = segment_of(seq, b"", text=text, story=story, title=title, closes_story=closes)
            pixels = sketch.paint(ImageJob(text, seed=seq))
            journal.painted(seq, picture_of(Image.fromarray(np.uint8(pixels * 255))))
            journal.aired(segment, "2030-01-02T03:04:05Z")
    store.post(lambda db: None).result(60)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Open for writing, as under a running daemon."""
    monkeypatch.chdir(tmp_path)
    with closing(Store(tmp_path)) as store:
        yield store


@pytest.fixture
def export(tmp_path, capsys):
    def run(*words):
        status = main(["export", "--set", f"state_dir={tmp_path}", *words])
        return status, "".join(capsys.readouterr())

    return run


def test_list_and_a_chosen_story(store, export, tmp_path):
    fill(store, STORIES)
    first, _, third = export("--list")[1].splitlines()
    assert first.split()[:4] == ["1", "2030-01-02", "finished", "The"] and "unfinished" in third
    assert export("--story", "1") == (0, "main-1-the-fox-at-the-door.html\n")
    page = (tmp_path / "main-1-the-fox-at-the-door.html").read_text()
    assert page.index("A fox came") < page.index("Mira read") and "Snow" not in page
    pictures = re.findall(r'base64,([^"]+)', page)
    assert [Image.open(io.BytesIO(base64.b64decode(each))).width for each in pictures] == [128] * 2
    status, said = export("--story", "1")
    assert status == 1 and "exists already" in said


async def test_the_last_finished_story_stays_text_and_needs_no_other_file(store, export, tmp_path):
    fill(store, STORIES)
    assert export("-o", "book.html")[0] == 0
    async with open_browser(stock=True) as browser:
        page, requests = await browser.chromium.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        await page.goto((tmp_path / "book.html").as_uri())
        assert await page.title() == await page.text_content("h1") == MARKUP
        assert await page.locator("main p").all_text_contents() == STORIES[2][1]
        assert await page.evaluate("[...document.images].map(i => i.naturalWidth)") == [128] * 2
        assert await page.locator("script").count() == 0 and len(requests) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "--story 3"),
        (("--story", "9" * 30), "--list"),
        (("--channel", "other"), "channels: main"),
        (("--story", "3", "-o", "no/such.html"), "cannot write no/such.html"),
        (("--story", "3", "-o", "."), "cannot write"),
        (("--story", "3", "-o", "storycast.db"), "the store itself"),
    ],
)
def test_a_mistake_gets_a_message(store, export, words, message):
    fill(store, {3: STORIES[3]})
    status, said = export(*words)
    assert status and message in said


def test_stories_told_under_an_interim_name_are_pointed_to(store, export, tmp_path):
    interim = Journal(store, "main", HistorySettings()).interim()
    interim.aired(segment_of(1, b"", text="Meanwhile.", story=1, title="Aside"), "2030-01-02")
    store.post(lambda db: None).result(60)
    status, said = export("--list")
    (name,) = re.findall(r"--channel ([^`]+)", said)
    assert status == 1 and "nothing has aired" in said
    fill(store, STORIES)
    assert name in export("--list")[1] and name in export()[1]
    assert export("--channel", name, "--story", "1", "-o", "book.html") == (0, "book.html\n")
    page = (tmp_path / "book.html").read_text()
    assert "Meanwhile." in page and "Told on main ·" in page


def test_an_unreadable_record_costs_only_itself(store, export, tmp_path):
    fill(store, {1: STORIES[1]})
    store.post(lambda db: db.execute("UPDATE segments SET passage = '{' WHERE seq = 2")).result(60)
    assert export("--story", "1", "-o", "book.html")[0] == 0
    assert "A fox came" in (tmp_path / "book.html").read_text()


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_missing_or_damaged_store_gets_a_message_and_is_left_alone(export, tmp_path, content):
    path = tmp_path / "storycast.db"
    if content is not None:
        path.write_bytes(content)
    status, said = export("--list")
    assert status == 1 and f"{path} cannot be read" in said
    assert (path.read_bytes() if path.exists() else None) == content


def test_the_archive_is_paged_and_a_long_book_is_thinned(store):
    fill(store, {**STORIES, 4: ("Long", [f"Snow fell on hill {n}." for n in range(8)])})

    def ask(read, *given):
        return store.post(lambda db: read(db, "main", *given)).result(60)

    assert [each.number for each in ask(archive.stories, None, 3)] == [2, 3, 4]
    assert [(each.number, each.finished) for each in ask(archive.stories, 4, 1)] == [(3, False)]
    whole = ask(archive.story_book, 4)
    size = sum(ask(tables.picture_sizes, 6, 13).values())
    thinned = ask(archive.story_book, 4, size // 2 + 1)
    assert (whole.count("<img"), thinned.count("<img"), thinned.count("Snow fell")) == (8, 4, 8)
    assert ask(archive.story_book, 9) is None
