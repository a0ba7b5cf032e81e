"""The playlist and the guide, as a library of each format reads them."""

import asyncio
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ipytv import playlist

from daemon.http import apps
from tests.apps.rig import save_logo
from tests.http.station import serving

DTD = Path("/usr/share/sgml/xmltv/dtd/0.5/xmltv.dtd")
ODD = 'Tom, "Jerry" & <森>'
SATURDAY = datetime(2027, 3, 27, 12, tzinfo=UTC)
"""The clocks go forward in the night after it."""


@pytest.fixture
async def station(tmp_path, monkeypatch):
    monkeypatch.setattr(apps, "time", SATURDAY.timestamp)
    main = {
        "title": ODD,
        "logo": save_logo(tmp_path / "logo.png"),
        "premise": "A fox\x01 & a\n<lamp>.",
        "shows": {"bed_time": {"rating": "children"}, "oz": {"title": "Oz", "read": "/a/oz.txt"}},
        "schedule": [
            {"at": "08:00"},
            {"at": "16:00", "days": ["sun"], "show": "oz"},
            {"at": "19:00", "show": "bed_time"},
            {"at": "21:00", "show": "off"},
        ],
    }
    async with serving(["main", "night_owl"]) as found:
        found.configure(timezone="Europe/Berlin", channels={"main": main, "night_owl": {}})
        yield found


async def text_of(station, path, **headers):
    async with station.http.get(path, headers=headers) as reply:
        assert reply.status == 200
        return await reply.text()


def programmes(guide, index):
    channel = guide.findall("channel")[index].get("id")
    found = guide.findall(f"programme[@channel='{channel}']")
    assert all(one.get("stop") == other.get("start") for one, other in pairwise(found))
    return found


def moment(text):
    return datetime.strptime(text, "%Y%m%d%H%M%S %z")


async def test_the_playlist_names_each_channel_as_the_guide_does(station):
    listed = playlist.loads(await text_of(station, "/playlist.m3u"))
    guide = ElementTree.fromstring(await text_of(station, listed.get_attribute("x-tvg-url")))
    assert [each.name for each in listed] == ["Tom‚ ”Jerry” & <森>", "night_owl"]
    assert [each.url for each in listed] == [
        f"{station.url}/{name}/live.ts" for name in ("main", "night_owl")
    ]
    for entry, channel in zip(listed, guide.findall("channel"), strict=True):
        assert entry.attributes["tvg-id"] == channel.get("id")
        assert entry.attributes["tvg-logo"] == channel.find("icon").get("src")
        async with station.http.get(entry.attributes["tvg-logo"]) as logo:
            assert logo.content_type.startswith("image/")
    assert guide.findtext("channel/display-name") == ODD


async def test_the_guide_follows_the_schedule_across_a_change_of_the_clocks(station):
    text = await text_of(station, "/guide.xml")
    found = programmes(ElementTree.fromstring(text), 0)
    assert [(each.get("start"), each.findtext("title")) for each in found[:7]] == [
        ("20270326210000 +0100", "Off the air"),
        ("20270327080000 +0100", ODD),
        ("20270327190000 +0100", "Bed time"),
        ("20270327210000 +0100", "Off the air"),
        ("20270328080000 +0200", ODD),
        ("20270328160000 +0200", "Oz"),
        ("20270328190000 +0200", "Bed time"),
    ]
    assert [found[n].findtext("desc") for n in (1, 5)] == [
        "A fox & a <lamp>.",
        "A book, read aloud",
    ]
    assert [found[n].findtext("category") for n in (1, 2)] == [None, "Children"]
    assert "oz.txt" not in text


async def test_a_channel_with_no_schedule_is_listed_by_the_hour_for_a_week(station):
    found = programmes(ElementTree.fromstring(await text_of(station, "/guide.xml")), 1)
    starts = [moment(each.get("start")) for each in found]
    assert {b - a for a, b in pairwise(starts)} == {timedelta(hours=1)}
    assert starts[0] <= SATURDAY and starts[-1] >= SATURDAY + timedelta(7)
    assert {each.findtext("title") for each in found} == {"night_owl"}


@pytest.mark.skipif(not DTD.exists(), reason="install libxmltv-perl and libxml-libxml-perl")
async def test_the_guide_passes_the_validator_of_xmltv(station, tmp_path):
    (tmp_path / "guide.xml").write_text(await text_of(station, "/guide.xml"))
    script = f"LoadDtd('{DTD}'); my @faults = ValidateFile('guide.xml'); exit @faults"
    command = ["perl", "-MXMLTV::ValidateFile=LoadDtd,ValidateFile", "-e", script]
    await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, check=True, timeout=60)


@pytest.mark.parametrize(
    ("http", "host", "base"),
    [
        ({}, "localhost:9", "http://localhost:9"),
        ({"public_url": "https://story.example/tv"}, "localhost", "https://story.example/tv"),
    ],
)
async def test_addresses_are_those_that_the_app_can_reach(http, host, base):
    async with serving(**http) as station:
        listed = playlist.loads(await text_of(station, "/playlist.m3u", Host=host))
    assert [each.url for each in listed] == [f"{base}/main/live.ts"]
