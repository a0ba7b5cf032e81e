"""`render` and `export` into videos and sound files, read back with the ffmpeg program."""

import asyncio
import json
import re
import subprocess
from contextlib import closing

import numpy as np
import pytest
import yaml

from daemon.app.episode import Script, episode
from daemon.config.schema import ChannelSettings
from daemon.config.sections.history import HistorySettings
from daemon.store.journal import Journal
from daemon.store.records import Airing
from daemon.store.store import Store
from rigs.network import ROOT
from rigs.running import STORYCAST
from stages.playout.movie import SOUND_FORMATS
from stages.segment import SAMPLE_RATE
from tests.playout.media import SMALL, flat_picture, pitch, segment_of, tone

BOOK = """# The Lamp

Mira lit the lamp & waited.

# The Boat

A boat came in at dawn.

# The Bell

Nobody rang the bell.
"""
AT = "2030-01-02T03:04:05Z"


def ffmpeg(path, *output):
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", *output, "-"]
    result = subprocess.run(command, capture_output=True, check=True, timeout=60)
    assert not result.stderr
    return result.stdout


def probe(path):
    command = ["ffprobe", "-v", "error", "-show_format", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)


def sound(path):
    return np.frombuffer(ffmpeg(path, "-f", "f32le", "-ar", str(SAMPLE_RATE)), "<f4")


def pitches(samples):
    """Of the middle of each second."""
    seconds = range(0, len(samples) - SAMPLE_RATE // 2, SAMPLE_RATE)
    return [round(pitch(samples[at + 12_000 : at + 36_000]), -1) for at in seconds]


def colours(path):
    """Which of red, green and blue leads, in the middle of each second."""
    frames = ffmpeg(path, "-vf", "fps=1,scale=1:1", "-f", "rawvideo", "-pix_fmt", "rgb24")
    return "".join("rgb"[at] for at in np.frombuffer(frames, np.uint8).reshape(-1, 3).argmax(1))


@pytest.fixture
def storycast(tmp_path):
    def run(*words, image="sketch", speech="en_US-ljspeech-medium"):
        video = {"width": 320, "height": 180, "fps": 10, "crossfade_s": 0}
        config = {
            "state_dir": str(tmp_path),
            "models": {
                "image": [{"backend": image, "width": 320, "height": 184}],
                "speech": [{"backend": "piper", "model": speech}],
            },
            "channels": {"main": {"read": "story.txt", "video": video}},
        }
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        command = [STORYCAST, words[0], "-c", tmp_path / "config.yaml", *words[1:]]
        result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=200)
        return result.returncode, result.stdout + result.stderr

    (tmp_path / "story.txt").write_text(BOOK)
    return run


@pytest.mark.parametrize("kind", SOUND_FORMATS)
def test_each_kind_of_sound_file_has_all_the_sound_and_no_picture(tmp_path, kind):
    path = tmp_path / f"a: story.{kind}"
    with episode(path, kind, ChannelSettings(video=SMALL)) as movie:
        for seq, hz in enumerate((300, 500)):
            movie.write(segment_of(seq, tone(1, hz), flat_picture("red")))
    assert [stream["codec_type"] for stream in probe(path)["streams"]] == ["audio"]
    assert len(samples := sound(path)) / SAMPLE_RATE == pytest.approx(2, abs=0.05)
    assert pitches(samples) == [300, 500]


def test_an_interrupted_episode_keeps_its_start_and_spares_the_earlier_files(tmp_path):
    earlier = [tmp_path / name for name in ("a.mp3", "a.vtt", "a.transcript.txt")]
    for path in earlier:
        path.write_text("earlier")
    script, segment = Script(), segment_of(1, tone(1), text="A <b> --> c.", story=4)
    making = episode(earlier[0], "mp3", ChannelSettings(), script=script)
    with pytest.raises(KeyboardInterrupt), making as movie:
        script.add(segment)
        movie.write(segment)
        raise KeyboardInterrupt
    assert [path.read_text() for path in earlier] == ["earlier"] * 3
    assert pitches(sound(tmp_path / "a.partial.mp3")) == [440]
    assert b"A <b> --> c." in ffmpeg(tmp_path / "a.partial.vtt", "-c:s", "text", "-f", "srt")
    assert (tmp_path / "a.partial.transcript.txt").read_text() == "# Story 4\n\nA <b> --> c.\n"


