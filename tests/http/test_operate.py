"""The Operate view, in Chromium."""

import io
import re
import wave
from dataclasses import replace

from playwright.async_api import expect

from daemon.api.commands import Drill, Dump, Rebuild, Refused, Suggest, Transport
from daemon.api.status import ModelStatus
from daemon.observe.trends import Trends
from rigs.waiting import until
from stages.faults import Rejected
from stages.outputs.protocol import OutputStatus
from tests.browser import MARKUP, open_browser
from tests.http.station import TOKEN, befall, serving
from tests.playout.media import textured_picture

COUNT_ADDRESSES = """
window.held = new Set();
const {createObjectURL: create, revokeObjectURL: revoke} = URL;
URL.createObjectURL = (blob) => { const url = create(blob); held.add(url); return url; };
URL.revokeObjectURL = (url) => { held.delete(url); revoke(url); };
"""


def two_seconds():
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
        wav.writeframes(bytes(32_000))
    return Rejected("audio/wav", file.getvalue())


async def test_every_command_has_a_button_that_a_keyboard_reaches():
    async with serving(["main", "night"], token=TOKEN) as station, open_browser() as browser:
        station.models["text"] = ModelStatus("healthy", "openai", 7, 0)
        viewer = await browser.watch(f"{station.url}/?channel=night")
        page = viewer.page
        await page.get_by_role("link", name="Operate").press("Enter")
        await expect(page.get_by_label("Token")).to_be_focused()
        await expect(page.get_by_role("button", name="Skip")).to_have_count(0)
        await page.keyboard.type(TOKEN + "\n")
        await expect(page.locator("#buffer")).to_have_text("44.1 s")
        await expect(page.locator("#drills-note")).to_contain_text("set drills: true")
        await expect(page.get_by_role("button", name="Drill")).to_have_count(0)

        station.drills_on = True
        worker = ["hang", "crash", "leak"]
        await expect(page.locator(".text .chip")).to_have_text(worker)
        await expect(page.locator(".image .chip")).to_have_text(["black frames", "noise", *worker])

        await expect(page.get_by_role("link", name="Operate")).to_be_focused()
        for key in ("Tab", "Tab", "Tab", "Enter"):
            await page.keyboard.press(key)
        await expect(page.get_by_role("button", name="Resume")).to_be_focused()
        await expect(page.get_by_role("button", name="Resume")).to_be_enabled()
        for key in ("Enter", "Tab", "Enter", "Tab", "Enter", "Tab", "Enter", "Tab", "a", "Enter"):
            await page.keyboard.press(key)
        await page.get_by_role("button", name="Rebuild the image model").press("Enter")
        drill = page.get_by_role("button", name="Drill the speech model: silence")
        await drill.press("Enter")
        await until(lambda: len(station.commands) == 8, "the commands")
        assert {channel for channel, _, _ in station.commands} == {"night"}
        assert {command for _, command, _ in station.commands} == {
            *(Transport(action=each) for each in ("pause", "resume", "skip", "new_story")),
            Dump(),
            Suggest(text="a"),
            Rebuild(model="image"),
            Drill(model="speech", fault="silence"),
        }

        station.models["speech"] = ModelStatus("rebuilding", "piper", 8, 1)
        await expect(page.locator("#models .speech .badge")).to_have_text("rebuilding")
        await expect(drill).to_be_focused()
        station.refusal = Refused(MARKUP, 409)
        await drill.click()
        await expect(page.locator("#operate-reply")).to_have_text(f"Refused: {MARKUP}")
        assert not viewer.errors


