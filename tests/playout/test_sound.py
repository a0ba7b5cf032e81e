import io
import subprocess
import wave
from itertools import islice, repeat

import av
import numpy as np
import pytest

from stages.encoding.ogg import ogg_opus
from stages.playout.mixer import Mixer
from stages.playout.music import play_folder
from stages.playout.programme import BLOCK, Programme
from stages.playout.tracks import play_track
from stages.segment import SAMPLE_RATE, Speech
from tests.playout.media import pitch, segment_of, tone, write_tone


def listen(programme, mixer, seconds):
    pcm = b"".join(mixer.mix(programme.step()) for _ in range(round(seconds * 50)))
    return np.frombuffer(pcm, "<i2").astype(int)


def steady(level):
    return repeat(np.full(BLOCK, level, np.int16))


def test_speech_comes_out_unchanged_and_without_gaps():
    parts = [tone(0.0131), b"", tone(0.5007, 300), tone(0.04, 700)]
    programme = Programme(30)
    for seq, pcm in enumerate(parts):
        programme.schedule.add(segment_of(seq, pcm))
    heard = listen(programme, Mixer(), 1).astype("<i2").tobytes()
    assert heard == b"".join(parts).ljust(len(heard), b"\0")


def test_pause_resume_and_skip_do_not_click():
    programme, mixer = Programme(30), Mixer()
    programme.schedule.add(segment_of(0, tone(2, hz=62.5)))
    heard = [listen(programme, mixer, 0.02)]
    for command in ("pause", "resume", "skip"):
        getattr(programme.schedule, command)()
        heard.append(listen(programme, mixer, 0.04))
    assert heard[0][-1] > 10_000 and not heard[1][BLOCK:].any()
    assert np.abs(np.diff(np.concatenate(heard))).max() < 300


def test_music_ducks_smoothly_and_stops_in_a_pause():
    programme, mixer = Programme(30), Mixer(steady(10_000), 0.5)
    before = listen(programme, mixer, 4)
    programme.schedule.add(segment_of(0, tone(1)))
    during = listen(programme, mixer, 1) - np.frombuffer(tone(1), "<i2")
    after = listen(programme, mixer, 5)
    programme.schedule.pause()
    paused = listen(programme, mixer, 1)
    ends = [part[-1] for part in (before, during, after, paused)]
    assert ends == pytest.approx([5000, 1500, 5000, 0], abs=30)
    assert np.abs(np.diff(np.concatenate([before, during, after, paused]))).max() <= 3


def test_music_plays_between_shows_but_not_while_the_channel_is_off():
    programme, mixer = Programme(30), Mixer(steady(10_000), 0.5)
    programme.schedule.complete = True
    assert listen(programme, mixer, 4)[-1] == pytest.approx(5000, abs=30)
    programme.off = True
    assert listen(programme, mixer, 1)[-1] == 0


@pytest.mark.parametrize("level", [32767, -32768])
def test_the_mix_never_clips(level):
    programme, mixer = Programme(30), Mixer(steady(level), 1.0)
    listen(programme, mixer, 4)
    voice = np.frombuffer(tone(1, level=0.95), "<i2")
    programme.schedule.add(segment_of(0, voice.tobytes()))
    music = (listen(programme, mixer, 1) - voice) * np.sign(level)
    assert 1000 < music.min() <= music.max() <= 32767 - voice.max()


def test_a_folder_is_shuffled_and_looped_and_bad_files_are_skipped(tmp_path, caplog):
    (tmp_path / "album").mkdir()
    write_tone(tmp_path / "a.WAV", 500, rate=22_050)
    write_tone(tmp_path / "album" / "b: ü.Flac", 1000, rate=44_100)
    write_tone(tmp_path / "c.wav", 1500, rate=48_000)
    (tmp_path / "broken.mp3").write_bytes(b"not music")
    (tmp_path / "cover.jpg").write_bytes(b"not music")
    with wave.open(str(tmp_path / "empty.wav"), "wb") as empty:
        empty.setparams((1, 2, 8000, 0, "NONE", ""))
    order = [round(pitch(block)) for block in islice(play_folder(tmp_path), 0, 5 * 3 * 20, 5)]
    rounds = [tuple(order[at : at + 3]) for at in range(0, 60, 3)]
    assert all(sorted(each) == [500, 1000, 1500] for each in rounds)
    assert len(set(rounds)) > 1 and np.diff(order).all()
    assert caplog.text.count("broken.mp3:") == 1 and "cover" not in caplog.text


