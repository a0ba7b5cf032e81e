import asyncio
import logging
from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from rigs.mediamtx import MediaMtx
from rigs.waiting import until
from stages.outputs.protocol import OutputContext
from stages.outputs.registry import open_output
from stages.outputs.webrtc import whip
from stages.outputs.webrtc.settings import WebrtcSettings
from stages.playout.feed import Feed
from tests.http.station import playing
from tests.playout.media import CUTS
from tests.webrtc.sync import assert_in_step, flashes, offsets_s

SECRET = "dummy-key-0451"


@asynccontextmanager
async def publishing(url, folder, **webrtc):
    feed = Feed()
    output = open_output(
        f"whip+{url}", OutputContext("main", feed, CUTS, folder, WebrtcSettings(**webrtc))
    )
    async with playing(feed, flashes, CUTS):
        task = asyncio.create_task(output.run())
        try:
            yield output
        finally:
            task.cancel()
            await asyncio.wait([task])
    assert task.cancelled()
    assert output.status.state == "stopped"
    assert not feed.wanted


def reaches(output, state):
    return until(lambda: output.status.state == state, state)


async def record(server, folder):
    """MPEG-TS carries the server's own timestamps, where an RTSP reader would guess them."""
    source, file = server.url("srt", "?streamid=read:story"), folder / "received.ts"
    options = "-nostdin -y -v fatal -analyzeduration 2500000 -i {} -t 6 -c copy"
    process = await asyncio.create_subprocess_exec("ffmpeg", *options.format(source).split(), file)
    assert await process.wait() == 0
    return file


async def test_flash_and_beep_arrive_together_also_after_the_server_restarts(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    users = [
        {"user": "mira", "pass": SECRET, "permissions": [{"action": "publish"}]},
        {"user": "any", "permissions": [{"action": "read"}, {"action": "api"}]},
    ]
    server = MediaMtx(tmp_path, "webrtc", "srt", authInternalUsers=users)
    url = server.url("webrtc", "story/whip").replace("//", f"//mira:{SECRET}@")
    async with publishing(url, tmp_path) as output:
        for _ in range(2):
            await reaches(output, "retrying")
            async with server:
                await reaches(output, "live")
                assert sorted((await server.wait_ready("story"))["tracks"]) == ["H264", "Opus"]
                offsets = await asyncio.to_thread(offsets_s, await record(server, tmp_path))
                assert_in_step(offsets)
    assert "is live" in caplog.text
    assert SECRET not in caplog.text


async def test_the_webrtc_settings_apply_and_stopping_ends_the_session_on_the_server(tmp_path):
    async with MediaMtx(tmp_path, "webrtc") as server:
        settings = {"addresses": ["127.0.0.5"], "ports": "20200-20200"}
        async with publishing(server.url("webrtc", "story/whip"), tmp_path, **settings):
            await server.wait_ready("story")
            assert "/127.0.0.5/20200" in server.log.read_text()
        await until(lambda: "closed:" in server.log.read_text(), "the session to end")
        assert "deadline" not in server.log.read_text()


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (401, f"bad token {SECRET}", "answered 401; check the token"),
        (201, f"not SDP {SECRET}", "not SDP that accepts"),
        (201, "x" * 100_000, "over 65536 bytes"),
        (None, "", "did not answer"),
    ],
    ids=["refusal", "garbage", "flood", "silence"],
)
async def test_a_bad_server_is_named_and_secrets_are_not(
    status, body, said, tmp_path, caplog, monkeypatch
):
    if status is None:
        monkeypatch.setattr(whip, "_REQUEST_S", 0.5)
    asked = []

    async def answer(request):
        asked.append(request)
        if status is None:
            await asyncio.Event().wait()
        return web.Response(status=status, text=body)

    application = web.Application()
    application.router.add_post("/{key}", answer)
    async with Server(application) as server:
        url = f"http://{SECRET}@127.0.0.1:{server.port}/{SECRET}?key={SECRET}"
        async with publishing(url, tmp_path) as output:
            await until(lambda: asked and output.status.state == "retrying", "a failure")
            assert said in output.status.detail
            assert SECRET not in repr(output.status) + caplog.text
    assert asked[0].headers["Authorization"] == f"Bearer {SECRET}"
    assert asked[0].query["key"] == SECRET


@pytest.mark.parametrize("rest", ["", f"{SECRET}@", f"mira:{SECRET}/x@localhost/", "[::1"])
def test_a_malformed_url_is_refused_without_being_quoted(rest, tmp_path):
    with pytest.raises(ValueError, match="write a WHIP output as") as caught:
        whip.WhipOutput(f"whip+http://{rest}", OutputContext("main", Feed(), CUTS, tmp_path))
    assert SECRET not in str(caught.value)
