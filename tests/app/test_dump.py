"""`dump` through the real station and its outputs, from each way in, over scripted workers."""

import asyncio
import io
import json

import av
import numpy as np
import pytest
from playwright.async_api import expect

from daemon.api.commands import Dump, Transport
from daemon.app.station import Reporting
from daemon.channel import dumping
from daemon.cli import main
from daemon.models import roster
from rigs.simulated_channel import write
from rigs.simulation import FakeBackend
from rigs.waiting import until
from stages.encoding.packets import Track
from stages.outputs.offload import sample_of
from stages.segment import SAMPLE_RATE, Speech
from tests.app.test_audience import MODERATOR, config_of, post, running
from tests.browser import open_browser
from tests.hls.test_hls import numbers
from tests.http.station import BEARER, TOKEN
from tests.mosquitto import Mosquitto, Subscriber
from tests.mqtt import fakes
from tests.playout.media import decode_video, flat_picture, tone

TINY = {"width": 160, "height": 90, "fps": 10, "bitrate_kbps": 200, "motion": False}


class Workers:
    """While `unfit`, pictures are red and speech is a tone. After that, green and silent."""

    unfit, segment_s = True, 2

    def __call__(self, load, listener):
        work = {
            "text": write,
            "image": lambda *_: flat_picture("red" if self.unfit else "green"),
            "speech": lambda *_: Speech(tone(self.segment_s, level=0.4 * self.unfit)),
        }
        backend = FakeBackend(load.spec.backend, work[load.kind], 0.01, local=False)
        return backend.launch(load, listener)

    async def close(self):
        pass


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    found = Workers()
    monkeypatch.setattr(roster, "LocalLauncher", lambda: found)
    return found


def is_red(pixels):
    red, green, _ = pixels.mean(axis=(0, 1))
    return red > green + 60


def traces(source):
    """Whether a film has a red frame, and whether it has a sound."""
    red = loud = False
    with av.open(source) as film:
        for frame in film.decode(video=0, audio=0):
            if isinstance(frame, av.VideoFrame):
                red |= is_red(frame.to_ndarray(format="rgb24"))
            elif frame.time > 0.02:  # The cut itself has a ramp of some milliseconds.
                loud |= np.abs(frame.to_ndarray()).max() > 0.05
    return red, loud


def state(station):
    return station.status().channels["main"]


async def get(station, path):
    async with station.http.get(f"/main/{path}", headers=BEARER) as reply:
        return await reply.read() if reply.ok else None


async def test_it_leaves_the_feed_at_once_and_every_output_that_keeps_it(tmp_path, workers):
    config = config_of(channel={"video": TINY, "outputs": ["hls://", "record://"]})
    async with running(tmp_path, config, on_air=True) as station:
        packets = []

        async def listen():
            with station.feed("main").subscribe(Track.H264, Track.PCM) as subscription:
                async for packet in subscription:
                    packets.append(packet)

        async def hls():
            listed = numbers((await get(station, "hls/index.m3u8") or b"").decode())
            return {each: await get(station, f"hls/{each}.ts") for each in listed}

        def films():
            return [*map(str, tmp_path.rglob("*.mp4"))]

        listening = asyncio.create_task(listen())
        await until(lambda: len(station.heard) > 2 and films(), "a recording")
        before, (recording,), heard = await until(hls, "HLS"), films(), [*station.heard]
        assert traces(io.BytesIO(b"".join(before.values()))) == (True, True)
        links = [f"media/{heard[0].seq}.jpg", f"media/{heard[0].seq}.ogg", "stories/1.html"]
        assert all([await get(station, each) for each in links])

        workers.unfit, at = False, station._channels["main"].playout.now
        await station.command("main", Dump(), "a test")
        links += [f"hls/{each}.ts" for each in before]
        assert not any([await get(station, each) for each in links])
        for path in ("recent", "stories", "buffer"):
            assert heard[0].title.encode() not in await get(station, path)
        await until(lambda: recording not in films(), "the recording to go")
        await until(lambda: films() and station.heard[-1].seq > heard[-1].seq + 2, "a new story")
        after = await until(hls, "HLS again")
        listening.cancel()

    at += SAMPLE_RATE // 10
    frames = zip(
        (sample_of(each) for each in packets if each.track is Track.H264),
        (frame.to_ndarray(format="rgb24") for _, frame in decode_video(packets)),
        strict=True,
    )
    assert {when < at for when, pixels in frames if is_red(pixels)} == {True}
    sounds = (each for each in packets if each.track is Track.PCM and any(each.data))
    assert {each.pts < at for each in sounds} == {True}
    for source in (io.BytesIO(b"".join(after.values())), *films()):
        assert traces(source) == (False, False)
    assert not any(heard[0].text in each.read_text() for each in tmp_path.rglob("*.vtt"))
    assert [each.seq for each in station.heard] == [*range(1, len(station.heard) + 1)]


