"""A poll through the real station, from each way in, over scripted workers."""

import asyncio
import base64
import io

import pytest
import zxingcpp
from PIL import Image
from playwright.async_api import expect

from daemon.api.commands import Dump, Transport
from daemon.app import addresses
from daemon.app.station import Reporting
from daemon.cli import main
from daemon.config.sections.http import HttpSettings
from rigs.waiting import until
from tests.app.test_audience import config_of, post, running
from tests.app.test_dump import TINY, state, workers  # noqa: F401
from tests.browser import open_browser
from tests.http.schemas import check_reply
from tests.http.station import BEARER, TOKEN
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt import fakes

READ_FRAME = """() => {
  const video = document.querySelector("video");
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 360 });
  canvas.getContext("2d").drawImage(video, 0, 0, 640, 360);
  return canvas.toDataURL().split(",")[1];
}"""


@pytest.fixture(autouse=True)
def segments_as_long_as_their_text(workers):  # noqa: F811
    workers.segment_s = 9


async def send(station, action):
    await station.command("main", Transport(action=action), "a test")


async def held_open(station):
    """Hurries on to a poll, and pauses, which stops its clock."""

    async def opened():
        poll, written_s = state(station).poll, station._channels["main"]._flow.written_s
        if not poll and written_s > 47 and state(station).buffer_s > 25:
            await send(station, "skip")
        return await asyncio.sleep(0.1, poll)

    await until(opened, "a poll", 180)
    await send(station, "pause")
    return state(station).poll


async def skipped_until(station, check):
    async def done():
        if not check() and state(station).buffer_s > 25:
            await send(station, "skip")
        return await asyncio.sleep(0.3, check())

    await send(station, "resume")
    await until(done, "the story to get there")


async def press_second(viewer, poll):
    ways = viewer.page.locator("#ways button")
    await expect(ways).to_contain_text([each.text for each in poll.options], timeout=60_000)
    await ways.nth(1).click()
    await expect(viewer.page.locator("#poll-reply")).to_have_text(
        "Your vote is in.", timeout=60_000
    )
    return ways


def counts(station):
    return [each.votes for each in state(station).poll.options]


async def test_viewers_vote_by_qr_code_page_chat_and_mqtt_and_the_winner_airs(tmp_path, chat):
    video = {"width": 640, "height": 360, "fps": 2, "motion": False}
    with Mosquitto(tmp_path) as broker, Subscriber(broker.port) as seen:
        config = config_of(
            chat, broker.url, {"video": video, "buffer_s": 45}, votes=True, vote_s=20
        )
        async with (
            running(tmp_path, config) as station,
            fakes.serving(config, station),
            open_browser() as browser,
        ):
            station.open(Reporting(station.url, station.heard.append))
            poll, story = await held_open(station), state(station).story
            television = await browser.watch(station.url)

            async def scanned():
                png = base64.b64decode(await television.page.evaluate(READ_FRAME))
                return zxingcpp.read_barcodes(Image.open(io.BytesIO(png)))

            (code,) = await until(scanned, "a QR code in the stream")
            await press_second(television, poll)
            await television.page.close()
            phone = await browser.watch(code.text, 390, 844, has_touch=True)
            ways = await press_second(phone, poll)
            await phone.page.reload()
            await expect(ways.nth(1)).to_have_attribute("aria-pressed", "true", timeout=60_000)
            await ways.first.click(force=True)
            assert counts(station) == [0, 2, 0] and (await phone.stats()).connections == 0
            assert await phone.page.evaluate("document.documentElement.scrollWidth") <= 390
            assert await phone.barriers() == []

            await chat.joined()
            for text in ("1 more thing", "7", "1", "2", "!vote 3"):
                chat.say("ana", text)
            chat.say("bo", "!VOTE 3 \U000e0000")
            for number in range(300):
                chat.say(f"fan{number}", "@ana !story-vote 2")
            await until(lambda: counts(station) == [1, 302, 1], "the chat's votes")

            topic = "storycast/main/poll"
            await until(lambda: seen.json(topic), "the poll on MQTT")
            for voter in ("hall", "hall", "porch"):
                vote = {"action": "vote", "option": 1, "voter": voter}
                seen.publish("storycast/main/command", vote)
            await until(lambda: seen.json(topic)[-1]["options"][0]["votes"] == 3, "its votes")
            await until(lambda: len(seen.json("storycast/main/reply")) == 3, "the replies")
            assert [each["ok"] for each in seen.json("storycast/main/reply")] == [True, False, True]

            words = ["send", "vote", "3", "--url", station.url, "--set", f"http.token={TOKEN}"]
            assert [await asyncio.to_thread(main, words) for _ in range(2)] == [0, 1]
            async with station.http.get("/api/status") as reply:
                check_reply("GET", "/api/status", 200, reply.headers, await reply.json())

            heard = len(station.heard)
            await skipped_until(station, lambda: state(station).poll.winner)
            winner = poll.options[1].text
            chosen = f"The audience chose: {winner}"
            await expect(phone.page.locator("#poll-reply")).to_have_text(chosen, timeout=60_000)
            await until(lambda: any(e and e["winner"] == 2 for e in seen.json(topic)), "the result")
            await skipped_until(station, lambda: state(station).story > story)
            assert television.errors + phone.errors == []
    told = " ".join(each.text for each in station.heard[heard:] if each.story == story)
    assert any(word in told.lower() for word in winner.lower().split()[1:] if len(word) > 2)


async def test_only_those_who_may_watch_vote_and_a_dump_ends_the_poll(tmp_path):
    config = config_of(channel={"video": TINY, "buffer_s": 45}, votes=True, vote_s=20)
    private = config.http.model_copy(update={"public_watch": False, "public_suggest": False})
    async with running(tmp_path, config.model_copy(update={"http": private}), True) as station:
        await held_open(station)
        assert any("QR code" in each for each in station.status().warnings)
        assert await post(station, "vote", option=1) == 401
        options = (0, "1", 1.5, True, 4, 1, 1)
        replies = [await post(station, "vote", BEARER, option=each) for each in options]
        assert replies == [400] * 5 + [200, 409]
        playout = station._channels["main"].playout
        assert playout._programme.ballot
        await station.command("main", Dump(), "a test")
        assert state(station).poll is playout._programme.ballot is None


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({}, "http://127.0.0.1:9"),
        ({"listen": "0.0.0.0:0"}, "http://192.0.2.7:9"),
        ({"public_url": "https://example.org/tales/"}, "https://example.org/tales"),
    ],
)
def test_the_qr_code_has_the_address_that_phones_can_reach(monkeypatch, settings, url):
    monkeypatch.setattr(addresses, "_network_address", lambda: "192.0.2.7")
    assert addresses.page_url(HttpSettings(token=TOKEN, **settings), "http://127.0.0.1:9") == url
