import asyncio
import time
from urllib.parse import urlsplit

import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from playwright.async_api import expect

from daemon.api.commands import Refused, Suggest
from daemon.api.status import ModelStatus
from rigs.waiting import until
from tests.browser import MARKUP, READ_PICTURE, open_browser
from tests.firefox import open_firefox
from tests.http.station import TOKEN, playing, serving
from tests.playout.media import textured_picture

DOWNLOAD = "downloading a/b: 180 of 720 MB"
VIDEO = "document.querySelector('video')"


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


async def test_firefox_plays_picture_and_sound(tmp_path):
    """Debian's build has no H.264 for WebRTC, so it plays over HTTP."""
    # With no sound card, Firefox runs no AudioContext. It can still record.
    loudest = f"""(async () => {{
      const stream = {VIDEO}.captureStream?.() ?? {VIDEO}.mozCaptureStream();
      const recorder = new MediaRecorder(new MediaStream(stream.getAudioTracks()));
      recorder.start();
      setTimeout(() => recorder.stop(), 1000);
      const {{data}} = await new Promise((resolve) => (recorder.ondataavailable = resolve));
      const decoder = new OfflineAudioContext(1, 1, 8000);
      const sound = await decoder.decodeAudioData(await data.arrayBuffer()).catch(() => null);
      return Math.max(0, ...(sound?.getChannelData(0) ?? []));
    }})()"""

    async def picture():
        return np.array(await firefox.evaluate(f"({READ_PICTURE})([16, 9])"))

    async def changed():
        return np.abs(await picture() - first).mean() > 10

    async with serving(play=True) as station, open_firefox(tmp_path) as firefox:
        station.air("The fox came.")
        await firefox.goto(station.url)
        await until(lambda: firefox.evaluate(f"{VIDEO}.currentTime > 0.5"), "playback")
        first = await picture()
        await until(changed, "the picture to change")
        await firefox.evaluate("document.getElementById('sound').click()")
        assert not await firefox.evaluate(f"{VIDEO}.muted")
        await until(lambda: firefox.evaluate(f"await {loudest} > 0.1"), "sound")
        shown = await firefox.evaluate("document.body.innerText")
        assert "The fox came." in shown and "onnecting" not in shown
        assert station.viewers.count("main") == 1
        assert not firefox.errors


async def test_the_page_tells_the_story_and_its_troubles_as_text():
    async with serving(["main", "night"], play=True) as station, open_browser() as browser:
        station.state = "starting"
        station.models["text"] = ModelStatus("loading", "x", None, 0, detail=DOWNLOAD)
        station.models["speech"] = ModelStatus("loading", "x", None, 0, detail="checking")
        viewer = await browser.watch(f"{station.url}/?operate", 360, 740)
        page = viewer.page
        await expect(page.locator("#loading")).to_contain_text(f"25%{DOWNLOAD}")
        bars = await page.get_by_role("progressbar").evaluate_all(
            "(all) => all.map(b => b.position)"
        )
        assert bars == [0.25, 1, -1]
        assert await viewer.barriers() == []

        station.state = "degraded"
        station.models["text"] = station.models["speech"] = ModelStatus("healthy", "x", 7, 0)
        station.models["image"] = ModelStatus("fallback", "sketch", 7, 1, MARKUP, f"run `{MARKUP}`")
        station.warnings = (f"disk full {MARKUP}" + "x" * 200,)
        for seed in (1, 1, 2):
            station.air(MARKUP, textured_picture(seed).jpeg, title=MARKUP)
        await expect(page.locator("#models .image code")).to_have_text(MARKUP)
        await expect(page.locator("#notices")).to_contain_text(f"disk full {MARKUP}")
        await expect(page.locator("#loading")).to_be_hidden()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        await page.get_by_role("link", name="Watch").click()
        await expect(page.locator("h1")).to_have_text(MARKUP)
        await expect(page.locator("#transcript p")).to_have_text([MARKUP] * 3)
        await expect(page.locator("#pictures img")).to_have_count(2)
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        assert await viewer.barriers() == []

        picture = page.locator("#pictures button").first
        await picture.press("Enter")
        await expect(page.get_by_role("dialog").locator("figcaption")).to_have_text(MARKUP)
        assert await page.locator("b, img[src=x]").count() == 0
        await page.keyboard.press("Escape")
        await expect(picture).to_be_focused()

        await page.get_by_label("What happens next?").fill(MARKUP)
        await page.keyboard.press("Enter")
        await expect(page.locator("#suggest-reply")).to_contain_text("Thank you")
        assert station.commands.pop()[:2] == ("main", Suggest(text=MARKUP))
        station.refusal = Refused(MARKUP, 429)
        await page.get_by_label("What happens next?").fill("again")
        await page.keyboard.press("Enter")
        await expect(page.locator("#suggest-reply")).to_contain_text(MARKUP)
        await expect(page.get_by_label("What happens next?")).to_have_value("again")

        station.air("Hush.", channel="night")
        await page.get_by_role("link", name="night").press("Enter")
        await expect(page.locator("#transcript p")).to_have_text(["Hush."])
        counts = station.viewers.count
        await until(lambda: (counts("main"), counts("night")) == (0, 1), "the switch")
        await page.go_back()
        await expect(page.locator("#transcript p")).to_have_text([MARKUP] * 3)
        assert not viewer.errors