def test_render_stops_after_whole_stories_with_subtitles_in_step(storycast, tmp_path):
    output = tmp_path / "story.mp3"
    status, said = storycast("render", "--stories", "2", "-o", output, image="diffusers")
    assert status == 0 and "image model" not in said
    assert (tmp_path / "story.txt").read_text() == BOOK
    assert (tmp_path / "story.transcript.txt").read_text() == BOOK[: BOOK.index("\n# The Bell")]
    subtitles = ffmpeg(tmp_path / "story.vtt", "-f", "srt").decode()
    cues = re.findall(r"00:00:(\S+) --> 00:00:(\S+)\n(.+)", subtitles.replace(",", "."))
    assert [cue[2] for cue in cues] == ["Mira lit the lamp & waited.", "A boat came in at dawn."]
    heard = np.flatnonzero(np.abs(sound(output)) > 0.03) / SAMPLE_RATE
    stories = np.split(heard, np.flatnonzero(np.diff(heard) > 2) + 1)
    for (start, end, _), times in zip(cues, stories, strict=True):
        assert float(start) == pytest.approx(times[0], abs=0.25)
        assert times[-1] <= float(end) < times[-1] + 1


def test_render_by_stories_ends_with_the_book(storycast, tmp_path):
    assert storycast("render", "--stories", "99", "-o", tmp_path / "all.WAV")[0] == 0
    assert (tmp_path / "all.transcript.txt").read_text() == BOOK
    assert probe(tmp_path / "all.WAV")["format"]["format_name"] == "wav"


def air(folder, segments, history=None):
    """One run of the daemon. As after a real stop, the segment that was on air is played again."""

    async def run():
        with closing(Store(folder)) as store:
            journal = Journal(store, "main", history or HistorySettings())
            resumed = await journal.resume()
            for item in resumed.items:
                journal.aired(segment_of(item.seq, b"", text=item.passage.text, story=1), AT)
            for segment in segments:
                journal.voiced(segment)
                if segment.picture:
                    journal.painted(segment.seq, segment.picture)
                journal.aired(segment, AT)
                journal.aired(segments[0], AT, Airing(100 + segment.seq, 1, "rerun"))
            store.post(lambda db: None).result(60)

    asyncio.run(run())


def told(seq, colour=None, story=1, **passage):
    picture = colour and flat_picture(colour)
    text = "The fox came home."
    return segment_of(seq, tone(1, 200 * seq), picture, text, story=story, title="Fox", **passage)


def test_export_gives_a_story_in_one_piece_across_a_restart(storycast, tmp_path):
    air(tmp_path, [told(1, "red"), told(2, "lime")])
    air(tmp_path, [told(3), told(4, "blue", closes_story=True), told(5, "red", story=2)])
    (tmp_path / "story.txt").unlink()
    for kind in ("mp4", "mp3"):
        status, said = storycast("export", "-o", path := tmp_path / f"fox.{kind}")
        assert status == 0 and "model" not in said
        assert pitches(sound(path)) == [200, 400, 600, 800]
        assert probe(path)["format"]["tags"]["title"] == "Fox"
    assert colours(tmp_path / "fox.mp4") == "rggb"


def test_export_makes_again_what_is_no_longer_kept(storycast, tmp_path):
    segments = [told(1, "red"), told(2, closes_story=True), told(3, story=2)]
    air(tmp_path, segments, HistorySettings(audio=2, pictures=1))
    status, said = storycast("export", "-o", path := tmp_path / "fox.mp4")
    assert status == 0 and "1 of 2 segments" in said and "painted again" in said
    samples = sound(path)
    assert pitches(samples[-SAMPLE_RATE:]) == [400]
    assert len(samples) > 2 * SAMPLE_RATE and samples[: -SAMPLE_RATE - 2000].std() > 0.03
    frame = ffmpeg(path, "-frames:v", "1", "-vf", "scale=16:9", "-f", "rawvideo")
    assert np.frombuffer(frame, np.uint8)[: 16 * 6].std() > 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("render", "-o", "a.mp4"), "--minutes, --stories"),
        (("render", "--stories", "0", "-o", "a.mp4"), "1 or more"),
        (("render", "--stories", "1", "-o", "no/such.mp3"), "a folder that exists"),
        (("export", "--format", "mp3", "-o", "a.html"), "no name for --format mp3"),
    ],
)
def test_a_mistake_gets_a_message(storycast, words, message):
    status, said = storycast(*words)
    assert status == 2 and message in said
