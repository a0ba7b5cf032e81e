"""ffmpeg on the streams that apps are given, and the key that opens a private one."""

import asyncio
import json
import logging
import re
import subprocess

import pytest
from playwright.async_api import expect
from pydantic import ValidationError
from yarl import URL

from daemon.app import addresses
from daemon.cli import main
from daemon.config.sections.http import HttpSettings
from daemon.http.guards import Guards
from rigs.waiting import until
from stages.encoding.packets import Track
from stages.outputs import broadcast
from tests.apps.rig import save_logo, with_store
from tests.browser import open_browser
from tests.http.schemas import operations
from tests.http.station import BEARER, TOKEN, serving
from tests.recording.rig import Rig, decode, flashes, on_air

PRIVATE = {"token": TOKEN, "public_watch": False}


async def key_of(station):
    async with station.http.get("/api/links", headers=BEARER) as reply:
        return URL((await reply.json())["playlist"]).query["key"]


async def test_a_late_viewer_shares_the_encode_and_plays_in_sync(tmp_path, monkeypatch):
    """The clock stands still while ffmpeg starts, so it joins between two keyframes."""
    monkeypatch.setattr(broadcast, "_WAIT_S", 120)
    rig = Rig("hls://", tmp_path, 0)

    async def play(segments=()):
        await rig.play(0.1, segments, wait=False)
        await until(lambda: not any(each._packets for each in feed._subscriptions), "the muxer")

    async with serving(**PRIVATE) as station:
        feed = station.feeds["main"] = rig.feed
        async with station.http.get("/playlist.m3u", headers=BEARER) as reply:
            url = (await reply.text()).split()[-1]
        async with station.http.head(url) as reply:
            assert reply.content_type == "video/mp2t" and not feed.wanted
        async with station.http.get(url) as first:
            await until(lambda: feed.wanted, "the encoder")
            for segments in (flashes(60), *[()] * 22):
                await play(segments)
            options = ("-analyzeduration", "500000", "-t", "3")
            late = asyncio.create_task(asyncio.to_thread(decode, url, *options))
            await until(lambda: station.viewers.count("main") == 2, "the second viewer")
            assert len(feed._subscriptions) == 1 and feed.wanted == {Track.H264, Track.PCM}
            while not late.done():
                await play()
                await asyncio.sleep(0.03)
            late.result().assert_in_sync(3)
            assert await first.content.readexactly(1) == b"G"
        async with asyncio.timeout(60):
            while feed.wanted:  # Only a write finds that a viewer has gone.
                await play()


async def test_the_links_are_for_other_machines_if_they_may_connect(monkeypatch):
    monkeypatch.setattr(addresses, "_network_address", lambda: "192.0.2.7")
    async with serving(token=TOKEN) as station:
        station.configure(http={"listen": "0.0.0.0:1", "token": TOKEN})
        links = await (await station.http.get("/api/links")).json()
    assert links["guide"] == station.url.replace("127.0.0.1", "192.0.2.7") + "/guide.xml"


async def test_a_radio_is_told_the_channel_and_the_story():
    async with serving(play=True) as station:
        station.configure(channels={"main": {"title": "Käpt'n Blau"}})
        station.air("The fox came.", title="The Fox's\nDoor")
        command = ["ffmpeg", "-v", "verbose", "-i", station.url + "/main/audio.mp3"]
        command += ["-t", "3", "-f", "null", "-"]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True, timeout=60)
    log = done.stderr.decode()
    assert re.search(r"icy-name +: Käpt'n Blau\n", log) and "/main/cover.jpg" in log
    assert re.search(r"StreamTitle *: Käpt’n Blau - The Fox’s Door\n", log)
    assert done.returncode == 0 and "missing" not in log and "Error" not in log


