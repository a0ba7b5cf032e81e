"""RTMP, RTMPS and SRT against real ffmpeg and MediaMTX."""

import asyncio
import logging
import socket
import subprocess

import av
import pytest

from rigs.mediamtx import MediaMtx
from rigs.network import free_port
from stages.runtime.backoff import Backoff
from stages.segment import SAMPLE_RATE
from tests.needs import require_libsrt
from tests.playout.media import CUTS, running_playout
from tests.push.rig import (
    KEY,
    assert_fit_for_broadcast,
    decode,
    ffmpeg,
    finished,
    flashing,
    reaches,
    recorder,
    senders,
    sending,
)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("stages.outputs.push.relay.Backoff", lambda: Backoff(0.2, 0.5))


@pytest.mark.parametrize("scheme", ["rtmp", "srt"])
async def test_a_server_that_is_absent_then_up_then_restarted(
    scheme, tmp_path, caplog, capfd, monkeypatch
):
    require_libsrt(scheme)
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("STREAM_KEY", KEY)
    server = MediaMtx(tmp_path, *{"rtmp", scheme})
    path, file = f"live/{KEY}", tmp_path / "after-restart.flv"
    url = server.url(scheme, path if scheme == "rtmp" else f"?streamid=publish:{path}")
    async with flashing() as playout, sending(url, playout) as output:
        await reaches(output, "retrying", "cannot be reached" if scheme == "rtmp" else "not answer")
        assert "is live" not in caplog.text
        async with server:
            await reaches(output, "live")
            (child,) = senders()
            assert KEY not in f"{child.cmdline()} {child.environ()}"
            assert child.nice() > child.parent().nice() or child.nice() == 19
        await reaches(output, "retrying")
        assert KEY not in repr(output.status)
        async with server:
            await server.wait_ready(path)
            async with recorder(server.url("rtmp", path), file, "-v", "quiet") as reader:
                await finished(reader)
            await reaches(output, "live")
    assert_fit_for_broadcast(file)
    assert output.status.state == "stopped"
    assert not senders()
    assert KEY not in caplog.text + "".join(capfd.readouterr())


async def test_srt_is_encrypted_and_crosses_the_wraps_of_its_clock(tmp_path, monkeypatch):
    require_libsrt()

    async def crosses(playout, ticks):
        address = f"srt://127.0.0.1:{free_port(socket.SOCK_DGRAM)}?passphrase={KEY}"
        file = tmp_path / f"{ticks}.ts"
        raw = ("-f", "data", "-i", f"{address}&mode=listener", "-map", 0, "-c", "copy")
        async with ffmpeg(*raw, "-f", "data", "-fs", 350_000, file) as receiver:
            monkeypatch.setattr("stages.outputs.push.output._FIRST_MS", ticks // 90 - 1000)
            async with sending(address, playout):
                await finished(receiver)
        file.write_bytes(whole_frames(file.read_bytes()))
        times = assert_fit_for_broadcast(file).video_s
        wrap_s = ticks % 2**33 / 90_000
        assert times[0] < wrap_s < times[-1] - 1

    async with flashing() as playout:
        await crosses(playout, 2**32)
        await crosses(playout, 2**33)


def whole_frames(stream):
    """Cut MPEG-TS where its last video frame, which is unfinished, begins."""
    starts = range(0, len(stream), 188)
    return stream[: max(at for at in starts if stream[at : at + 3] == b"\x47\x41\x00")]


async def test_srt_says_when_the_passphrase_is_wrong(tmp_path):
    require_libsrt()
    paths = {"all_others": {"srtPublishPassphrase": "another-secret"}}
    async with MediaMtx(tmp_path, "srt", paths=paths) as server, flashing() as playout:
        url = server.url("srt", f"?streamid=publish:story&passphrase={KEY}")
        async with sending(url, playout) as output:
            await reaches(output, "retrying", "refused the stream")
            assert KEY not in repr(output.status)


async def test_rtmp_crosses_extended_timestamps_while_the_channel_clock_wraps(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("stages.outputs.push.output._FIRST_MS", 2**24 - 1000)
    url, file = f"rtmp://127.0.0.1:{free_port()}/live/{KEY}", tmp_path / "wrap.flv"
    options = ("-listen", 1, "-copyts")
    async with (
        recorder(url, file, *options) as receiver,
        flashing(start_sample=(2**31 // 1000 - 2) * SAMPLE_RATE) as playout,
        sending(url, playout),
    ):
        await finished(receiver)
    times = assert_fit_for_broadcast(file).video_s
    assert times[0] < 2**24 / 1000 < times[-1]


async def test_rtmp_renews_its_connection_before_timestamps_turn_negative(tmp_path, monkeypatch):
    monkeypatch.setattr("stages.outputs.push.output._FIRST_MS", 2**31 - 61_500)
    url, file = f"rtmp://127.0.0.1:{free_port()}/live/{KEY}", tmp_path / "old.flv"
    async with (
        recorder(url, file, "-listen", 1, "-copyts", frames=1000) as receiver,
        flashing() as playout,
        sending(url, playout) as output,
    ):
        await reaches(output, "retrying", "renewing")
        await asyncio.wait_for(receiver.wait(), 60)
    assert (2**31 - 62_000) / 1000 < decode(file).video_s[-1] < 2**31 / 1000


async def test_a_channel_with_nothing_to_tell_stays_live_with_a_clock_from_zero(tmp_path):
    url, file = f"rtmp://127.0.0.1:{free_port()}/live/{KEY}", tmp_path / "idle.flv"
    async with (
        recorder(url, file, "-listen", 1, "-copyts", frames=75) as receiver,
        running_playout(video=CUTS, start_sample=2**33) as playout,
        sending(url, playout) as output,
    ):
        await reaches(output, "live")
        await finished(receiver)
    with av.open(str(file)) as stream:
        assert 0 <= stream.start_time / av.time_base < 0.2
    recording = decode(file)
    assert recording.video_s[-1] > 2 and not len(recording.beeps_s)
    assert sum(recording.video_bytes) * 8 / 1000 > 1.5 * CUTS.bitrate_kbps


@pytest.mark.parametrize(
    ("subject", "trusted", "state"),
    [
        ("IP:127.0.0.1", True, "live"),
        ("IP:127.0.0.1", False, "retrying"),
        ("DNS:other.invalid", True, "retrying"),
    ],
)
async def test_rtmps_verifies_the_certificate(subject, trusted, state, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-addext", f"subjectAltName={subject}", "-keyout", key, "-out", certificate]
    await asyncio.to_thread(subprocess.check_call, [*command.split(), *files])
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    address = f"127.0.0.1:{free_port()}"
    tls = {"rtmpServerKey": str(key), "rtmpServerCert": str(certificate), "rtmpsAddress": address}
    async with (
        MediaMtx(tmp_path, "rtmp", rtmpEncryption="strict", **tls) as server,
        flashing() as playout,
        sending(f"RTMPS://{address}/live/{KEY}", playout) as output,
    ):
        await reaches(output, state, "" if state == "live" else "certificate")
        if state == "live":
            assert len((await server.wait_ready(f"live/{KEY}"))["tracks"]) == 2
        else:
            assert KEY not in server.log.read_text()
