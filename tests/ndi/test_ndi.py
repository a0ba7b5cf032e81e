import asyncio
import json
import sys

import psutil
import pytest

from rigs.network import ROOT
from rigs.waiting import until
from stages.encoding.packets import Track
from tests.playout.media import CUTS, flat_picture, onsets, running_playout, segment_of, tone
from tests.push.rig import assert_in_sync, flashing, reaches, senders, sending


@pytest.fixture(autouse=True)
def no_host_services(tmp_path, monkeypatch):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")
    monkeypatch.setenv("NDI_CONFIG_DIR", str(tmp_path))


async def receive(seconds):
    (child,) = senders()
    sockets = child.net_connections("tcp")
    # The first port answers queries, and the next is the source's own.
    port = sorted(each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN)[1]
    command = (sys.executable, "-m", "tests.ndi.receiver", f"127.0.0.1:{port}", str(seconds))
    receiver = await asyncio.create_subprocess_exec(*command, stdout=-1, cwd=ROOT)
    try:
        printed, _ = await asyncio.wait_for(receiver.communicate(), 90)
    finally:
        if receiver.returncode is None:
            receiver.kill()
    received = json.loads(printed.splitlines()[-1])
    return received["frames"], received["blocks"]


async def assert_received_in_sync():
    frames, blocks = await receive(seconds=3.5)
    # OBS can follow either clock.
    for clock in ("timestamp", "timecode"):
        flashes = onsets([f[clock] for f in frames], [f["uyvy"][1] > 128 for f in frames], 0.4)
        beeps = onsets([b[clock] for b in blocks], [b["peak"] > 0.1 for b in blocks], 0.4)
        assert_in_sync(flashes, beeps, max(frames[0][clock], blocks[0][clock]))


async def test_flash_and_beep_arrive_together_also_after_a_hang(monkeypatch):
    async with flashing() as playout, sending("ndi://story", playout) as output:
        await reaches(output, "live")
        await assert_received_in_sync()
        (child,) = senders()
        with monkeypatch.context() as patch:
            patch.setattr("stages.outputs.push.relay._STALL_S", 2)
            await asyncio.sleep(1.5)
            child.suspend()
            await reaches(output, "retrying", "nothing could be sent")
        await until(lambda: not child.is_running())
        await reaches(output, "live")
        await assert_received_in_sync()
    assert not senders() and Track.YUV not in playout.feed.wanted


async def test_colour_size_and_level_are_kept():
    red = segment_of(0, tone(60, level=0.4), flat_picture("red"))
    async with (
        running_playout(video=CUTS, segments=[red]) as playout,
        sending("ndi://story", playout) as output,
    ):
        await reaches(output, "live")
        frames, blocks = await receive(seconds=0.5)
    assert frames[-1]["shape"] == [CUTS.width, CUTS.height, CUTS.fps]
    assert frames[-1]["uyvy"] == pytest.approx([102, 63, 240, 63], abs=5)
    assert blocks[-1]["shape"] == [48_000, 2]
    assert blocks[-1]["peak"] == pytest.approx(0.4, abs=0.03)


async def test_at_rest_the_source_stays_and_tells_when_a_receiver_comes(monkeypatch):
    monkeypatch.setattr("stages.outputs.push.relay._STALL_S", 3)
    async with flashing() as playout, sending("ndi://story", playout) as output:
        playout.feed.rest(True)
        await reaches(output, "resting")
        (child,) = senders()
        await asyncio.sleep(3.5)
        assert (output.watched, playout.feed.wanted, senders()) == (False, set(), [child])
        receiving = asyncio.create_task(receive(seconds=0.5))
        await until(lambda: output.watched, "the receiver")
        playout.feed.rest(False)
        frames, blocks = await receiving
        assert frames and blocks
        await until(lambda: not output.watched, "the receiver to have left")