async def test_a_private_stream_is_unlocked_with_the_token():
    async with (
        serving(play=True, token=TOKEN, public_watch=False) as station,
        open_browser() as browser,
    ):
        viewer = await browser.watch(station.url, 900, 700)
        page = viewer.page
        await expect(page.get_by_label("Token")).to_be_focused()
        assert await viewer.barriers() == []
        await page.get_by_label("Token").fill("wrong")
        await page.keyboard.press("Enter")
        await expect(page.locator("#unlock-reply")).to_have_text("That is not the token.")
        await page.get_by_label("Token").fill(TOKEN)
        await page.keyboard.press("Enter")
        await viewer.wait_playing()
        await expect(page.get_by_label("Token")).to_be_hidden()

        kiosk = await browser.watch(f"{station.url}/?kiosk#token={TOKEN}", 640, 360)
        await asyncio.gather(page.close(), kiosk.wait_playing())
        assert TOKEN not in kiosk.page.url
        box = await kiosk.page.locator("video").bounding_box()
        assert (box["width"], box["height"]) == (640, 360)
        await expect(kiosk.page.locator("header")).to_be_hidden()
        assert not viewer.errors + kiosk.errors


async def test_a_tab_rests_while_hidden_then_catches_up_and_follows_an_upgrade():
    hide = """(hidden) => {
      Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""

    async def rested():
        await page.clock.fast_forward(30_000)
        return await page.evaluate("peers.at(-1).connectionState == 'closed'")

    async with serving(play=True) as station, open_browser() as browser:
        station.air("Long ago.")
        viewer = await browser.watch("about:blank", 360, 740)
        page = viewer.page
        await page.clock.install(time=time.time())
        await page.goto(station.url)
        await expect(page.locator("#transcript p")).to_have_text(["Long ago."])
        await viewer.wait_playing()
        await page.evaluate(hide, True)
        await until(rested, "the player to stop")
        await until(lambda: not station.viewers.count("main"), "the place to be freed")

        asked = []
        page.on("request", lambda request: asked.append(urlsplit(request.url).path))
        for seq in range(60):
            station.air(f"Passage {seq}.")
        station.changes = {"title": "The Next Tale"}

        async def retitled():
            await page.clock.fast_forward(30_000)
            return (await page.title()).startswith("The Next Tale")

        await until(retitled, "the tab's title to follow")
        assert "/api/status" in asked and "/main/recent" not in asked
        assert not station.viewers.count("main")

        await page.evaluate(hide, False)
        await viewer.wait_playing()
        passages = [f"Passage {seq}." for seq in range(10, 60)]
        await expect(page.locator("#transcript p")).to_have_text(passages)
        await page.set_viewport_size({"width": 740, "height": 600})
        await page.set_viewport_size({"width": 200, "height": 1400})
        await expect(page.locator("#transcript p").last).to_be_in_viewport()

        upgraded = {"headers": {"ETag": '"newer"'}}
        await page.route("**/main.js", lambda route: route.fulfill(**upgraded), times=1)
        async with page.expect_event("load", timeout=60_000):
            await page.route("**/api/status", lambda route: route.abort(), times=1)
        assert not viewer.errors


async def test_another_sites_page_can_show_the_player_but_not_operate():
    async def host(request):
        frame = f'<iframe src="{station.url}/?operate" width="900" height="700"></iframe>'
        return web.Response(text=frame, content_type="text/html")

    site = web.Application()
    site.router.add_get("/", host)
    async with serving(allow_origins=["*"]) as station, Server(site) as other:
        station.air("The fox came.")
        async with open_browser() as browser:
            page = (await browser.watch(f"http://localhost:{other.port}/")).page
            frame = page.frame_locator("iframe")
            await expect(frame.locator("#transcript")).to_have_text(
                "The Fox at the DoorThe fox came."
            )
            await expect(frame.locator("#commands")).to_be_hidden()
            await expect(frame.locator("#views")).to_be_hidden()
            skip = {"method": "POST", "mode": "no-cors", "body": '{"action": "skip"}'}
            async with page.expect_request("**/command"):
                send = "([url, options]) => fetch(url, options).then(() => {}, () => {})"
                await page.evaluate(send, [f"{station.url}/main/command", skip])
        assert not station.commands


async def test_a_page_that_lost_a_script_while_loading_loads_itself_again():
    async with open_browser() as browser, serving(play=True) as station:
        viewer = await browser.watch("about:blank")
        dropped = []

        async def drop(route):
            dropped.append(route.request.url)
            await route.abort()

        await viewer.page.route("**/static/player.js", drop, times=1)
        await viewer.page.goto(station.url)
        await expect(viewer.page.locator("#state")).to_have_text("On air")
        await viewer.wait_playing()
        assert len(dropped) == 1
