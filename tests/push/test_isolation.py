"""A receiver or a sender process that misbehaves harms nothing else."""

import asyncio
import signal
import socket
import sys

import psutil
import pytest

from rigs.mediamtx import MediaMtx
from rigs.network import ROOT
from rigs.waiting import until
from stages.encoding.packets import Packet, Track
from tests.playout.media import collect
from tests.push.rig import KEY, flashing, reaches, senders, sending

DAEMON = """
import asyncio, sys
from tests.push.rig import flashing, sending

async def main():
    async with flashing() as playout, sending(input(), playout):
        while not playout.feed.wanted:
            await asyncio.sleep(0.05)
        print("sending", flush=True)
        await asyncio.sleep(120)

asyncio.run(main())
"""


@pytest.fixture
def silent_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"rtmp://127.0.0.1:{listener.getsockname()[1]}/live/{KEY}"


async def test_a_silent_receiver_costs_only_its_own_process(silent_url, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr("stages.outputs.push.relay._STALL_S", 2)
    async with flashing() as playout, sending(silent_url, playout) as output:
        (first,) = await until(senders)
        with playout.feed.subscribe(Track.PCM, limit=10_000) as other:
            await reaches(output, "retrying", "nothing could be sent for 2 s")
            end = playout.now
            blocks = await collect(other, lambda packet: packet.pts >= end)
        await until(lambda: not first.is_running() and senders())
    assert [block.pts for block in blocks] == list(range(blocks[0].pts, blocks[-1].pts + 1, 960))
    assert "is live" not in caplog.text and KEY not in caplog.text
    assert not senders() and not playout.feed.wanted


async def test_a_sender_that_crashes_or_falls_behind_is_replaced(tmp_path):
    async with (
        MediaMtx(tmp_path, "rtmp") as server,
        flashing() as playout,
        sending(server.url("rtmp", "story"), playout) as output,
    ):
        await reaches(output, "live")
        senders()[0].send_signal(signal.SIGSEGV)
        await reaches(output, "retrying", "Segmentation fault")
        await reaches(output, "live")
        for _ in range(2000):  # More than may wait, with no turn for the output to send any.
            playout.feed.publish(Packet(Track.PCM, playout.now, bytes(1920)))
        await reaches(output, "retrying", "too slow")
        await reaches(output, "live")


async def test_a_blocked_sender_dies_with_the_daemon(silent_url):
    pipe = asyncio.subprocess.PIPE
    daemon = await asyncio.create_subprocess_exec(
        sys.executable, "-c", DAEMON, stdin=pipe, stdout=pipe, cwd=ROOT
    )
    try:
        daemon.stdin.write(f"{silent_url}\n".encode())
        assert await asyncio.wait_for(daemon.stdout.readline(), 60) == b"sending\n"
        (child,) = senders(daemon.pid)
        await until(child.net_connections)
    finally:
        daemon.kill()
        await daemon.wait()

    def gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await until(gone)