async def test_every_address_in_a_private_document_opens_with_no_header(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    channels = {"main": {"logo": save_logo(tmp_path / "logo.png")}}
    async with serving(**PRIVATE) as station, on_air("hls://", tmp_path) as rig:
        await rig.play(6.5)
        station.running_outputs = lambda channel: [rig.output]
        key = await key_of(station)
        with with_store(station, tmp_path, channels=channels) as teller:
            teller.tell(1)
            found = set()
            for path in ("/playlist.m3u", "/guide.xml", "/main/feed.xml", "/api/links"):
                async with station.http.get(path, params={"key": key}) as reply:
                    text = (await reply.text()).replace("&amp;", "&")
                assert TOKEN not in text and ("itunes:block" in text) == ("feed" in path)
                found |= {*re.findall(rf'{station.url}/\w[^"<\s]*', text)}
            assert len(found) == 9
            for url in map(URL, found):
                assert (await station.http.head(url)).status == 200, url
                assert (await station.http.head(url.with_query(None))).status == 401, url
        hls = f"{station.url}/main/hls/index.m3u8?key={key}"
        assert (await asyncio.to_thread(decode, hls, "-live_start_index", "0", "-t", "1")).frames
    ours = [each.getMessage() for each in caplog.records if each.name != "asyncio"]
    assert key not in "".join(ours)


async def test_the_key_grants_watching_and_nothing_else():
    values = {"channel": "main", "id": "1", "number": 0}
    async with serving(**PRIVATE) as station:
        key = await key_of(station)
        for (method, path), operation in operations().items():
            if operation["tags"] == ["operate"]:
                url = re.sub(r"{(\w+)}", lambda name: str(values.get(name[1], "x")), path)
                for shown in ({"params": {"key": key}}, {"params": {"key": TOKEN}}):
                    assert (await station.http.request(method, url, **shown)).status == 401, url
        vote = {"action": "vote", "option": 1}
        assert (await station.http.post(f"/main/command?key={key}", json=vote)).status == 401
        as_token = {"Authorization": f"Bearer {key}"}
        assert (await station.http.get("/api/incidents", headers=as_token)).status == 401
        assert (await station.http.get("/playlist.m3u", params={"key": TOKEN})).status == 401
        may = await (await station.http.get("/api/access", params={"key": key})).json()
        assert may["watch"] and not (may["operate"] or may["suggest"])
        status = await (await station.http.get("/api/status", params={"key": key})).json()
        assert status["models"]["text"]["pid"] is None


async def test_an_app_with_an_old_key_is_slowed_and_the_operator_is_not():
    async with serving(**PRIVATE, watch_key="new-key-1") as station:
        assert await key_of(station) == "new-key-1"
        tries = [(await station.http.get("/guide.xml?key=old")).status for _ in range(60)]
        assert (tries[0], 429 in tries) == (401, True)
        assert (await station.http.get("/api/incidents", headers=BEARER)).status == 200


def test_the_key_lasts_as_long_as_the_token_and_a_public_stream_has_none():
    def keyed(**http):
        return Guards(HttpSettings(**http)).with_key("/a")

    assert keyed(**PRIVATE) == keyed(**PRIVATE) != keyed(token="other", public_watch=False)
    assert keyed(token=TOKEN, watch_key="new-key-1") == "/a"


@pytest.mark.parametrize(("key", "why"), [(TOKEN, "must differ"), ("a&b=c d/e", "goes into URLs")])
def test_a_bad_key_is_refused_and_not_quoted(key, why):
    with pytest.raises(ValidationError, match=why) as refusal:
        HttpSettings(**PRIVATE, watch_key=key)
    assert key not in str(refusal.value)


async def test_the_command_prints_addresses_that_open(capsys):
    async with serving(**PRIVATE) as station:
        words = ["links", "--url", station.url, "--set", f"http.token={TOKEN}"]
        assert await asyncio.to_thread(main, [*words, "--json"]) == 0
        links = json.loads(capsys.readouterr().out)
        assert (await station.http.get(links["playlist"])).status == 200
        assert await asyncio.to_thread(main, words) == 0
        assert f"Podcast  {links['channels']['main']['podcast']}" in capsys.readouterr().out
        assert await asyncio.to_thread(main, [*words, "--channel", "nope"]) == 1


async def test_the_console_shows_addresses_that_open():
    async with serving(["main", "night"], **PRIVATE) as station, open_browser() as browser:
        page = (await browser.watch(f"{station.url}/?channel=night&operate")).page
        await page.get_by_label("Token").fill(TOKEN)
        await page.keyboard.press("Enter")
        key = await key_of(station)
        podcast = page.get_by_label("Podcast")
        await expect(podcast).to_have_value(
            f"{station.url}/night/feed.xml?key={key}", timeout=60_000
        )
        playlist = await page.get_by_label("Playlist").input_value()
        assert (await station.http.get(playlist)).status == 200