async def test_it_shows_models_plots_incidents_and_books_as_text():
    async with serving() as station, open_browser() as browser:
        now = 0.0
        station.trends = Trends(lambda: now)
        for now, buffer_s in [(0, 3), (3000, 40), (3100, 12), (3200, 44)]:  # noqa: B007
            station.trends.buffered("main", buffer_s)
            station.trends.worked("image", buffer_s / 10)
        station.drills_on, station.economy = True, "no_motion"
        station.outputs = (OutputStatus(MARKUP, "retrying", MARKUP),)
        station.models["image"] = ModelStatus(
            "fallback", "sketch", 7, 1, MARKUP, f"run `{MARKUP}`", "onnx int8", "40% done", 3, 2
        )
        jpeg = textured_picture(1).jpeg
        for story in range(8):
            station.air(MARKUP, jpeg, title=f"{MARKUP} {story}", story=story)
        befall(station, "text", "crash")
        befall(station, "image", "pruned", rejected=Rejected("image/jpeg", b""))
        del station.refused_outputs["1"]
        befall(station, "speech", "noise", two_seconds(), input='{"cut": "sho')
        befall(station, "image", "flat", Rejected("image/jpeg", jpeg))
        markup = Rejected("text/plain", MARKUP.encode())
        befall(station, "text", MARKUP, markup, detail=MARKUP, input=f'{{"request": "{MARKUP}"}}')

        viewer = await browser.watch(f"{station.url}/?operate", 360, 740)
        page = viewer.page
        for words in ("sketch · onnx int8", "2 of 3 ready", "Tuning: 40% done", MARKUP):
            await expect(page.locator("#models .image")).to_contain_text(words)
        await expect(page.locator("#economy")).to_have_text("No motion")
        await expect(page.locator("#outputs")).to_have_text(f"{MARKUP}{MARKUP}retrying")

        plot = page.locator("#buffer-plot")
        await expect(plot.get_by_role("img")).to_have_accessible_name(re.compile("12.0 s to 44.0"))
        await expect(plot.locator("svg")).to_contain_text(re.compile("0 s.*50 s.*now.*min"))
        await plot.get_by_text("Show as a table").click()
        await expect(plot.locator("td")).to_have_text(["44.0 s", "12.0 s", "40.0 s"])
        await expect(page.locator("#stage-plot .legend")).to_have_text("Image 4.4 s")
        await page.get_by_role("button", name="2 h").click()
        await expect(plot.get_by_role("img")).to_have_accessible_name(re.compile("3.0 s to 44.0"))

        text, picture, sound, pruned, crash = await page.locator("#incidents > li").all()
        await expect(text.locator(".exhibit")).to_have_text([f"request{MARKUP}", MARKUP])
        for each in (picture, sound, pruned, crash):
            await each.locator("summary").press("Enter")
        await expect(picture.locator("img")).not_to_have_js_property("naturalWidth", 0)
        await expect(sound.locator("audio")).to_have_js_property("duration", 2)
        await expect(sound).to_contain_text('{"cut": "sho')
        await expect(pruned).to_contain_text("No output is kept")
        await expect(crash).to_contain_text("no job was refused")
        await expect(page.locator("#incident-news")).to_be_empty()

        opened = station.incident_log[-1]
        station.incident_log[-1] = replace(opened, interrupted=True)
        await expect(text).to_contain_text("ended by a restart")

        ended = {"remedies": ("clone", "reload"), "repair_s": 4.2}
        station.incident_log[-1] = replace(opened, **ended)
        await expect(text).to_contain_text("fresh clone → reload weightsrepaired in 4.2 s")
        await expect(text.locator("details")).to_have_attribute("open", "")
        await expect(page.locator("#incident-news")).to_contain_text("repaired in 4.2 s")
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        assert await viewer.barriers() == []

        await page.get_by_role("button", name="Older stories").click()
        await expect(page.locator("#stories strong")).to_have_text([f"{MARKUP} 1", f"{MARKUP} 0"])
        await page.locator("#stories button").first.click()
        book = page.frame_locator("#reader iframe")
        await expect(book.locator("h1")).to_have_text(f"{MARKUP} 1")
        await expect(book.locator("main p")).to_have_text(MARKUP)
        await expect(book.locator("img")).not_to_have_js_property("naturalWidth", 0)
        await expect(book.locator("h1")).to_have_css("font-weight", "400")
        assert await book.locator("b").count() + await page.locator("b, img[src=x]").count() == 0
        assert not viewer.errors


async def test_the_page_does_not_grow_with_time():
    async def an_hour_passes(view):
        await page.get_by_role("link", name=view).click()
        for _ in range(50):
            seq = len(station.reports["main"])
            station.air(f"Passage {seq}.", jpegs[seq % 2], title=f"Tale {seq // 5}", story=seq // 5)
            befall(station, "speech", f"fault {seq}", sound)
        await viewer.poll()
        if view == "Watch":
            await expect(page.locator("#pictures img").first).to_have_attribute(
                "alt", f"Illustration: Passage {seq}."
            )
        else:
            newest = page.locator("#incidents li").first
            await expect(newest).to_contain_text(f"fault {seq}")
            await newest.locator("details").evaluate("(details) => (details.open = true)")
            await expect(newest.locator("audio")).to_be_visible()
            await expect(page.locator("#stories li").first).to_contain_text(f"Tale {seq // 5}")

    jpegs, sound = [textured_picture(seed).jpeg for seed in (1, 2)], two_seconds()
    async with serving() as station, open_browser() as browser:
        viewer = await browser.watch(station.url, 360, 740)
        page = viewer.page
        await page.evaluate(COUNT_ADDRESSES)
        for view in ["Watch"] * 3 + ["Operate"] * 3:
            await an_hour_passes(view)
        for part, most in [("transcript p", 100), ("pictures li", 6), ("incidents li", 10)]:
            await expect(page.locator(f"#{part}")).to_have_count(most)
        await expect(page.locator("#stories li")).to_have_count(6)
        await until(lambda: page.evaluate("held.size == 1"), "all blobs but the sound to be freed")
        await page.get_by_role("button", name="Show older incidents").click()
        await expect(page.locator("#incidents li")).to_have_count(50)
        assert not viewer.errors
