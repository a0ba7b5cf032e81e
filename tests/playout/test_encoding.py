"""The live renderer, stepped as fast as it goes, and the film."""

import json
import re
import subprocess

import av
import numpy as np
import pytest
from PIL import Image

from stages.encoding import repeats
from stages.encoding.packets import Track
from stages.encoding.repeats import Repeats
from stages.graphics.settings import VideoSettings
from stages.playout.feed import Feed
from stages.playout.mixer import Mixer
from stages.playout.movie import Movie
from stages.playout.programme import BLOCK, Programme
from stages.playout.renderer import Renderer
from stages.playout.settings import MusicSettings
from stages.segment import SAMPLE_RATE, VIDEO_RATE
from tests.playout.media import (
    CUTS,
    SMALL,
    brightness,
    decode_audio,
    decode_video,
    flash_and_beep,
    onsets,
    picture_of,
    pitch,
    segment_of,
    tone,
    tone_segment,
    write_tone,
)


class Rig:
    def __init__(self, video=CUTS, start_sample=0, segments=()):
        self.feed = Feed()
        self.feed.wanted = frozenset({Track.H264, Track.OPUS})
        self.programme = Programme(video.fps, start_sample)
        self.renderer = Renderer(self.feed, video, Mixer())
        self.add(segments)

    def add(self, segments):
        for segment in segments:
            self.programme.schedule.add(segment)

    def run(self, seconds):
        packets = []
        for _ in range(round(seconds * 50)):
            block = self.programme.step()
            packets += self.renderer.audio(block)
            packets += [each for moment in block.moments for each in self.renderer.video(moment)]
        return packets


def assert_in_step(video_times, light, sound, sound_start_s, expected_s):
    flashes = onsets(video_times, np.array(light) > 128)
    beeps = onsets(sound_start_s + np.arange(len(sound)) / SAMPLE_RATE, np.abs(sound) > 0.1)
    assert beeps == pytest.approx(expected_s, abs=0.01)
    assert flashes - 1 / 60 == pytest.approx(expected_s, abs=1 / 60 + 1e-4)


def assert_packets_in_step(packets, expected_s):
    frames, (first, sound) = decode_video(packets), decode_audio(packets)
    times = [pts / VIDEO_RATE for pts, _ in frames]
    light = [brightness(frame) for _, frame in frames]
    assert_in_step(times, light, sound, first / SAMPLE_RATE, expected_s)


def keyframe_times(packets):
    return [packet.pts / VIDEO_RATE for packet in packets if packet.keyframe]


@pytest.mark.parametrize("boundary_s", [1, 2**24 / 1e3, 2**31 / 1e3, 2**32 / 9e4, 2**33 / 9e4])
def test_flash_and_beep_stay_together_across_a_wrap(boundary_s):
    start = round((boundary_s - 1) * SAMPLE_RATE)
    packets = Rig(start_sample=start, segments=flash_and_beep() + flash_and_beep(2)).run(2)
    assert_packets_in_step(packets, start / SAMPLE_RATE + np.array([0.7, 1.7]))
    for track, step in ((Track.H264, 3000), (Track.OPUS, BLOCK)):
        assert set(np.diff([each.pts for each in packets if each.track is track])) == {step}


def test_a_gap_is_filled_and_what_follows_is_in_step():
    rig = Rig(segments=flash_and_beep())
    packets = rig.run(11)
    assert not np.any(np.abs(decode_audio(packets)[1][2 * SAMPLE_RATE :]) > 0.001)
    rig.add(flash_and_beep(2))
    packets += rig.run(1)
    assert_packets_in_step(packets, [0.7, 11.7])
    assert (len(packets), rig.programme.schedule.dead_air_s) == (12 * (30 + 50), 10)


