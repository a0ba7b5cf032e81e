"""A family channel is made in Chromium alone, on a real daemon with a real voice and painter."""

import asyncio
import json
import random

import pytest
import yaml
from playwright.async_api import expect

from rigs.running import Daemon
from rigs.waiting import until
from tests.books.files import epub
from tests.browser import MARKUP, open_browser
from tests.editing.files import CARD, picture
from tests.text import scripted

CONFIG = """
mqtt: {broker: "off"}
models:
  text: [{backend: openai, url: "WRITER", model: small-135M}]
  image: [{backend: sketch}]
  speech: [{backend: piper, model: en_US-ljspeech-medium, tuning: "off"}]
channels:
  main: {read: ./heron.txt, on_demand: true, buffer_s: 5, video: {width: 320, height: 180}}
"""
SLOW = {"timeout": 240_000}
WORDS = ["ferry", "river", "lantern", "rope", "willow", "bridge", "heron", "basket", "pebble"]
expect.set_options(timeout=30_000)


@pytest.fixture
def writer():
    def answer(body):
        draw = random.Random(json.dumps(body))
        lines = ("the {} passed the {} near a {}.".format(*draw.sample(WORDS, 3)) for _ in range(3))
        return scripted.says(" ".join(line.capitalize() for line in lines))

    with scripted.serving(answer) as server:
        yield server


def press(scope, name):
    """By selector, since a search by role is slow in a long form. axe checks the roles."""
    named = f'button[aria-label="{name}"], button:not([aria-label]):text-is("{name}")'
    return scope.locator(named).filter(visible=True).click()


async def edit(page, title):
    """Until the form opens, it still holds the fields of the last channel."""
    await press(page, f"Edit {title}")
    await expect(form := page.locator("#editor")).to_be_visible()
    return form


def box(scope, label):
    return scope.get_by_label(label, exact=True)


def part(scope, name):
    return scope.locator(f'[aria-label="{name}"], fieldset:has(> legend:text-is("{name}"))')


async def upload(scope, button, name, content):
    async with scope.page.expect_file_chooser() as asked:
        await press(scope, button)
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    await (await asked.value).set_files(file)


async def operate(browser, url, width=1000, height=700):
    """With no video, whose decoding would take most of the test's CPU."""
    viewer = await browser.watch("about:blank", width, height, reduced_motion="reduce")
    await viewer.page.route("**/whep", lambda route: None)
    await viewer.page.goto(url)
    return viewer


async def fill_story_and_cast(form):
    await box(form, "Title").fill("Family Tales")
    await upload(form, "Choose a picture…", "logo.png", b"no picture")
    await expect(part(form, "Logo")).to_contain_text("logo.png is not a PNG, JPEG or WebP picture.")
    await upload(form, "Choose a picture…", "logo.png", picture("gold"))
    await expect(part(form, "Logo").locator("img")).to_be_visible()
    await box(form, "Rest while nobody is watching").check()
    await box(form, "Premise").fill("Bao and Niamh look after a little ferry on a wide river.")
    await form.get_by_label("Children").check()

    await upload(form, "Add from a character card…", "vex.json", CARD.encode())
    await expect(box(part(form, "Character 1"), "Name")).to_have_value("Vex")
    await press(form, "Add a character")
    await form.page.keyboard.insert_text("Bao")
    bao = part(form, "Character 2")
    await box(bao, "Who they are").fill("an octopus " * 20)
    await box(bao, "Voice").select_option("Man 2")
    await upload(bao, "Choose a picture…", "bao.png", picture())
    await expect(part(bao, "Picture").locator("img")).to_be_visible()
    await press(bao, "Make hero")
    await press(form, "Add a pronunciation")
    await form.page.keyboard.insert_text("Niamh")
    await form.page.keyboard.press("Tab")
    await form.page.keyboard.insert_text("Neev")


async def fill_shows_and_schedule(form, book):
    for title in ("Daytime", "Evening"):
        await press(form, "Add a show")
        await form.page.keyboard.insert_text(title)
    evening = part(form, "Show 2")
    await evening.get_by_text("Mood, voice and pictures").click()
    await box(evening, "Gentle stories").select_option("Yes, ending in sleep")
    await box(evening, "Pace").select_option("Slow")
    await press(form, "Add a book hour")
    await press(form, "Save")
    await expect(part(form, "Show 3")).to_contain_text("Choose the book to read.")
    await upload(part(form, "Show 3"), "Choose a book…", "otter.epub", book.read_bytes())
    await expect(part(form, "Show 3")).to_contain_text("otter.epub")

    for number, at in enumerate(("08:00", "19:00", "16:00", "21:00"), 1):
        await press(form, "Add a time")
        await box(part(form, f"Time {number}"), "From").fill(at)
    await box(part(form, "Time 4"), "Show").select_option("Off the air")
    await box(part(form, "Time 3"), "Mon").uncheck()
    await box(form, "Time zone").select_option("Europe/Berlin")


