import asyncio
import re

import pytest

from rigs.waiting import until
from stages.encoding.packets import Track
from stages.outputs.hls import HlsOutput
from stages.outputs.hls import output as _output
from stages.outputs.hls.window import Window
from stages.segment import SAMPLE_RATE
from tests.browser import open_browser
from tests.http.station import BEARER, TOKEN, serving
from tests.recording.rig import decode, flashes, on_air

INDEX = "/main/hls/index.m3u8"


def tag(playlist, name):
    return int(re.search(rf"#EXT-X-{name}:(\d+)", playlist)[1])


def numbers(playlist):
    return [int(each) for each in re.findall(r"(\d+)\.ts", playlist)]


def durations(playlist):
    return [float(each) for each in re.findall(r"#EXTINF:(.+),", playlist)]


@pytest.mark.parametrize("ticks", [0, 2**24 * 90, 2**31 * 90, 2**32, 2**33])
async def test_ffmpeg_plays_it_in_sync_across_each_wrap(ticks, tmp_path):
    start = max(0, ticks // 90_000 - 3) * SAMPLE_RATE
    async with serving() as station, on_air("hls://", tmp_path / "main", start) as rig:
        station.running_outputs = lambda channel: [rig.output]
        await rig.play(10.5, flashes(11))
        url = station.url + INDEX
        played = await asyncio.to_thread(decode, url, "-live_start_index", "0", "-t", "6.5")
        assert rig.output.status.state == "live"
    played.assert_in_sync(6)
    assert played.flashes[5] - played.flashes[0] == pytest.approx(5, abs=0.04)
    assert not list(tmp_path.iterdir())


async def test_the_window_rolls_and_numbers_go_on_after_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(_output, "time", lambda: 1_800_000_000)
    async with on_air("hls://", tmp_path) as rig:
        await rig.play(1.1)
        for _ in range(24):  # As many segments as there can be.
            rig.feed.request_keyframe()
            await rig.play(1)
        before = rig.output.playlist()
        listed = numbers(before)
        assert listed == list(range(tag(before, "MEDIA-SEQUENCE"), listed[-1] + 1))
        assert len(listed) == 10 and listed[0] > 99_999
        assert sum(durations(before)) >= 3 * tag(before, "TARGETDURATION")
        assert rig.output.segment(listed[0] - 10) and not rig.output.segment(listed[0] - 12)
    monkeypatch.setattr(_output, "time", lambda: 1_800_000_025)
    async with on_air("hls://", tmp_path) as rig:
        await rig.play(2.5)
        after = rig.output.playlist()
    assert numbers(after)[0] > listed[-1] and "#EXT-X-DISCONTINUITY\n" in after
    assert tag(after, "DISCONTINUITY-SEQUENCE") >= tag(before, "DISCONTINUITY-SEQUENCE")


async def test_a_loss_is_a_discontinuity_and_what_follows_decodes(tmp_path):
    async with on_air("hls://", tmp_path) as rig:
        await rig.play(3.5, flashes(12))
        await rig.play(1.5, lose=list(Track))
        await rig.play(4.5)
        _, before, after = rig.output.playlist().split("#EXT-X-DISCONTINUITY\n")
        (tmp_path / "a.ts").write_bytes(b"".join(map(rig.output.segment, numbers(after))))
    assert sum(durations(before)) == pytest.approx(3.5, abs=0.05)
    decode(tmp_path / "a.ts").assert_in_sync(4)


async def test_no_segment_passes_the_target_duration_though_video_stalls(tmp_path):
    async with on_air("hls://", tmp_path) as rig:
        await rig.play(1)
        await rig.play(7, lose=[Track.H264])
        playlist = rig.output.playlist()
    assert max(map(round, durations(playlist))) == tag(playlist, "TARGETDURATION")


def test_a_segment_keeps_its_discontinuity_number_as_the_window_rolls():
    window, seen = Window(99_990), {}
    for index in range(40):
        window.add(b"x", 2, after_gap=index % 7 == 0)
        run = tag(window.playlist(), "DISCONTINUITY-SEQUENCE")
        for line in window.playlist().splitlines():
            run += line == "#EXT-X-DISCONTINUITY"
            if line.endswith(".ts"):
                assert seen.setdefault(line, run) == run
    assert len(set(seen.values())) == 6 and "100029.ts" in seen


async def test_routes_are_guarded_and_give_only_the_window(tmp_path, monkeypatch):
    monkeypatch.setattr(_output, "TARGET_S", 0)
    async with (
        serving(token=TOKEN, public_watch=False) as station,
        on_air("hls://", tmp_path) as rig,
    ):

        async def get(path, headers=BEARER):
            async with station.http.get(path, headers=headers) as reply:
                return reply.status, await reply.read()

        status, body = await get(INDEX)
        assert status == 404 and b"add hls://" in body
        station.running_outputs = lambda channel: [rig.output]
        assert (await get(INDEX))[0] == 503
        await rig.play(2.5)
        (number,) = numbers((await get(INDEX))[1].decode())
        assert await get(f"/main/hls/{number}.ts") == (200, rig.output.segment(number))
        for path in (INDEX, f"/main/hls/{number}.ts", "/main/audio.mp3"):
            assert (await get(path, {}))[0] == 401
            assert (await get(path, {**BEARER, "Origin": "http://other.example"}))[0] == 403
            assert (await get(path.replace("main", "other")))[0] == 404
        for name in (f"{number + 1}.ts", "..%2F..%2Fstorycast.db", "-1.ts", "9" * 40 + ".ts"):
            assert (await get(f"/main/hls/{name}"))[0] == 404


async def test_a_player_that_has_everything_is_answered_with_the_next_segment(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(_output, "TARGET_S", 120)
    async with serving() as station, on_air("hls://", tmp_path) as rig:
        station.running_outputs = lambda channel: [rig.output]

        async def listed(**headers):
            async with station.http.get(INDEX, headers=headers) as reply:
                return numbers(await reply.text())

        await rig.play(2.5)
        (number,) = await listed()
        (await station.http.get(f"/main/hls/{number}.ts")).release()
        reload = asyncio.create_task(listed())
        assert await listed(**{"X-Forwarded-For": "127.0.0.2"}) == [number]
        await asyncio.sleep(0.2)
        await rig.play(2)
        assert await reload == [number, number + 1]


@pytest.mark.parametrize("url", ["hls:", "hls://host", "hls:///folder", "hls://?window=3"])
def test_check_refuses_anything_after_the_scheme(url):
    HlsOutput.check("HLS://")
    with pytest.raises(ValueError, match="just hls://"):
        HlsOutput.check(url)


async def test_chromium_plays_it(tmp_path):
    async with (
        serving() as station,
        on_air("hls://", tmp_path) as rig,
        open_browser(stock=True) as browser,
    ):
        station.running_outputs = lambda channel: [rig.output]
        await rig.play(12.5, flashes(13))
        page = await browser.chromium.new_page()
        await page.goto(station.url + "/healthz")
        await page.evaluate(
            """url => {
              window.video = document.body.appendChild(document.createElement("video"));
              Object.assign(video, {muted: true, autoplay: true, src: url});
            }""",
            INDEX,
        )

        async def past_a_segment_boundary():
            await rig.play(0.2)
            assert await page.evaluate("video.error?.message") is None
            return await page.evaluate(
                """video.played.length && video.played.end(0) - video.played.start(0) > 2.5
                   && video.webkitDecodedFrameCount > 60 && video.webkitAudioDecodedByteCount"""
            )

        await until(past_a_segment_boundary, "playback")
        assert await page.evaluate("video.videoWidth") == 160