def test_there_is_no_drift_after_hours():
    rig = Rig()
    wanted, rig.feed.wanted = rig.feed.wanted, frozenset()
    filler = bytes(2 * 480_007)
    rig.add(segment_of(seq, filler) for seq in range(720))
    rig.add(flash_and_beep(720))
    assert rig.run(2 * 3600) == []
    rig.feed.wanted = wanted
    assert_packets_in_step(rig.run(1.1), [720 * 480_007 / SAMPLE_RATE + 0.7])


def test_the_stream_is_what_webrtc_needs(tmp_path):
    packets = Rig(SMALL, segments=[tone_segment()]).run(6.5)
    assert keyframe_times(packets) == [0, 2, 4, 6]
    units = [packet for packet in packets if packet.track is Track.H264]
    for unit in units:
        kinds = {header[0] & 31 for header in re.findall(b"(?s)\0\0\1(.)", unit.data)}
        assert unit.data.startswith(b"\0\0\0\1")
        assert kinds - {6} == ({5, 7, 8} if unit.keyframe else {1})
    (tmp_path / "late.h264").write_bytes(b"".join(unit.data for unit in units[60:]))
    [stream] = probe(tmp_path / "late.h264")
    assert (stream["profile"], stream["has_b_frames"]) == ("Constrained Baseline", 0)
    assert {stream[f"color_{part}"] for part in ("space", "transfer", "primaries")} == {"bt709"}
    assert int(stream["nb_read_frames"]) == len(units) - 60


def test_keyframe_requests_are_met_but_coalesced():
    rig, packets = Rig(), []
    for _ in range(60):
        rig.feed.request_keyframe()
        packets += rig.run(0.02)
    assert keyframe_times(packets + rig.run(2)) == [0, 0.5, 1, 1.5]


def test_keyframes_are_rare_only_while_every_subscriber_asks_for_its_own():
    rig = Rig()
    with rig.feed.subscribe(Track.H264, asks_for_keyframes=True), rig.feed.subscribe(Track.PCM):
        assert keyframe_times(rig.run(11)) == [0, 10]
        with rig.feed.subscribe(Track.H264):
            assert keyframe_times(rig.run(5)) == [11, 13, 15]


@pytest.mark.parametrize("size", [(160, 90), (322, 182), (1280, 720)])
def test_repeats_leave_every_other_frame_as_x264_made_it(size, monkeypatch, tmp_path):
    def stream():
        video = VideoSettings(width=size[0], height=size[1], crossfade_s=0.2)
        rig = Rig(video, segments=[tone_segment(0, 1.2), tone_segment(1, 1.2)])
        return [packet for packet in rig.run(2.4) if packet.track is Track.H264]

    spliced = stream()
    monkeypatch.setattr(Repeats, "repeat", lambda self: b"")
    plain = stream()
    assert 15 < sum(not packet.data for packet in plain) < 60
    made = iter(decode_video([packet for packet in plain if packet.data]))
    for packet, (_, frame) in zip(plain, decode_video(spliced), strict=True):
        if packet.data:
            expected = next(made)[1].to_ndarray()
        assert (frame.to_ndarray() == expected).all()
    (tmp_path / "spliced.h264").write_bytes(b"".join(packet.data for packet in spliced))
    assert int(probe(tmp_path / "spliced.h264")[0]["nb_read_frames"]) == 72


def test_frame_numbers_have_no_gap():
    """FFmpeg hides a gap, where a browser's decoder asks for a keyframe."""
    packets = Rig(SMALL, segments=[tone_segment()]).run(2)
    heads = [int.from_bytes(p.data[5:7]) for p in packets if p.track is Track.H264][1:]
    assert [head >> 5 & 15 for head in heads] == [number % 16 for number in range(1, 60)]


def test_under_unknown_headers_every_frame_is_encoded(monkeypatch):
    monkeypatch.setattr(repeats, "_KNOWN_HEADERS", re.compile(b"never"))
    monkeypatch.delattr(Repeats, "_numbered")
    assert len(decode_video(Rig(segments=[tone_segment()]).run(1))) == 30