def write_sound(path, formula, seconds, *options):
    source = ["-f", "lavfi", "-i", f"aevalsrc='{formula}':d={seconds}:s=8000"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *options, path], check=True, timeout=60)
    return path


def decibels(blocks):
    return 10 * np.log10(np.mean((np.concatenate(blocks) / 32768) ** 2))


@pytest.mark.parametrize("second", [("-ar", "22050"), ("-ar", "44100", "-ac", "2")])
def test_two_files_joined_into_one_are_played_whole(tmp_path, second):
    tag = ("-metadata", f"comment={'la ' * 2000}", "-write_id3v1", "1")
    parts = [
        write_sound(tmp_path / "a.mp3", "sin(2*PI*500*t)/4", 1, "-ar", "44100", "-ac", "2", *tag),
        write_sound(tmp_path / "b.mp3", "sin(2*PI*1000*t)/4", 1, *second, *tag),
    ]
    (tmp_path / "both.mp3").write_bytes(b"".join(part.read_bytes() for part in parts))
    blocks = list(play_track(tmp_path / "both.mp3"))
    assert len(blocks) * BLOCK / SAMPLE_RATE == pytest.approx(2, abs=0.2)
    assert [pitch(blocks[at]) for at in (20, -20)] == pytest.approx([500, 1000], abs=30)


def test_linked_folders_are_played_once_a_round(tmp_path):
    for name, hz in (("music", 500), ("elsewhere", 1000)):
        (tmp_path / name).mkdir()
        write_tone(tmp_path / name / "a.wav", hz)
    (tmp_path / "music/album").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "music")
    order = [round(pitch(block)) for block in islice(play_folder(tmp_path / "music"), 0, 40, 5)]
    assert order in ([500, 1000] * 4, [1000, 500] * 4)


@pytest.mark.parametrize(
    ("name", "level", "seconds"),
    [("loud.wav", "0.9", 2), ("quiet.ogg", "0.03", 2), ("slow-start.mp3", "0.6*gt(t,22)", 30)],
)
def test_files_are_levelled(tmp_path, name, level, seconds):
    path = write_sound(tmp_path / name, f"{level}*sin(2*PI*500*t)", seconds)
    assert decibels(list(play_track(path))[-60:-10]) == pytest.approx(-18, abs=1)


def test_levelling_neither_clips_a_late_peak_nor_raises_hiss(tmp_path):
    formula = "(0.03+0.8*between(t,39.5,39.9))*sin(2*PI*500*t)"
    blocks = list(play_track(write_sound(tmp_path / "peak.wav", formula, 40)))
    assert decibels(blocks[-20:-10]) == pytest.approx(-3, abs=0.2)
    hiss = write_sound(tmp_path / "hiss.wav", "0.001*sin(2*PI*500*t)", 1)
    assert decibels(list(play_track(hiss))) < -42


def test_a_missing_folder_is_silent_until_it_has_music(tmp_path, caplog):
    blocks = play_folder(tmp_path / "music")
    assert not np.any(list(islice(blocks, 4000)))
    assert len(caplog.records) == 1 and "music.folder" in caplog.text
    (tmp_path / "music").mkdir()
    write_tone(tmp_path / "music" / "a.wav", 500)
    assert np.any(list(islice(blocks, 1500)))


@pytest.mark.parametrize("seconds", [0, 1.2345])
def test_ogg_opus_keeps_length_and_pitch(seconds):
    with av.open(io.BytesIO(ogg_opus(Speech(tone(seconds))))) as file:
        assert (file.format.name, file.streams.audio[0].codec.name) == ("ogg", "opus")
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert len(samples) / SAMPLE_RATE == pytest.approx(seconds, abs=0.021)
    assert not seconds or pitch(samples) == pytest.approx(440, abs=2)
