"""That Operate tells the truth, and that its dialogs and its focus behave, in Chromium."""

import json
import re
import time
from dataclasses import asdict

import pytest
from playwright.async_api import expect

from daemon.api.commands import EndPlay, Play, Transport
from daemon.api.status import ShowStatus
from daemon.observe.trends import Trends
from rigs.waiting import until
from stages.outputs.protocol import OutputStatus
from stages.text.protocol import TextJob
from tests.browser import MARKUP
from tests.http.station import TOKEN, befall, serving
from tests.playout.media import textured_picture

pytestmark = pytest.mark.asyncio(loop_scope="module")


def sent(station):
    return [command for _, command, _ in station.commands]


async def test_a_book_scrolls_by_keyboard_downloads_and_closes_in_every_way(visit):
    async with serving() as station:
        for number in range(40):
            station.air(f"Passage {number}.", textured_picture(1).jpeg)
        page = (await visit(f"{station.url}/?operate")).page
        dialog, book = page.get_by_role("dialog"), page.frame_locator("#reader iframe")
        opener = page.locator("#stories button").first
        await opener.press("Enter")
        await expect(page.locator("#reader iframe")).to_be_focused()
        await page.keyboard.press("End")
        await expect(book.get_by_text("Passage 39.")).to_be_in_viewport()
        async with page.expect_download() as started:
            await dialog.get_by_role("link", name="Download").click()
        assert "Passage 39." in (await (await started.value).path()).read_text()

        await book.get_by_text("Passage 39.").click()
        await page.evaluate("addEventListener('popstate', () => (window.popped = true))")
        await page.keyboard.press("Escape")
        await expect(dialog).to_be_hidden()
        await expect(opener).to_be_focused()
        await until(lambda: page.evaluate("window.popped"), "the dialog to leave the history")
        await opener.press("Enter")
        await expect(book.locator("h1")).to_be_visible()
        await page.evaluate("history.back()")
        await expect(dialog).to_be_hidden()
        assert page.url.endswith("?operate")


async def test_trends_show_outages_dead_air_and_every_incident(visit):
    now = time.time() // 60 * 60 - 3000
    before = Trends(lambda: now)
    before.buffered("main", 3)
    now += 2700
    before.buffered("main", 40)
    before.counted("main", 4, 0)
    stopped_at, now = now + 5, now + 245
    async with serving() as station:
        station.trends = Trends(lambda: now)
        station.trends.restore(before.take_changes(), stopped_at, ["main"])
        station.trends.buffered("main", 20)
        for _ in range(14):
            befall(station, "text", "crash")
        viewer = await visit(f"{station.url}/?operate")
        page, plot = viewer.page, viewer.page.locator("#buffer-plot")
        await expect(plot.locator(".legend li")).to_have_text(
            ["main 20.0 s", "Not running 4 min", "Dead air 4.0 s"]
        )
        await expect(page.locator("#dead-air")).to_have_text("4.0 s")
        for shape, count in [(".mark", 14), (".band.outage", 1), (".band.dead", 1), (".line", 2)]:
            await expect(plot.locator(shape)).to_have_count(count)
        await plot.get_by_text("Show as a table").click()
        await expect(plot.locator("table")).to_contain_text(re.compile("Not running.*40.0 s"))
        await expect(plot.locator("table")).not_to_contain_text("3.0 s")
        await page.get_by_role("button", name="2 h").click()
        await expect(plot.locator("table")).to_contain_text("3.0 s")


async def test_a_dead_output_shows_in_the_header_and_an_incident_explains_itself(visit):
    async with serving() as station:
        job = json.dumps(asdict(TextJob("main", "Tell stories.", "Go on.")))
        befall(station, "text", "zero_logits", input=job)
        station.outputs = (OutputStatus("rtmp://host", "live"), OutputStatus("hls", "resting"))
        page = (await visit(f"{station.url}/?operate")).page
        await expect(page.locator("#incidents")).to_contain_text("temperature: 0.8 · top p: 0.95")
        await expect(page.locator("#incidents")).to_contain_text("before it wrote a word")
        await expect(page.locator("#state")).to_have_text("On air")
        station.outputs = (OutputStatus("rtmp://host", "retrying", "it refused the key"),)
        await expect(page.locator("#state")).to_have_text("Output down")
        await expect(page.locator("#notices")).to_contain_text("host is down.It refused the key")
        await expect(page).to_have_title(re.compile("^⚠"))