async def test_the_command_line_mqtt_and_chat_dump_and_the_log_outlasts_a_restart(
    tmp_path, chat, capsys, monkeypatch, workers
):
    async def storycast(*words):
        there = ("--url", station.url, "--set", f"http.token={TOKEN}")
        return await asyncio.to_thread(main, [*words, *there]), "".join(capsys.readouterr())

    async def dumped(count):
        await until(lambda: state(station).dumps == count and state(station).story, "the dump")

    workers.segment_s = 30
    with Mosquitto(tmp_path) as broker, Subscriber(broker.port) as seen:
        config = config_of(chat, broker.url, {"video": TINY, "buffer_s": 45})
        async with (
            running(tmp_path, config, True) as station,
            fakes.serving(config, station) as mqtt,
        ):
            station.open(Reporting(dump=mqtt.publish_dump))
            await chat.joined()
            await until(lambda: state(station).story and station.buffer("main"), "a buffer")
            coming = station.buffer("main")[0].text
            assert coming in (await storycast("buffer"))[1]
            assert await post(station, "dump") == 401
            for path in ("buffer", "dumps"):
                assert (await station.http.get(f"/main/{path}")).status == 401
            assert "no story 99" in (await storycast("send", "dump", "99"))[1]
            assert (await storycast("send", "dump", "two"))[0] == 2

            monkeypatch.setattr(dumping, "_SAME_DUMP_IN_CHAT_S", 3600)
            monkeypatch.setattr(dumping, "_SAME_DUMP_S", 0)
            chat.say("ana", "!story-dump")
            chat.say("lee", "!story-dump", MODERATOR)
            await dumped(1)
            chat.say("max", "!story-dump", MODERATOR)  # He still sees the first story.
            chat.say("max", "!story-pause", MODERATOR)
            await until(lambda: state(station).paused, "the pause")
            await station.command("main", Transport(action="resume"), "a test")
            assert (await storycast("send", "dump"))[0] == 0
            await dumped(2)
            await until(lambda: seen.payloads("storycast/availability"), "MQTT")
            seen.publish("storycast/main/command", {"action": "dump"})
            await until(lambda: len(seen.json("storycast/main/dump")) == 3, "the news")
            stories = [each["story"] for each in seen.json("storycast/main/dump")]
    async with running(tmp_path, config_of()) as station:
        log = json.loads((await storycast("dumps", "--json"))[1])
        assert [each["by"] for each in log] == ["twitch:lee", "http:127.0.0.1", "mqtt"]
        assert [each["story"] for each in log] == stories
        assert f"unaired  {coming}" in (await storycast("dumps"))[1]


async def test_a_book_goes_on_with_its_next_chapter(tmp_path):
    book = tmp_path / "book.txt"
    names = enumerate(("walrus", "heron", "otter"), 1)
    chapters = (f"Chapter {n}\n\n" + f"The {name} walked on. " * 40 for n, name in names)
    book.write_text("\n\n".join(chapters))
    config = config_of(channel={"read": book, "video": TINY, "buffer_s": 60})
    async with running(tmp_path, config, on_air=True) as station:
        await until(lambda: "heron" in str(station.buffer("main")) and station.heard, "a buffer")
        await station.command("main", Dump(), "a test")
        count = len(station.heard)
        await until(lambda: station.heard[count:], "what follows")
        assert station.heard[count].title == "Chapter 2" and "heron" in station.heard[count].text
        assert "walrus" not in str(station.buffer("main"))


async def test_the_console_dumps_on_a_phone_and_a_viewers_page_forgets(tmp_path, workers):
    workers.segment_s = 30
    config = config_of(channel={"video": TINY, "buffer_s": 45})
    # A stock browser plays over HTTP here, and so holds more of the story than by WebRTC.
    async with running(tmp_path, config, True) as station, open_browser(stock=True) as browser:
        viewer = await browser.watch(station.url)
        operator = await browser.watch(f"{station.url}/?operate#token={TOKEN}", 390, 844)
        console, transcript = operator.page, viewer.page.locator("#transcript")
        said = (await until(lambda: station.heard, "the story"))[0].text
        await expect(transcript).to_contain_text(said, timeout=60_000)
        await expect(console.locator("#coming p").first).to_be_visible(timeout=60_000)

        def video(what):
            return viewer.page.evaluate(f"document.querySelector('video').{what}")

        async def shows(red):
            return await video("currentTime") and is_red(await viewer.picture()) == red

        await until(lambda: shows(red=True), "the picture")
        fetched = await video("src")
        other_player = await station.http.get("/main/live.mp4")
        workers.unfit = False
        await console.locator("#dump").click()
        await until(lambda: shows(red=False), "the picture to go")
        assert await video("src") != fetched
        assert not other_player.closed
        other_player.close()
        await expect(transcript).not_to_contain_text(said, timeout=60_000)
        await console.locator("#dumps summary").click(timeout=60_000)
        await expect(console.locator("#dumps")).to_contain_text(said)

        console.on("dialog", lambda dialog: dialog.accept())
        await console.get_by_role("button", name="Withdraw story").click(timeout=60_000)
        await expect(console.locator("#dumps li")).to_have_count(2, timeout=60_000)
        assert await console.evaluate("document.documentElement.scrollWidth") <= 390
        assert await operator.barriers() == []
        assert viewer.errors + operator.errors == []
