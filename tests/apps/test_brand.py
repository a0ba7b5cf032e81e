"""A channel's title and logo: read from files as people save them, and shown everywhere."""

import base64
import io
import re
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image

from daemon.api.commands import Dump
from daemon.app.brands import read_brand
from daemon.app.episode import episode
from daemon.cli import main
from daemon.config.schema import ChannelSettings, Config
from daemon.models import roster
from rigs.waiting import until
from stages.encoding.packets import Track
from stages.graphics.brand import NO_BRAND, Brand, Logo, draw_brand_mark
from stages.graphics.cards import Card, draw_card
from stages.graphics.settings import VideoSettings
from tests.app.test_audience import running
from tests.app.test_station import ScriptedLauncher
from tests.apps.rig import save_logo, with_store
from tests.http.station import Station
from tests.playout.media import SMALL, collect, flat_picture, segment_of, tone
from tests.playout.test_compositor import Rig

RED = Brand("Harbour Tales", Logo.of(Image.new("RGB", (40, 40), "red")))


def flag(size=(60, 20)):
    """Red on the left and blue on the right."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    return image


def saved(path, kind):
    turned = Image.Exif()
    turned[0x112], turned[0x10F] = 6, "a camera"
    if kind == "margin":
        padded = Image.new("RGBA", (200, 200))
        padded.paste(flag(), (50, 90))
        padded.save(path, "PNG")
    elif kind == "turned":
        flag().rotate(90, expand=True).save(path, "JPEG", exif=turned)
    elif kind == "huge":
        flag((6000, 2000)).save(path, "JPEG")
    elif kind == "tiny":
        flag((6, 2)).save(path, "PNG")
    else:
        form, mode = kind.split("/")
        flag().convert(mode).save(path, form)
    return path


@pytest.mark.parametrize(
    "kind", ["margin", "turned", "huge", "tiny", "JPEG/CMYK", "WEBP/RGBA", "PNG/P"]
)
def test_a_logo_is_read_as_people_save_it(tmp_path, kind):
    logo = read_brand(ChannelSettings(logo=saved(tmp_path / "logo.png", kind))).logo
    assert max(Image.open(io.BytesIO(logo.png)).size) <= 1024 and b"camera" not in logo.png
    shown = logo.fitted(90, 90)
    assert shown.size == (90, 30)
    assert shown.getpixel((15, 15)) == pytest.approx((255, 0, 0, 255), abs=12)
    assert shown.getpixel((75, 15)) == pytest.approx((0, 0, 255, 255), abs=12)


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "there is no file"),
        (b"", "not a PNG, JPEG or WebP"),
        (b"<svg/>", "not a PNG, JPEG or WebP"),
        (RED.logo.png[:60], "cannot be read"),
        (Image.new("RGBA", (9, 9)), "wholly transparent"),
        (Image.new("1", (6000, 6000)), "over the limit"),
    ],
    ids=["gone", "empty", "svg", "cut", "clear", "vast"],
)
def test_a_bad_logo_fails_the_check_and_is_left_out_on_air(tmp_path, capsys, caplog, content, why):
    path = tmp_path / "logo.png"
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif content:
        content.save(path)
    assert read_brand(ChannelSettings(title="T", logo=path)) == Brand("T")
    assert str(path) in caplog.text
    assert main(["check", "--set", f"channels.main.logo={path}"]) == 2
    assert re.search(f"channels.main.logo: .*{why}", capsys.readouterr().err)


@pytest.mark.parametrize("size", [(1, 1), (1024, 1), (1, 1024)])
@pytest.mark.parametrize("screen", [(160, 90), (360, 640)])
def test_any_shape_is_drawn_on_any_screen(size, screen):
    brand = Brand("W" * 80, Logo.of(Image.new("RGBA", size, (0, 0, 0, 200))))
    video = VideoSettings(width=screen[0], height=screen[1])
    mark = draw_brand_mark(brand, video)
    assert mark.left + mark.keep[0].shape[1] < video.width / 2
    assert draw_card(Card("Soon"), video, brand).base.width == video.width


@pytest.mark.parametrize(("ink", "on_dark"), [("black", True), ("white", False)])
def test_a_logo_that_would_vanish_on_its_ground_gets_a_tile(ink, on_dark):
    image = Image.new("RGBA", (60, 60))
    image.paste(ink, (0, 25, 60, 35))
    hole = (30, 14)
    tile = Logo.of(image).fitted(60, 60, on_dark).getpixel(hole)
    assert tile[3] == 255 and (tile[0] > 200) == on_dark
    assert Logo.of(image).fitted(60, 60, not on_dark).getpixel(hole)[3] == 0


def test_the_mark_keeps_to_its_corner_and_a_still_frame_stays_still():
    rig = Rig(flat_picture("white"), seconds=9, motion=False)
    plain = rig.watch(0.2)[-1]
    rig.programme.brand = RED
    rows, columns = np.nonzero(rig.watch(0.1)[-1] != plain)
    assert rows.max() < SMALL.height / 7 and columns.max() < SMALL.width / 4
    for _ in range(20):
        rig.watch(0.04)
        assert not rig.compositor.changed
    rig.programme.brand = NO_BRAND
    assert (rig.watch(0.1)[-1] == plain).all()


def test_the_rerun_mark_makes_room():
    def marked(brand, rerun):
        rig = Rig(motion=False)
        rig.programme.brand = brand
        rig.schedule.add(replace(segment_of(0, tone(2), flat_picture("white")), rerun=rerun))
        frame = rig.watch(0.2)[-1]
        assert not rig.compositor.changed
        return frame

    brand = marked(RED, False) != marked(NO_BRAND, False)
    rerun = marked(RED, True) != marked(RED, False)
    assert rerun.any() and not (brand & rerun).any()


def test_a_card_has_the_logo_in_its_middle_and_no_mark():
    rig = Rig(crossfade_s=0)
    rig.programme.card, rig.programme.brand = Card("Soon"), RED
    rig.watch(0.1)
    _, columns = np.nonzero(rig.compositor._frame.planes[2] > 200)
    assert len(columns) > 100 and np.abs(columns - SMALL.width / 4).max() < 12


@pytest.mark.parametrize("kind", ["mp4", "mp3", "m4a", "flac", "opus"])
def test_an_export_carries_them(tmp_path, kind):
    logo, path = save_logo(tmp_path / "logo.png"), tmp_path / f"a.{kind}"
    settings = ChannelSettings(title="Harbour Tales", logo=logo, video=SMALL)
    with episode(path, kind, settings, "The Fox") as movie:
        movie.write(segment_of(0, tone(0.3), flat_picture("black")))
    with av.open(path) as file:
        tags = {k.lower(): v for k, v in (file.metadata | file.streams.audio[0].metadata).items()}
        assert (tags["title"], tags["album"]) == ("The Fox", "Harbour Tales")
        if kind in ("mp4", "mp3", "flac"):
            pixels = next(file.decode(video=0)).to_ndarray(format="rgb24").astype(int)
            assert (pixels[..., 0] - pixels[..., 1] > 150).any()
    with av.open(path) as file:
        assert sum(frame.samples for frame in file.decode(audio=0)) >= len(tone(0.3)) // 2


@pytest.mark.parametrize(("zone", "day"), [("Asia/Tokyo", "01-03"), ("America/Lima", "01-02")])
def test_a_book_has_them_and_the_date_of_the_time_zone(tmp_path, capsys, zone, day):
    with with_store(Station(["main"], {}), tmp_path) as teller:
        teller.tell(1)
    channel = f"channels.main={{title: 'A <b> Tale', logo: {save_logo(tmp_path / 'logo.png')}}}"
    words = [
        "export",
        *(f"--set={e}" for e in (f"state_dir={tmp_path}", f"timezone={zone}", channel)),
    ]
    assert main([*words, "-o", str(tmp_path / "a.html")]) == main([*words, "--list"]) == 0
    page = (tmp_path / "a.html").read_text()
    assert f"Told on A &lt;b&gt; Tale · 2030-{day}" in page and day in capsys.readouterr().out
    emblem = base64.b64decode(re.search(r'<header><img alt="" src="[^,]+,([^"]+)', page)[1])
    assert Image.open(io.BytesIO(emblem)).getpixel((50, 50)) == (255, 0, 0, 255)


async def test_a_station_follows_a_reload_and_a_dump(tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "LocalLauncher", ScriptedLauncher)
    (tmp_path / "book.txt").write_text("Chapter 1\n\nThe fox came.\n\nChapter 2\n\nThe fox left.")

    def config(**keys):
        channel = {"read": tmp_path / "book.txt", "video": SMALL, "buffer_s": 5, **keys}
        quiet = {"mqtt": {"broker": "off"}, "moderation": {"default_blocklist": False}}
        return Config(channels={"main": channel}, http={"listen": "127.0.0.1:0"}, **quiet)

    async def shows_red(wanted):
        def matches(packet):
            chroma = np.frombuffer(packet.data, np.uint8)[-SMALL.width * SMALL.height // 4 :]
            return (chroma > 200).any() == wanted

        with station.feed("main").subscribe(Track.YUV) as frames:
            await collect(frames, matches)

    async with running(tmp_path, config(), on_air=True) as station:
        assert station.status().channels["main"].channel_title == "main"
        await shows_red(False)
        logo = save_logo(tmp_path / "logo.png")
        await station.apply(config(title="Harbour Tales", logo=logo))
        red = station.status().channels["main"]
        assert red.channel_title == "Harbour Tales"
        await shows_red(True)

        await station.apply(config(logo=save_logo(logo, "blue")))
        url = station.status().channels["main"].logo_url
        served = Image.open(io.BytesIO(await (await station.http.get(url)).read()))
        assert url != red.logo_url and served.getpixel((0, 0)) == (0, 0, 255, 255)
        await shows_red(False)
        first = (await until(lambda: station.directory.episodes("main"), "an episode"))[-1]
        assert "data:image/png" in await station.book("main", first.number)
        await station.command("main", Dump(action="dump", story=first.number), "test")
        assert first.guid not in await (await station.http.get("/main/feed.xml")).text()

        logo.write_bytes(b"broken")
        await station.apply(config(logo=logo))
        assert station.status().channels["main"].logo_url is None
        assert any("logo cannot be read" in each for each in station.status().warnings)