async def test_a_command_that_has_to_wait_is_pending_until_it_shows(visit):
    async with serving() as station:
        station.air("The fox came.")
        station.paused = station.drills_on = True
        station.changes = {"story": 1}
        page = (await visit(f"{station.url}/?operate")).page
        reply, pending = page.locator("#operate-reply"), page.locator("#pending li")
        await expect(page.locator("#coming p")).to_be_visible()
        station.may_answer.clear()
        await page.get_by_role("button", name="Drill the speech model: silence").click()
        await expect(pending).to_contain_text(["silence: waiting for its turn"])
        station.may_answer.set()
        await page.get_by_role("button", name="New story").click()
        await expect(pending).to_contain_text(["next job", "A new story begins"])
        await page.get_by_role("button", name="New story").click()
        await expect(reply).to_contain_text("on its way already")
        await page.get_by_role("button", name="Skip").click()
        await expect(pending).to_contain_text(["job, after you resume", "5 s, after", "you resume"])
        station.changes = {"story": 1, "idle": True, "buffer_s": 9}
        await expect(page.locator("#buffer")).to_have_text("9.0 s")
        await page.get_by_role("button", name="Skip").click()
        await expect(reply).to_contain_text("nothing to skip")
        assert sent(station)[1:] == [Transport(action="new_story"), Transport(action="skip")]

        await page.get_by_role("button", name="Resume").click()
        await expect(pending).to_contain_text(["next job.", "about 5 s."])
        await expect(pending).to_have_count(2)
        befall(station, "speech", "silence")
        await expect(pending).to_have_text(["A new story begins in about 5 s."])
        station.changes = {"story": 2}
        await expect(pending).to_have_count(0)


async def test_a_show_is_played_and_ended_and_the_console_locked_again(visit):
    async with serving(token=TOKEN) as station:
        station.changes = {"shows": (ShowStatus("bed", "Bedtime"), ShowStatus("oz", MARKUP))}
        station.air("The fox came.")
        viewer = await visit(f"{station.url}/?operate#token={TOKEN}", 390, 800)
        page = viewer.page
        await page.get_by_label("Show", exact=True).select_option(label=MARKUP)
        await page.get_by_label("How many stories").select_option("2")
        await page.get_by_role("button", name="Play now").click()
        station.changes |= {"show": "oz", "show_title": "Oz", "stories_to_play": 2}
        await expect(page.locator("#playing")).to_have_text("Playing Oz: 2 stories to go")
        assert await page.evaluate("document.documentElement.scrollWidth") == 390
        await page.get_by_role("button", name="Go back now").press("Enter")
        await until(lambda: sent(station) == [Play(show="oz", stories=2), EndPlay()], "commands")
        station.changes = {}
        await expect(page.locator("#play")).to_be_focused()

        await page.get_by_role("button", name="Lock").click()
        await expect(page.get_by_label("Token")).to_be_focused()
        assert "He knocked" not in await page.content()
        await page.reload()
        await expect(page.get_by_label("Token")).to_be_visible()


async def test_the_focus_stays_near_when_its_element_goes(visit):
    async with serving() as station:
        for number in range(11):
            befall(station, "text", f"fault {number}")
        station.air("The fox came.", story=1)
        viewer = await visit(f"{station.url}/?operate")
        page = viewer.page
        await page.get_by_role("button", name="Show older incidents").press("Enter")
        await expect(page.locator("#incidents-part > .card")).to_be_focused()
        await page.locator("#coming button").first.focus()
        station.buffer = lambda channel: []
        await expect(page.locator("#coming")).to_be_focused()

        await page.locator("#stories button").first.press("Enter")
        await expect(page.locator("#reader iframe")).to_be_focused()
        station.reports["main"].clear()
        await expect(page.locator("#stories li")).to_have_count(0)
        await page.keyboard.press("Escape")
        await expect(page.locator("#stories")).to_be_focused()
