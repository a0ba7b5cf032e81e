"""The podcast over a real store, read by the parsers of podcast apps and played by ffmpeg."""

import asyncio
import io
import subprocess

import aiohttp
import feedparser
import numpy as np
import podcastparser
import pytest
from PIL import Image

from daemon.app import podcast
from daemon.config.sections.history import HistorySettings
from daemon.store import dumps
from daemon.store.records import Audio
from stages.encoding import mp3
from stages.segment import SAMPLE_RATE
from tests.apps.rig import AIRED_AT, PITCHES, with_store
from tests.http.station import serving
from tests.playout.media import pitch, tone

ODD = 'The <b>Fox</b> & "森"'
CHANNELS = {"main": {"title": "Harbour Tales", "rating": "children"}}
FIRST = "/main/episodes/1.mp3"


@pytest.fixture
async def station(tmp_path):
    async with serving() as found:
        with with_store(found, tmp_path, HistorySettings(audio=9), channels=CHANNELS) as teller:
            found.teller = teller
            teller.tell(1, ODD, "He wrote <script>1 & 2</script>.")
            yield found


async def fetch(station, path, method="GET", **headers):
    async with station.http.request(method, path, headers=headers) as reply:
        return reply.status, reply.headers, await reply.read()


async def episodes(station):
    body = (await fetch(station, "/main/feed.xml"))[2]
    return podcastparser.parse(station.url, io.BytesIO(body))["episodes"]


async def titles(station):
    return [each["title"] for each in await episodes(station)]


async def heard(url, *options):
    command = ["ffmpeg", "-v", "warning", *options, "-i", url, "-f", "f32le", "-"]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, timeout=60)
    complaints = [line for line in done.stderr.splitlines() if b"from bitrate" not in line]
    assert done.returncode == 0 and not complaints
    return np.frombuffer(done.stdout, "<f4")


async def test_an_episode_is_what_the_feed_says(station):
    feed = feedparser.parse((await fetch(station, "/main/feed.xml"))[2])
    assert not feed.bozo and feed.feed.title == "Harbour Tales" and "itunes_block" not in feed.feed
    assert feed.entries[0].published_parsed[:4] == (2030, 1, 2, 23)
    assert "&lt;script&gt;" in feed.entries[0].summary
    cover = Image.open(io.BytesIO((await fetch(station, feed.feed.image.href))[2]))
    assert (cover.size, cover.mode) == ((1400, 1400), "RGB")

    (episode,) = await episodes(station)
    (enclosure,) = episode["enclosures"]
    assert episode["title"] == ODD
    assert (await fetch(station, episode["episode_art_url"]))[2].startswith(b"\xff\xd8")
    _, head, _ = await fetch(station, enclosure["url"], "HEAD")
    _, _, body = await fetch(station, enclosure["url"])
    assert len(body) == int(head["Content-Length"]) == enclosure["file_size"]
    assert head["Content-Type"] == enclosure["mime_type"] and ODD.encode() in body[:200]

    sound = await heard(enclosure["url"])
    assert round(len(sound) / SAMPLE_RATE) == episode["total_time"] == 2
    assert [pitch(part) for part in np.array_split(sound, 3)] == pytest.approx(PITCHES, abs=3)
    assert pitch(await heard(enclosure["url"], "-ss", "1.6")) == pytest.approx(700, abs=3)


async def test_any_range_is_that_part_of_the_whole(station):
    _, headers, whole = await fetch(station, FIRST)
    size, etag = len(whole), headers["ETag"]
    for asked, part in {
        "0-1": np.s_[:2],
        "30-7000": np.s_[30:7001],
        "9000-": np.s_[9000:],
        "-128": np.s_[-128:],
        f"5-{size * 2}": np.s_[5:],
    }.items():
        podcast._encoded.cache_clear()
        status, sent, body = await fetch(
            station, FIRST, Range=f"bytes={asked}", **{"If-Range": etag}
        )
        first, end, _ = part.indices(size)
        assert (status, body) == (206, whole[part])
        assert sent["Content-Range"] == f"bytes {first}-{end - 1}/{size}"
    status, sent, _ = await fetch(station, FIRST, Range=f"bytes={size}-")
    assert (status, sent["Content-Range"]) == (416, f"bytes */{size}")
    for ignored in ({"Range": "bytes=0-1,5-6"}, {"Range": "bytes=0-1", "If-Range": '"old"'}):
        assert (await fetch(station, FIRST, **ignored))[::2] == (200, whole)


@pytest.mark.parametrize("samples", [0, 1, 1151, 1152, 1153, 50_000])
def test_a_piece_has_the_size_that_was_promised(samples):
    assert len(mp3.piece(tone(2)[: 2 * samples])) == mp3.piece_size(samples)


def test_speech_that_is_damaged_becomes_silence_of_its_length():
    assert podcast._encoded(Audio(5000, (), b"not Ogg")) == mp3.piece(bytes(10_000))


async def test_only_finished_stories_with_all_their_speech_are_listed(station):
    (before,) = await episodes(station)
    station.teller.tell(2, "Cut Short", closes=False)
    station.teller.tell(3, "The Third")
    assert await titles(station) == ["The Third", ODD]
    station.configure(channels={"main": {"title": "Renamed"}})
    assert (await episodes(station))[1]["guid"] == before["guid"]
    station.teller.tell(4, "The Fourth")
    assert await titles(station) == ["The Fourth", "The Third"]
    assert len({each["guid"] for each in await episodes(station)}) == 2
    for number in (1, 2, 9):
        assert (await fetch(station, f"/main/episodes/{number}.mp3"))[0] == 404


async def test_a_story_that_the_blocklist_now_refuses_leaves(station):
    station.teller.tell(2, "The Second", "A blorp came.")
    assert len(await titles(station)) == 2
    station.configure(moderation={"blocklist": ["blorp"], "default_blocklist": False})
    assert await titles(station) == [ODD]
    assert (await fetch(station, "/main/episodes/2.mp3"))[0] == 404


@pytest.mark.parametrize("on_disk", [True, False])
async def test_a_dump_ends_a_download_and_empties_the_feed(station, monkeypatch, on_disk):
    encode = podcast.Transcoder.encode

    async def dumping(transcoder, audio):
        if on_disk:
            station.teller.journal.dump(dumps.Order(1, None, AIRED_AT, "test"), "{}", ())
        else:
            station.directory.withdraw("main", 1)
        return await encode(transcoder, audio)

    monkeypatch.setattr(podcast.Transcoder, "encode", dumping)
    with pytest.raises(aiohttp.ClientError):
        await fetch(station, FIRST)
    assert await titles(station) == []
    for path in (FIRST, "/main/episodes/1.jpg"):
        assert (await fetch(station, path))[0] == 404


async def test_downloads_take_turns_and_rest_for_what_they_cost(monkeypatch):
    began = []
    monkeypatch.setattr(podcast, "_timed", lambda _: (began.append(podcast.time.monotonic()), 0.02))
    transcoder = podcast.Transcoder()
    start = podcast.time.monotonic()
    await asyncio.gather(*(transcoder.encode(None) for _ in range(4)))
    assert began[-1] - start >= 3 * 0.02 / podcast.CORE_SHARE - 0.01


async def test_the_podcast_can_be_turned_off():
    async with serving(podcast=False) as station:
        for path in ("/main/feed.xml", FIRST, "/main/episodes/1.jpg"):
            status, _, body = await fetch(station, path)
            assert status == 404 and b"http.podcast" in body
