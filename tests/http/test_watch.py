"""What the public sees and presses, in Chromium."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from PIL import Image
from playwright.async_api import expect

from daemon.api.commands import Refused, Suggest
from daemon.api.status import ModelStatus, NextSlot, PollOption, PollStatus
from rigs.waiting import until
from stages.outputs.protocol import OutputStatus
from tests.browser import MARKUP
from tests.http.station import TOKEN, serving
from tests.playout.media import textured_picture

pytestmark = pytest.mark.asyncio(loop_scope="module")

MACHINERY = re.compile(
    r"degraded|daemon|backend|model|fallback|sketch|piper|disk|rtmp|http\.|webrtc|audience\.|"
    r"storycast fetch|⚠",
    re.IGNORECASE,
)
JPEG = textured_picture(1).jpeg


async def test_no_trouble_names_the_machinery_though_no_token_is_set(visit):
    async def shows(state):
        await viewer.poll()
        await expect(page.locator("#state")).to_have_text(state)
        assert not MACHINERY.findall(await page.inner_text("body") + await page.title())

    async with serving(webrtc={"max_viewers": 1}) as station:
        only_seat = await station.http.get("/main/live.mp4")
        station.state = "starting"
        station.models["text"] = ModelStatus("loading", "x", None, 0, detail="piper: 1 of 4 MB")
        viewer = await visit(station.url, plays=True)
        page = viewer.page
        await shows("Starting")
        await expect(page.get_by_role("progressbar")).to_have_js_property("position", 0.25)

        station.state, station.warnings = "degraded", ("the disk is full; set `http.listen`",)
        station.models["text"] = ModelStatus("down", "x", None, 0, detail="run `storycast fetch`")
        station.models["image"] = ModelStatus("fallback", "sketch", 7, 1, detail="no model")
        station.outputs = (OutputStatus("rtmp://host", "retrying"),)
        station.air("The fox came.")
        await shows("On air")
        station.changes = {"idle": True}
        await shows("Back soon")

        await expect(page.locator("#connection")).to_contain_text("Every seat is taken")
        ways = (PollOption(1, "Left", 0), PollOption(2, "Right", 0))
        station.changes = {"poll": PollStatus("1", "Which way?", ways, 9, None)}
        station.refusal = Refused("this channel holds no polls; they need audience.votes", 409)
        await page.get_by_role("button", name="Left").click()
        await expect(page.locator("#poll-reply")).to_contain_text("Not counted")
        station.refusal = Refused("this needs http.token", 401)
        await page.get_by_label("What happens next?").fill("a storm")
        await page.get_by_role("button", name="Suggest").click()
        await expect(page.locator("#suggest-reply")).to_contain_text("Not taken")
        await shows("On air")

        await page.get_by_role("link", name="Operate").click()
        await expect(page.locator("#notices")).to_contain_text("the disk is full")
        await page.get_by_role("link", name="Watch").click()
        await shows("On air")
        only_seat.close()
    await shows("Offline")


async def test_the_page_is_the_channels_own_also_for_a_watch_key(visit, tmp_path):
    Image.new("RGB", (60, 30), "red").save(logo := tmp_path / "logo.png")
    private = {"token": TOKEN, "public_watch": False, "watch_key": "only-to-watch-0451"}
    async with serving(["main", "night"], **private) as station:
        station.configure(channels={"main": {"title": MARKUP, "logo": logo}, "night": {}})
        station.air("The fox came.")
        page = (await visit(station.url)).page
        await expect(page.locator("h1")).to_have_text("Private")
        assert not MACHINERY.findall(await page.inner_text("body"))

        await page.goto(f"{station.url}/?key={private['watch_key']}")
        await expect(page).to_have_title(f"The Fox at the Door · {MARKUP}")
        await expect(page.locator("#brand")).to_have_text(MARKUP)
        await expect(page.locator("#channels a")).to_have_text([MARKUP, "night"])
        await until(lambda: page.evaluate("logo.naturalWidth == 2 * logo.naturalHeight"), "a logo")
        assert await page.evaluate("icon.href == logo.src")
        await page.get_by_role("link", name="night").click()
        await expect(page.locator("#icon")).to_have_attribute("href", re.compile("icon.svg"))
        await page.reload()
        await expect(page.locator("#show")).to_have_text("night")
        await page.get_by_role("link", name="Operate").click()
        await expect(page.get_by_label("Token")).to_be_visible()


async def test_it_says_what_is_on_and_what_comes_next(visit):
    noon = datetime(2031, 3, 5, 12, tzinfo=UTC)

    def slot(hours, show, title=""):
        return {"next_slot": NextSlot((noon + timedelta(hours=hours)).isoformat(), show, title)}

    async with serving() as station:
        station.air("The fox came.")
        viewer = await visit(station.url)
        await viewer.page.clock.set_system_time(noon)
        bedtime, off = {"show": "bed", "show_title": MARKUP}, {"show": "off", "quiet": True}
        fox = "The Fox at the Door"
        for station.changes, *texts in [
            (bedtime | slot(8, "off"), "On air", MARKUP, fox, "Goes off the air at 21:00"),
            (off | slot(19, None), "Off air", "main", "Off the air", "Back tomorrow at 08:00"),
            (off | slot(72, "oz", "Oz"), "Off air", "main", "Off the air", "Back on Saturday at 13:00 with Oz"),  # noqa: E501
            ({"quiet": True} | slot(1, "oz", "Oz"), "Interval", "main", "A short interval", "Next: Oz, at 14:00"),  # noqa: E501
            ({"resting": True, "title": ""}, "On demand", "main", "The story waits for a viewer", ""),  # noqa: E501
        ]:  # fmt: skip
            await viewer.poll()
            await expect(viewer.page.locator("#state, #show, h1, #next")).to_have_text(texts)


async def test_a_picture_downloads_and_back_only_closes_it(visit):
    async with serving(["main", "night"]) as station:
        station.air("Hush.", JPEG, channel="night")
        page = (await visit(station.url)).page
        await page.get_by_role("link", name="night").click()
        dialog, picture = page.get_by_role("dialog"), page.locator("#pictures button")
        await picture.click()
        async with page.expect_download() as started:
            await dialog.get_by_role("link", name="Download").click()
        download = await started.value
        assert download.suggested_filename == "night-0.jpg"
        assert (await download.path()).read_bytes() == JPEG

        await page.go_back()
        await expect(dialog).to_be_hidden()
        assert page.url.endswith("channel=night")
        await picture.click()
        await page.evaluate("addEventListener('popstate', () => (window.popped = true))")
        await page.mouse.click(3, 3)
        await until(lambda: page.evaluate("window.popped"), "the dialog to leave the history")
        await page.go_back()
        await expect(page.locator("#show")).to_have_text("main")


async def test_a_passage_that_a_restart_plays_again_is_listed_once(visit):
    async with serving() as station:
        for seed, text in enumerate(["One.", "Two."]):
            station.air(text, textured_picture(seed).jpeg)
        page = (await visit(station.url)).page
        await expect(page.locator("#pictures li")).to_have_count(2)
        reports = station.reports["main"]
        reports[-1] = replace(reports[-1], aired_at="2031-03-05T12:00:00.000+00:00")
        station.air("Three.")
        await expect(page.locator("#transcript p")).to_have_text(["One.", "Two.", "Three."])
        await expect(page.locator("#pictures li")).to_have_count(2)


async def test_a_suggestion_is_checked_in_plain_words_and_sent_once(visit):
    async with serving() as station:
        page = (await visit(station.url)).page
        box, reply = page.get_by_label("What happens next?"), page.locator("#suggest-reply")
        button = page.get_by_role("button", name="Suggest")
        await box.fill("   ")
        await button.click()
        await expect(reply).to_have_text("Write a few words first.")
        await box.clear()
        await page.keyboard.insert_text("a" * 740)
        await button.click()
        await expect(reply).to_have_text("That is 240 characters too long. The limit is 500.")
        await expect(box).to_have_value("a" * 740)

        station.may_answer.clear()
        await box.fill(longest := "🦊" * 499 + "a")
        await button.dblclick()
        station.may_answer.set()
        await expect(reply).to_contain_text("Thank you")
        await button.click()
        await expect(reply).to_contain_text("Thank you")
        await page.clock.fast_forward(9000)
        await expect(reply).to_be_empty()
        assert [command for _, command, _ in station.commands] == [Suggest(text=longest)]


@pytest.mark.parametrize("query", ["channel=nope", "channel=constructor&operate"])
async def test_an_unknown_channel_says_so_and_leads_to_the_others(visit, query):
    async with serving() as station:
        page = (await visit(f"{station.url}/?{query}")).page
        await expect(page.locator("#state")).to_have_text("No such channel")
        await expect(page.locator("#connection")).to_contain_text("There is no channel called")
        await expect(page.get_by_role("button")).to_have_count(0)
        await expect(page.locator("#incidents")).to_be_hidden()
        await page.get_by_role("link", name="main").click()
        await expect(page.locator("#state")).to_have_text("On air")
        await expect(page.get_by_role("button", name="Suggest")).to_be_visible()
        await expect(page.locator("#connection")).to_contain_text("This browser cannot play")


async def test_on_any_screen_the_words_can_be_read_and_no_button_covers_the_picture(visit):
    async with serving() as station:
        station.configure(channels={"main": {"title": "The Harbour Tales of Old " * 3}})
        station.air("The fox came to the door, and knocked three times. " * 4, JPEG)
        viewer = await visit(station.url)
        page = viewer.page
        await expect(page.locator("#pictures li")).to_have_count(1)
        for width, height in [(1440, 900), (844, 340), (568, 300), (390, 660)]:
            await page.set_viewport_size({"width": width, "height": height})
            await expect(page.locator("video")).to_be_in_viewport(ratio=0.99)
            await expect(page.locator("#sound")).to_be_in_viewport(ratio=0.99)
            assert await page.evaluate("document.documentElement.scrollWidth") == width
            video = await page.locator("video").bounding_box()
            for button in ("#sound", "#fullscreen"):
                box = await page.locator(button).bounding_box()
                assert box["y"] > video["y"] + video["height"] or box["x"] > video["width"]
        await expect(page.locator("#caption")).to_be_in_viewport(ratio=0.99)
        await expect(page.locator("#caption")).to_contain_text("knocked three times")
        await expect(page.locator("#caption")).to_have_css("font-size", "17.6px")
        await page.set_viewport_size({"width": 844, "height": 340})
        assert (await page.locator("video").bounding_box())["height"] == 340
        assert await viewer.barriers() == []


async def test_controls_hide_over_a_full_picture_and_the_bare_view_has_a_way_back(visit):
    async def hide_and_return(*controls):
        await page.clock.fast_forward(4000)
        for each in controls:
            await expect(page.locator(each)).to_have_css("opacity", "0")
        await page.mouse.move(200, 200, steps=2)
        for each in controls:
            await expect(page.locator(each)).to_have_css("opacity", "1")

    async with serving(["main", "night"]) as station:
        page = (await visit(f"{station.url}/?channel=night", 640, 600)).page
        await page.get_by_role("button", name="Full screen").click()
        await expect(page.locator("#stage:fullscreen")).to_be_visible()
        await hide_and_return("#sound", "#fullscreen")
        await page.get_by_role("button", name="Full screen").click()

        await page.get_by_role("link", name="Bare view").click()
        await expect(page.locator("header")).to_be_hidden()
        await page.get_by_role("button", name="Mute").click()
        await expect(page.locator("video")).to_have_js_property("muted", True)
        await hide_and_return("#sound", "#leave-kiosk")
        await page.get_by_role("link", name="Leave bare view").click()
        await expect(page.locator("#show")).to_have_text("night")
        await page.get_by_role("link", name="Bare view").click()
        await expect(page.get_by_role("button", name="Mute")).to_be_attached()
        await page.keyboard.press("Escape")
        await expect(page.locator("header")).to_be_visible()
