import asyncio
import errno
import os
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import datetime
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from rigs.network import ROOT
from rigs.waiting import until
from stages.outputs import offload
from stages.outputs.recording import RecordingOutput, slug
from stages.outputs.recording import output as _output
from stages.outputs.recording import recorder as _recorder
from stages.outputs.recording import shelf as _shelf
from stages.outputs.recording.cues import cues_of
from stages.segment import SAMPLE_RATE, Aired, Word
from tests.playout.media import segment_of, textured_picture, tone
from tests.recording.rig import Rig, decode, flashes, on_air


def movies(folder):
    return sorted(folder.rglob("*.mp4"), key=lambda path: path.stat().st_mtime_ns)


def told(story, seconds, text="", words=(), **passage):
    picture = textured_picture(story)
    return segment_of(story, tone(seconds), picture, text, words, story=story, **passage)


def cues(movie):
    """(start, end, text), as ffmpeg reads them."""
    command = ["ffmpeg", "-v", "error", "-i", movie.with_suffix(".vtt"), "-f", "srt", "-"]
    srt = subprocess.run(command, capture_output=True, check=True, text=True, timeout=60).stdout
    found = re.findall(r"00:00:(\d+),(\d+) --> 00:00:(\d+),(\d+)\n(.*)", srt)
    return [(float(f"{a}.{b}"), float(f"{c}.{d}"), text) for a, b, c, d, text in found]