async def mend_and_preview(form, viewer):
    await press(form, "Save")
    who = box(part(form, "Character 1"), "Who they are")
    await expect(who).to_be_focused()
    await expect(who).to_have_accessible_description(
        "This is too long; use at most 160 characters."
    )
    await who.fill("an octopus who steers the ferry")
    assert await viewer.barriers() == []

    await press(part(form, "Show 2"), "Preview show 2")
    sample = form.page.locator("#sample")
    await expect(sample.locator("img")).to_be_visible(**SLOW)
    assert len(await sample.locator(".told").inner_text()) > 40
    await until(lambda: sample.locator("audio").evaluate("a => a.duration > 2"), "the voice")
    await form.page.keyboard.press("Escape")
    await expect(sample).to_be_hidden()
    async with form.page.expect_response("**/preview", **SLOW) as heard:
        await press(part(form, "Character 1"), "Hear")
    assert (await (await heard.value).json())["sound"]


async def edit_beside_someone_else(page, daemon):
    form = await edit(page, "Family Tales")
    await box(part(form, "Channel"), "Title").fill(MARKUP)
    theirs = {"family-tales": {"style": "charcoal"}}
    body = {"revision": daemon.json("/api/edits")["revision"], "channels": theirs}
    assert (await page.request.patch(f"{daemon.url}/api/edits", data=json.dumps(body))).ok
    await press(form, "Save")
    await expect(form.locator("[role=alert]")).to_contain_text("changed the look of the pictures")
    assert await form.evaluate("form => form.querySelector('.parts').scrollWidth") <= 375
    await press(form, "Save")
    await expect(form).to_be_hidden()
    settings = daemon.json("/api/edits")["channels"]["family-tales"]["settings"]
    assert (settings["title"], settings["style"]) == (MARKUP, "charcoal")
    await expect(page.locator("#editor-part")).to_contain_text(MARKUP)


async def take_things_out(page, daemon):
    form = await edit(page, "Family Tales")
    for thing in ("the logo", "character 2", "pronunciation 1", "show 3", "time 1"):
        await press(form, f"Remove {thing}")
    await expect(form).to_contain_text("Not in the schedule yet: Daytime.")
    await press(form, "Save")
    await expect(form).to_be_hidden()
    left = daemon.json("/api/edits")["channels"]["family-tales"]["settings"]
    assert (left["logo"], len(left["cast"]), left["pronounce"]) == (None, 1, {})
    assert [*left["shows"]] == ["daytime", "evening"]
    assert [entry["show"] for entry in left["schedule"]] == ["evening", "off"]


async def test_a_family_channel_is_made_previewed_changed_and_removed(tmp_path, writer):
    (config := tmp_path / "story.yaml").write_text(CONFIG.replace("WRITER", writer.url))
    (tmp_path / "heron.txt").write_text("The heron stood in the reeds, and waited for a fish.")
    book = epub(tmp_path / "otter.epub", ["<h1>The Otter</h1><p>The otter swam home.</p>"])
    with Daemon(tmp_path, config=config) as daemon:
        await daemon.wait(lambda status: True, "the page")
        async with open_browser() as browser:
            viewer = await operate(browser, f"{daemon.url}/?operate")
            page = viewer.page
            page.on("dialog", lambda asked: asyncio.ensure_future(asked.accept()))
            channels = page.locator("#editor-part")
            await press(channels, "New channel")
            form = page.locator("#editor")
            await fill_story_and_cast(form)
            await fill_shows_and_schedule(form, book)
            await mend_and_preview(form, viewer)
            assert [*daemon.status()["channels"]] == ["main"]
            await press(form, "Save")
            await expect(channels).to_contain_text("Family Tales")
            assert [*daemon.status()["channels"]] == ["main", "family-tales"]

            async with page.expect_download() as download:
                await press(channels, "Export YAML")
            exported = yaml.safe_load((await (await download.value).path()).read_text())
            family = exported["channels"]["family-tales"]
            assert (exported["timezone"], family["rating"]) == ("Europe/Berlin", "children")
            assert [(one["name"], one["voice"]) for one in family["cast"]] == [
                ("Bao", "male-2"),
                ("Vex", None),
            ]
            assert family["pronounce"] == {"Niamh": "Neev"} and family["on_demand"]
            assert family["shows"]["evening"] == {"title": "Evening", "gentle": True, "speed": 0.9}
            assert family["shows"]["book-hour"]["read"].startswith(str(daemon.state_dir))
            assert [(e["at"], len(e["days"]), e["show"]) for e in family["schedule"]] == [
                ("08:00", 0, "daytime"),
                ("19:00", 0, "evening"),
                ("16:00", 6, "book-hour"),
                ("21:00", 0, "off"),
            ]

            await page.set_viewport_size({"width": 375, "height": 700})
            await edit_beside_someone_else(page, daemon)
            await press(channels, "Undo")
            await expect(channels).not_to_contain_text(MARKUP)
            await take_things_out(page, daemon)
            await press(channels, "Remove Family Tales")
            await expect(channels).not_to_contain_text("Family Tales")
            assert [*daemon.status()["channels"]] == ["main"]

            form = await edit(page, "main")
            await box(form, "Pace").select_option("Brisk")
            await press(form, "Save")
            await expect(channels).to_contain_text("Edited here, over the config file: pace.")
            await edit(page, "main")
            await press(form, "Use the file’s pace")
            await press(form, "Save")
            await expect(channels).not_to_contain_text("Edited here")
            assert viewer.errors == []
