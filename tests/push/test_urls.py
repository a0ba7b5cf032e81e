from pathlib import Path

import pytest
from pydantic import SecretStr

from daemon.channel.outputs import OutputRunner
from stages.graphics.settings import VideoSettings
from stages.outputs.protocol import OutputContext
from stages.outputs.push.address import srt_address
from stages.outputs.push.filler import Filler
from stages.outputs.registry import check_output, open_output
from stages.playout.feed import Feed
from stages.segment import VIDEO_RATE
from tests.needs import require_libsrt

KEY = "dummy-key-7f3a9c"
CONTEXT = OutputContext("main", Feed(), VideoSettings(), Path("unused"))


@pytest.mark.parametrize(
    ("url", "name"),
    [
        (f"rtmp://host.invalid/app/{KEY}", "rtmp://host.invalid"),
        (f"RTMPS://user:{KEY}@host.invalid:443/app?key={KEY}", "rtmps://host.invalid:443"),
        (f"srt://[::1]:9000?passphrase={KEY}&mode=caller&pkt_size=1316", "srt://[::1]:9000"),
        ("ndi://Night%20Story", "ndi://Night Story"),
        ("NDI://", "ndi://storycast main"),
    ],
)
def test_an_output_is_named_without_its_secrets(url, name):
    require_libsrt(url)
    check_output(url)
    assert open_output(url, CONTEXT).status.name == name


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        (KEY, "must start with"),
        (f"rtmp:///app/{KEY}", "host"),
        (f"rtmp://host:{KEY}/app", "port"),
        (f"rtmp://[{KEY}/app", "host"),
        ("rtmp://host/app/", "key is missing"),
        (f"rtmp://host/app/{KEY}\n", "line breaks"),
        (f"rtmp://host/app/{KEY * 40}", "at most"),
        (f"srt://host?streamid={KEY}", "with a port"),
        (f"srt://host:9000/{KEY}", "no path"),
        (f"srt://host:9000?{KEY}", "unknown SRT option"),
        (f"srt://host:9000?mode={KEY}", "must be caller"),
        (f"srt://host:9000?passphrase={KEY * 9}", "10 to 79"),
        ("srt://host:9000?passphrase=", "10 to 79"),
        (f"srt://host:9000?streamid={KEY}&streamid=b", "twice"),
        ("srt://host:9000?latency=120", "microseconds"),
        (f"ndi://name?x={KEY}", "no options"),
        (f"ndi://{KEY * 5}", "at most"),
        ("ndi://a%00b", "ndi://NAME"),
        (f"python://module?token={KEY}", "TheirClass"),
        (f"python://no_such_module.inner:Class?token={KEY}", "no module no_such_module"),
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url, advice):
    with pytest.raises(ValueError, match=advice) as caught:
        check_output(url)
    assert KEY not in str(caught.value)


def test_srt_options_are_read_as_other_tools_write_them():
    address = srt_address(
        "srt://h:1?streamid=#!::r=a,m=publish&passphrase=a+b%26c45678&LATENCY=300000"
    )
    assert (address.streamid, address.passphrase) == ("#!::r=a,m=publish", "a+b&c45678")
    assert address.latency_ms == 300


def test_what_is_not_installed_is_named(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)
    with pytest.raises(ValueError, match="ndi extra"):
        check_output("ndi://story")
    with pytest.raises(ValueError, match="libsrt"):
        check_output("srt://host:9000")


def test_an_output_of_ones_own_gets_the_whole_url(tmp_path, monkeypatch):
    source = "class Lamp:\n    def __init__(self, url, context):\n        self.got = url, context\n"
    (tmp_path / "their_lamp.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    url = "python://their_lamp:Lamp?x=1"
    check_output(url)
    assert open_output(url, CONTEXT).got == (url, CONTEXT)


@pytest.mark.parametrize("fps", [1, 7, 30, 60])
def test_padding_holds_the_bitrate_around_large_keyframes(fps):
    filler = Filler(3000, fps)
    units = [b"k" * 110_000 if n % (2 * fps) == 0 else b"p" * 40 for n in range(60 * fps)]
    padded = [filler.pad(unit, n * VIDEO_RATE // fps) for n, unit in enumerate(units)]
    assert all(after.startswith(before) for before, after in zip(units, padded, strict=True))
    for start in range(0, len(padded), fps):
        assert sum(map(len, padded[start : start + fps])) == pytest.approx(375_000, rel=0.01)


def test_a_gap_in_the_frames_is_not_made_up_with_a_burst():
    filler = Filler(3000, 30)
    filler.pad(b"k", 0)
    assert len(filler.pad(b"p", 60 * VIDEO_RATE)) <= 375_000 / 2


async def test_outputs_on_one_host_are_told_apart_by_their_place_and_not_their_key():
    first, other, last = map(SecretStr, ["rtmp://localhost/a/1", "hls://", "rtmp://localhost/a/2"])
    runner = OutputRunner(CONTEXT)
    await runner.set([last])
    await runner.set([first, other, last])
    names = [each.name for each in runner.statuses()]
    await runner.set([])
    assert names == ["rtmp (no. 1)", "hls", "rtmp (no. 3)"]