@pytest.mark.parametrize("start_s", [0, 2**33 // 90_000 - 2])
async def test_each_story_has_a_pair_in_sync_and_no_frame_is_lost(tmp_path, start_s):
    stories = [
        *flashes(3, story=1, title="The Fox"),
        *flashes(3, 6, story=2, title="../Søren: 森?"),
    ]
    async with on_air("record://", tmp_path, start_s * SAMPLE_RATE) as rig:
        await rig.play(6, stories)
        assert rig.output.status.state == "live"
    first, second = movies(tmp_path / "recordings")
    assert first.name.endswith("-1-the-fox.mp4") and second.name.endswith("-2-søren-森.mp4")
    assert len(list((tmp_path / "recordings").iterdir())) == 4
    played = [decode(first), decode(second)]
    for each in played:
        each.assert_in_sync(2)
    assert sum(len(each.flashes) for each in played) == 6
    assert sum(each.frames for each in played) == rig.frames


async def test_a_story_is_cut_in_its_closing_pause_and_no_sound_is_lost(tmp_path):
    async with on_air("record://", tmp_path) as rig:
        await rig.play(5, [told(1, 3.1, closes_story=True), told(2, 1.9, "Next.")])
    first, second = movies(tmp_path)
    assert 0 < cues(second)[0][0] <= 0.5
    heard = sum(np.sum(decode(each).sound ** 2) for each in (first, second))
    async with on_air("record://", tmp_path / "uncut") as rig:
        await rig.play(5, [told(1, 3.1), told(1, 1.9)])
    uncut = np.sum(decode(*movies(tmp_path / "uncut")).sound ** 2)
    assert heard == pytest.approx(uncut, rel=0.003)  # 15 ms.


async def test_cues_follow_the_words_stay_text_and_end_at_a_skip(tmp_path):
    text = "Mira wrote <b>hello</b> & left.\n\n00:01.000 --> 00:02.000 came next."
    words = (Word("Mira", 0.2, 0.5), Word("left", 0.7, 1), Word("next", 2.5, 2.8))
    async with on_air("record://", tmp_path) as rig:
        await rig.play(4, [told(1, 3, text, words), told(1, 9, "Skipped."), told(1, 1, "End.")])
        rig.programme.schedule.skip()
        await rig.play(1)
    (movie,) = movies(tmp_path)
    vtt = movie.with_suffix(".vtt").read_text()
    assert "&lt;b&gt;hello&lt;/b&gt; &amp; left." in vtt and vtt.count("-->") == 4
    first, second, skipped, last = cues(movie)
    assert first[0] == pytest.approx(0.2, abs=0.02) and second[2].endswith("came next.")
    assert skipped[:2] == pytest.approx((3, 4), abs=0.03) and last[0] >= skipped[1]


async def test_cues_wait_through_a_pause_and_end_at_a_skip_with_nothing_next(tmp_path):
    said = ["Mira climbed the stairs.", "She lit the great lamp.", "Nobody came that night."]
    words = tuple(
        Word(word, 2 * n + 0.25 * place, 2 * n + 0.25 * (place + 1))
        for n, sentence in enumerate(said)
        for place, word in enumerate(sentence.split())
    )
    async with on_air("record://", tmp_path) as rig:
        schedule = rig.programme.schedule
        await rig.play(0.5, [told(1, 6, " ".join(said), words)])
        schedule.pause()
        await rig.play(3)
        schedule.resume()
        await rig.play(2)
        schedule.skip()
        await rig.play(4)
    first, second = cues(*movies(tmp_path))
    assert [first[2], second[2]] == said[:2]
    assert (*first[:2], *second[:2]) == pytest.approx((0, 4.5, 5, 5.5), abs=0.03)


async def test_a_recorder_that_fails_leaves_no_file_open(tmp_path, monkeypatch):
    rig = Rig("record://", tmp_path, 0)
    task = asyncio.create_task(rig.output.run())
    await asyncio.sleep(0)
    await rig.play(3, flashes(9))
    assert str(tmp_path) in str(psutil.Process().open_files())
    monkeypatch.setattr(_recorder.Take, "add_sound", lambda *given: 1 / 0)

    async def ended():
        await rig.play(0.1, wait=False)
        return task.done()

    await until(ended, "the failure")
    assert isinstance(task.exception(), ZeroDivisionError)
    assert str(tmp_path) not in str(psutil.Process().open_files())


@pytest.mark.parametrize(
    "text", ["雨停了。猫出门了！" * 30, "x" * 500, "word " * 99, "！？", "", "🐉"]
)
def test_cues_are_short_and_lose_no_text(text):
    made = cues_of(Aired(told(1, 5, text), 0, None))
    assert "".join(cue.text for cue in made).replace(" ", "") == text.replace(" ", "")
    assert all(len(cue.text) <= 80 for cue in made)


async def test_a_long_story_is_split_and_nothing_is_overwritten(tmp_path, monkeypatch):
    monkeypatch.setattr(_recorder, "_LONGEST", 2 * SAMPLE_RATE)
    monkeypatch.setattr(_shelf, "datetime", SimpleNamespace(now=lambda zone: datetime(2030, 1, 2)))
    taken = tmp_path / "main-20300102-000000-1-story.vtt"
    taken.write_text("mine")
    async with on_air(f"record://{tmp_path}", tmp_path / "unused") as rig:
        await rig.play(5.5, [told(1, 5.5, "One long sentence.")])
    parts = sorted(tmp_path.glob("*.mp4"))
    assert [part.stem[-2:] for part in parts] == ["-2", "-3", "-4"] and taken.read_text() == "mine"
    assert sum(decode(part).frames for part in parts) == rig.frames
    assert cues(parts[1]) == [(0, 2, "One long sentence.")]


async def test_the_quota_takes_our_oldest_files_and_no_others(tmp_path, monkeypatch):
    quota = 120_000
    monkeypatch.setattr(_output, "_parse", lambda url: (None, quota))
    async with on_air("record://", tmp_path) as rig:
        await rig.play(1, [told(0, 1)])
    (oldest,) = movies(tmp_path)
    folder = oldest.parent
    shutil.copy(oldest, folder / f"{oldest.stem}-kept.mp4")
    (folder / "main-20200101-000000-1-holiday.mp4").write_bytes(bytes(quota))
    (folder / "main-link.mp4").symlink_to(oldest)
    (folder / "main-folder.mp4").mkdir()
    os.mkfifo(folder / "main-pipe.vtt")
    others = {*folder.iterdir()} - {oldest, oldest.with_suffix(".vtt")}
    async with on_air("record://", tmp_path) as rig:
        for story in range(1, 11):
            await rig.play(1.5, [told(story, 1.5)])
            assert sum(path.stat().st_size for path in {*folder.iterdir()} - others) <= quota
    ours = {*folder.iterdir()} - others
    kept = sorted(int(path.name.split("-")[3]) for path in ours if path.suffix == ".mp4")
    assert kept == list(range(kept[0], 11)) and 1 < kept[0] < 9 and len(ours) == 2 * len(kept)
    assert all(map(os.path.lexists, others))


async def test_a_full_disk_shows_in_the_status_and_recording_resumes(tmp_path, monkeypatch):
    def full(descriptor, data):
        if len(data) < 100:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return os.write(descriptor, data[:-50])

    async with on_air("record://", tmp_path) as rig:
        await rig.play(3.4, flashes(18))
        monkeypatch.setattr(_shelf, "os", SimpleNamespace(**{**vars(os), "write": full}))
        await rig.play(6)
        assert rig.output.status.state == "retrying"
        assert "No space" in rig.output.status.detail
        monkeypatch.undo()
        await rig.play(8.6)
        assert rig.output.status.state == "live"
    before, after = movies(tmp_path)
    decode(before).assert_in_sync(2)
    decode(after).assert_in_sync(2)


async def test_a_folder_that_cannot_be_made_is_tried_again(tmp_path):
    (tmp_path / "recordings").write_text("in the way")
    async with on_air("record://", tmp_path) as rig:
        await rig.play(1, flashes(8))
        assert rig.output.status.state == "retrying"
        (tmp_path / "recordings").unlink()
        await rig.play(7)
        assert rig.output.status.state == "live"


async def test_a_hanging_disk_holds_up_nothing_and_recording_resumes(tmp_path, monkeypatch):
    mended = threading.Event()

    def hang(descriptor, data):
        mended.wait(120)
        return os.write(descriptor, data)

    monkeypatch.setattr(offload, "_MAX_WAITING", 400)
    monkeypatch.setattr(offload, "_STOP_S", 1)
    monkeypatch.setattr(_shelf, "os", SimpleNamespace(**{**vars(os), "write": hang}))
    async with on_air("record://", tmp_path) as rig:
        await rig.play(10, [*flashes(9, story=1), told(2, 9)], wait=False)
        assert rig.output.status.detail == "the disk is not keeping up"
        assert rig.output._offload._waiting.qsize() <= 400
        mended.set()
        await rig.caught_up()
        await rig.play(3.5)
        assert rig.output.status.state == "live"
        before, after = movies(tmp_path)
        mended.clear()  # Stopping does not wait for the disk either.
    decode(before).assert_in_sync(2)
    assert "-2-story" in after.name and decode(after).frames >= 15
    mended.set()


KILLED = """
import asyncio, pathlib, sys
from tests.recording.rig import flashes, on_air
async def main():
    async with on_air("record://", pathlib.Path(sys.argv[1])) as rig:
        while True:
            await rig.play(1, flashes(1, rig.frames, text="The fox came back."))
asyncio.run(main())
"""


async def test_it_plays_after_sigkill(tmp_path):
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED, tmp_path, cwd=ROOT)
    try:
        await until(lambda: any(f.stat().st_size > 700 for f in tmp_path.rglob("*.vtt")), "cues")
    finally:
        process.kill()
        await process.wait()
    (movie,) = movies(tmp_path)
    decode(movie).assert_in_sync(3)
    assert cues(movie)[0][2] == "The fox came back."


@pytest.mark.parametrize(
    "rest",
    ["", "//folder", "///a%00b", "//?quota=1", "//?quota_gb=1&quota_gb=2"]
    + [f"//?quota_gb={each}" for each in ("", "0", "-1", "nan", "inf", "lots")],
)
def test_check_refuses_a_bad_url(rest):
    RecordingOutput.check("RECORD:///my%20films?quota_gb=0.5")
    with pytest.raises(ValueError, match=r"record://|quota_gb"):
        RecordingOutput.check(f"record:{rest}")


def test_titles_become_short_safe_names():
    assert slug("../..\\a/b\0:*?\n") == "a-b" and slug("🐉") == "story"
    assert len(slug("森" * 300).encode()) <= 80


async def test_the_card_between_shows_is_not_recorded(tmp_path):
    async with on_air("record://", tmp_path) as rig:
        rig.programme.schedule.complete = True
        await rig.play(6, [told(1, 2, "First.")])
        await rig.play(2, [replace(told(1, 2, "Later."), seq=2)])
    first, second = movies(tmp_path)
    assert [text for movie in (first, second) for *_, text in cues(movie)] == ["First.", "Later."]
    assert len(decode(first).sound) + len(decode(second).sound) < 4.7 * SAMPLE_RATE


async def test_a_rerun_is_not_recorded_again(tmp_path):
    again = replace(told(1, 3, "Again."), seq=2, rerun=True)
    async with on_air("record://", tmp_path) as rig:
        await rig.play(7, [told(1, 2, "First."), again, replace(told(1, 2, "Later."), seq=3)])
    first, second = movies(tmp_path)
    assert [text for movie in (first, second) for *_, text in cues(movie)] == ["First.", "Later."]
    assert len(decode(first).sound) + len(decode(second).sound) < 4.7 * SAMPLE_RATE
