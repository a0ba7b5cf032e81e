import asyncio
from urllib.parse import urlsplit

from playwright.async_api import expect

from daemon.commands import Rebuild, Refused, Suggest
from daemon.status import Incident, ModelStatus
from stages.outputs.protocol import OutputStatus
from tests.browser import open_browser, until
from tests.http.station import TOKEN, playing, serving
from tests.playout.media import textured_picture

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
VIDEO = "document.querySelector('video')"

expect.set_options(timeout=60_000)


async def test_the_player_plays_and_comes_back_after_a_restart_and_a_freeze():
    async with open_browser() as browser:
        async with serving(play=True) as station:
            viewer = await browser.watch(station.url)
            stats = await viewer.wait_playing()
            assert (stats.codec, stats.width, stats.connections) == ("video/H264", 320, 1)
            assert await viewer.page.evaluate(f"{VIDEO}.muted")
            assert await viewer.page.evaluate("peers[0].getConfiguration().iceServers") == []
            await viewer.wait_picture_change(by=10)
            await viewer.wait_sound()
            await expect(viewer.page.locator("#connection")).to_be_empty()
        await expect(viewer.page.locator("#state")).to_have_text("Offline")

        async with serving(listen=urlsplit(station.url).netloc) as station:
            async with playing(station.feeds["main"]):
                await viewer.wait_stats(lambda s: s.connections > 1 and s.frames > 5, "a return")
                before = (await viewer.wait_sound()).connections
            await viewer.wait_stats(lambda s: s.connections > before, "the freeze to be noticed")
            async with playing(station.feeds["main"]):
                await viewer.wait_playing()
                assert station.viewers.count("main") == 1
                await viewer.page.goto("about:blank")
                await until(lambda: not station.viewers.count("main"), "the place to be freed")
        assert not viewer.errors


async def test_a_stock_browser_plays_with_no_network_but_loopback():
    async with serving(play=True) as station, open_browser(stock=True) as browser:
        viewer = await browser.watch(station.url)
        await until(lambda: viewer.page.evaluate(f"{VIDEO}.currentTime > 0.5"), "playback")
        await viewer.wait_picture_change(by=10)
        await viewer.page.get_by_role("button", name="Sound on").click()
        listen = f"""() => {{
          const context = new AudioContext();
          window.ear = new AnalyserNode(context);
          context.createMediaStreamSource({VIDEO}.captureStream()).connect(ear);
        }}"""
        await viewer.page.evaluate(listen)
        loud = "w = new Float32Array(2048); ear.getFloatTimeDomainData(w); Math.max(...w) > 0.1"
        await until(lambda: viewer.page.evaluate(loud), "sound")
        await expect(viewer.page.locator("#connection")).to_be_empty()
        assert station.viewers.count("main") == 1
        assert not viewer.errors


async def test_the_page_tells_the_story_and_its_troubles_as_text():
    async with serving(["main", "night"], play=True) as station, open_browser() as browser:
        station.state = "starting"
        station.models["text"] = ModelStatus("loading", "x", None, 0, detail="downloading: 12 MB")
        viewer = await browser.watch(station.url, 360, 740)
        page = viewer.page
        await expect(page.locator("#loading")).to_contain_text("downloading: 12 MB")

        station.state = "degraded"
        station.models["image"] = ModelStatus("fallback", "sketch", 7, 1, MARKUP, f"run `{MARKUP}`")
        station.warnings = (f"disk full {MARKUP}" + "x" * 200,)
        station.outputs = (OutputStatus(MARKUP, "retrying", MARKUP),)
        station.incident_log = [Incident("1", "", "text", "x", MARKUP, MARKUP, MARKUP, "clone")]
        for seed in (1, 1, 2):
            station.air(MARKUP, textured_picture(seed).jpeg, title=MARKUP)
        await expect(page.locator("h1")).to_have_text(MARKUP)
        await expect(page.locator("#transcript p")).to_have_text([MARKUP] * 3)
        await expect(page.locator("#pictures img")).to_have_count(2)
        await expect(page.locator("#notices")).to_contain_text(f"fallback, sketch.run {MARKUP}")
        await expect(page.locator("#notices code")).to_have_text(MARKUP)
        await expect(page.locator("#notices")).to_contain_text("disk full")
        await expect(page.locator("#loading")).to_be_hidden()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360

        await page.get_by_label("What happens next?").fill(MARKUP)
        await page.keyboard.press("Enter")
        await expect(page.locator("#suggest-reply")).to_contain_text("Thank you")
        assert station.commands.pop()[:2] == ("main", Suggest(text=MARKUP))
        station.refusal = Refused(MARKUP, 429)
        await page.get_by_label("What happens next?").fill("again")
        await page.keyboard.press("Enter")
        await expect(page.locator("#suggest-reply")).to_contain_text(MARKUP)
        await expect(page.get_by_label("What happens next?")).to_have_value("again")

        await page.get_by_role("button", name="Operate").press("Enter")
        await expect(page.locator("#incidents")).to_contain_text(MARKUP)
        await expect(page.locator("#models code")).to_have_text(MARKUP)
        await expect(page.locator("#outputs")).to_contain_text(MARKUP)
        assert await page.locator("b, img[src=x]").count() == 0
        await page.keyboard.press("Escape")

        station.air("Hush.", channel="night")
        await page.get_by_role("link", name="night").press("Enter")
        await expect(page.locator("#transcript p")).to_have_text(["Hush."])
        counts = station.viewers.count
        await until(lambda: (counts("main"), counts("night")) == (0, 1), "the switch")
        assert not viewer.errors


async def test_a_private_stream_is_unlocked_and_operated_with_the_token():
    async with (
        serving(play=True, token=TOKEN, public_watch=False) as station,
        open_browser() as browser,
    ):
        viewer = await browser.watch(station.url)
        page = viewer.page
        await expect(page.get_by_role("button", name="Skip")).to_be_disabled()
        await page.get_by_label("Token").fill("wrong")
        await page.keyboard.press("Enter")
        await expect(page.locator("#operate-reply")).to_have_text("That is not the token.")
        await page.get_by_label("Token").fill(TOKEN)
        await page.keyboard.press("Enter")
        await viewer.wait_playing()
        await expect(page.locator("#buffer")).to_have_text("44.1 s")
        for name in ("Pause", "Resume", "Skip", "New story", "Rebuild the image model"):
            await page.get_by_role("button", name=name).click()
        await until(lambda: len(station.commands) == 5, "the commands")
        sent = [command for _, command, _ in station.commands]
        assert {c.action for c in sent} == {"pause", "resume", "skip", "new_story", "rebuild"}
        assert Rebuild(model="image") in sent

        kiosk = await browser.watch(f"{station.url}/?kiosk#token={TOKEN}", 640, 360)
        await asyncio.gather(page.close(), kiosk.wait_playing())
        assert TOKEN not in kiosk.page.url
        box = await kiosk.page.locator("video").bounding_box()
        assert (box["width"], box["height"]) == (640, 360)
        await expect(kiosk.page.locator("header")).to_be_hidden()
        assert not viewer.errors + kiosk.errors