def test_a_still_picture_is_sharpened_at_a_low_bitrate_and_then_costs_few_bytes():
    video = CUTS.model_copy(update={"motion": False, "bitrate_kbps": 100})
    rig = Rig(video, segments=[tone_segment(0, 10)])
    rig.feed.wanted = frozenset({Track.H264, Track.YUV})
    packets = rig.run(6)
    drawn = np.frombuffer(packets[-1].data, np.uint8).astype(int)
    assert np.abs(decode_video(packets)[-1][1].to_ndarray().ravel() - drawn).mean() < 1.5
    assert sum(len(packet.data) < 12 for packet in packets) > 90


def test_the_hardest_picture_keeps_to_the_bitrate_and_the_burst():
    rng = np.random.default_rng(0)
    grain = [Image.fromarray(rng.integers(0, 255, (360, 640, 3), np.uint8)) for _ in range(2)]
    segments = [segment_of(seq, tone(1), picture_of(image)) for seq, image in enumerate(grain)]
    packets = Rig(VideoSettings(), segments=segments).run(2.5)
    sizes = [len(packet.data) for packet in packets if packet.track is Track.H264]
    assert sum(sizes) * 8 <= 3_000_000 * (2.5 + 0.3)
    assert max(sizes) < 128 * 1200  # What aiortc can send again after a loss.


@pytest.mark.parametrize("track", [Track.H264, Track.OPUS, Track.PCM, Track.YUV])
def test_only_what_is_wanted_is_made(track):
    rig = Rig()
    rig.feed.wanted = frozenset({track})
    packets = rig.run(0.1)
    assert {packet.track for packet in packets} == {track}
    if size := {Track.PCM: 2 * BLOCK, Track.YUV: 320 * 180 * 3 // 2}.get(track):
        assert {len(packet.data) for packet in packets} == {size}


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    result = subprocess.run(command, capture_output=True, check=True, timeout=60)
    assert not result.stderr
    return json.loads(result.stdout)["streams"]


def sound_of(path):
    with av.open(path) as file:
        frames = list(file.decode(audio=0))
    return frames[0].time, np.concatenate([frame.to_ndarray()[0] for frame in frames])


def test_a_movie_is_in_step_and_starts_fast(tmp_path):
    path = tmp_path / "a: story.mp4"
    with Movie(path, CUTS, None) as movie:
        for seq in (0, 2, 4):
            for segment in flash_and_beep(seq, 0.711, 0.3):
                movie.write(segment)
    assert movie.duration_s == pytest.approx(3.033)
    streams = probe(path)
    assert [stream["codec_name"] for stream in streams] == ["h264", "aac"]
    assert [float(stream["duration"]) for stream in streams] == pytest.approx([3.033] * 2, abs=0.05)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(path) as file:
        times, light = zip(*((f.time, brightness(f)) for f in file.decode(video=0)), strict=True)
    start_s, sound = sound_of(path)
    assert_in_step(times, light, sound, start_s, [0.711, 1.722, 2.733])


def test_an_interrupted_movie_still_plays_with_its_music(tmp_path):
    write_tone(tmp_path / "music.flac", 500)
    movie = Movie(tmp_path / "story.mp4", SMALL, MusicSettings(folder=tmp_path))
    with pytest.raises(KeyboardInterrupt), movie:
        movie.write(segment_of(0, tone(1, level=0)))
        raise KeyboardInterrupt
    assert int(probe(tmp_path / "story.mp4")[0]["nb_read_frames"]) == 30
    assert pitch(sound_of(tmp_path / "story.mp4")[1]) == pytest.approx(500, abs=2)


def test_a_movie_that_cannot_be_written_fails_at_once(tmp_path):
    with pytest.raises(OSError, match="nowhere"):
        Movie(tmp_path / "nowhere" / "story.mp4", SMALL, None).__enter__()
