"""Playout on the real clock, and its pacing on a fake one."""

import asyncio
import threading
import time

import numpy as np
import pytest

from rigs.waiting import until
from stages.encoding.packets import Packet, Track
from stages.playout import playout as playout_module
from stages.playout.feed import Feed
from stages.playout.handover import Handover
from stages.playout.playout import Playout
from stages.playout.renderer import Renderer
from stages.playout.settings import MusicSettings
from stages.segment import SAMPLE_RATE
from tests.playout.media import (
    SMALL,
    collect,
    decode_audio,
    decode_video,
    pitch,
    running_playout,
    tone_segment,
    write_tone,
)


async def test_segments_air_on_the_loop_before_their_media():
    aired = []
    began = time.monotonic()
    async with running_playout(
        segments=[tone_segment(0, 0.5), tone_segment(1, 0.5)],
        on_aired=lambda each: aired.append((each.at_sample, threading.current_thread())),
    ) as playout:
        with playout.feed.subscribe(Track.SEGMENT, Track.OPUS) as subscription:
            packets = await collect(subscription, lambda packet: packet.pts >= 57_600)
    assert time.monotonic() - began >= 1.2
    assert aired == [(0, threading.main_thread()), (24_000, threading.main_thread())]
    assert next(packet for packet in packets if packet.pts >= 24_000).aired.segment.seq == 1
    assert pitch(decode_audio(packets)[1]) == pytest.approx(440, abs=3)
    assert playout.dead_air_s >= 0.2 and playout.buffer_s == 0
    await until(lambda: not [t for t in threading.enumerate() if t.name == "playout"])


async def test_a_late_joiner_decodes_a_picture_from_the_first_packet():
    def shows_picture(packet):
        top = np.frombuffer(packet.data[:32_000], np.uint8)
        return packet.track is Track.YUV and packet.pts > 60_000 and top.std() > 20

    async with running_playout(segments=[tone_segment(0, 30)]) as playout:
        with playout.feed.subscribe(Track.H264, Track.YUV) as early:
            await collect(early, shows_picture)
            with playout.feed.subscribe(Track.H264) as late:
                first = await collect(late, lambda packet: True)
    [(_, frame)] = decode_video(first)
    assert first[0].keyframe and frame.to_ndarray()[:100].std() > 15


async def test_a_stuck_subscriber_loses_only_its_own_data():
    async with running_playout(segments=[tone_segment(0, 30)]) as playout:
        feed = playout.feed
        with (
            feed.subscribe(Track.H264, Track.OPUS, limit=20) as stuck,
            feed.subscribe(Track.H264, Track.OPUS, limit=5000) as healthy,
        ):
            packets = await collect(healthy, lambda packet: stuck.dropped >= 60)
            resumed = await collect(stuck, lambda packet: packet.track is Track.H264)
    assert set(np.diff([each.pts for each in packets if each.track is Track.OPUS])) == {960}
    assert healthy.dropped == 0
    assert resumed[-1].keyframe and decode_video(resumed)


async def test_commands_take_effect_and_the_clock_runs_through_a_pause():
    async with running_playout(segments=[tone_segment(0, 90), tone_segment(1, 90)]) as playout:
        await until(lambda: playout.playing)
        playout.pause()
        buffer_s, now = playout.buffer_s, playout.now
        await until(lambda: playout.now > now + 4800)
        assert (playout.paused, playout.buffer_s) == (True, buffer_s)
        playout.skip()
        playout.resume()
        await until(lambda: playout.playing)
        assert (playout.playing.seq, playout.dead_air_s) == (1, 0)


async def test_music_plays_live_and_its_thread_ends(tmp_path):
    write_tone(tmp_path / "a.wav", 500)
    async with running_playout(music=MusicSettings(folder=tmp_path)) as playout:
        with playout.feed.subscribe(Track.PCM) as subscription:
            heard = await collect(subscription, lambda p: np.frombuffer(p.data, "<i2").max() > 200)
    assert pitch(np.frombuffer(heard[-1].data, "<i2")) == 500
    await until(lambda: not [t for t in threading.enumerate() if t.name == "music"])


async def test_an_error_in_the_thread_is_raised_from_run(monkeypatch):
    monkeypatch.setattr(Renderer, "audio", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await asyncio.wait_for(Playout(Feed(), SMALL, None, print).run(), 60)


async def test_a_stuck_loop_costs_frames_then_sound_but_no_segment():
    handover = Handover()
    for number in range(5000):
        handover.put([Packet(Track.OPUS, number)])
    handover.put([Packet(Track.SEGMENT, 5000)])
    assert not handover.has_room_for_video
    packets = await handover.take()
    assert len(packets) < 2000 and packets[-1].track is Track.SEGMENT
    assert handover.has_room_for_video


class Machine:
    """Stands in for time, the renderer and the hand-over. A frame costs what the test says."""

    has_room_for_video = True

    def __init__(self, monkeypatch, moving_s, still_s, suspend_s=0, wanted=Track, motion=True):
        self.now_s, self.blocks, self.frames = 0.0, [], []
        self.costs, self.suspend_s = {True: moving_s, False: still_s}, suspend_s
        monkeypatch.setattr(playout_module, "monotonic", lambda: self.now_s)
        feed = Feed()
        feed.wanted = frozenset(wanted)
        playout = Playout(feed, SMALL, None, print)
        playout.motion = motion
        playout._tick(self, self, self)
        self.wall_s, self.media_s = np.array(self.blocks).T

    def wait(self, seconds):
        self.now_s += seconds + (self.suspend_s if len(self.blocks) == 500 else 0)
        return len(self.blocks) >= 1000

    def audio(self, block):
        self.blocks.append((self.now_s, block.at_sample / SAMPLE_RATE))
        return []

    def video(self, moment, motion):
        self.now_s += self.costs[motion]
        self.frames.append(motion)
        return []

    def put(self, packets):
        pass


def test_a_fast_machine_gives_up_nothing(monkeypatch):
    machine = Machine(monkeypatch, 0.005, 0.002)
    assert machine.frames == [True] * 600
    assert machine.wall_s == pytest.approx(machine.media_s, abs=1e-6)


def test_the_drift_can_be_held_from_outside(monkeypatch):
    assert Machine(monkeypatch, 0.005, 0.002, motion=False).frames == [False] * 600


@pytest.mark.parametrize(("wanted", "wakes"), [([Track.SEGMENT], 200), ([Track.H264], 500)])
def test_the_clock_wakes_for_several_blocks_and_keeps_time(wanted, wakes, monkeypatch):
    machine = Machine(monkeypatch, 0, 0, wanted=wanted)
    assert len(set(machine.wall_s)) == wakes and len(machine.frames) >= 600
    assert machine.wall_s == pytest.approx(machine.media_s, abs=0.081)


def test_a_slow_machine_gives_up_motion_first(monkeypatch):
    machine = Machine(monkeypatch, 0.036, 0.015)
    assert len(machine.frames) == 600 and sum(machine.frames) < 60


@pytest.mark.parametrize("wanted", [Track, [Track.H264, Track.OPUS]])
def test_a_slower_one_gives_up_frames_and_never_sound(wanted, monkeypatch):
    machine = Machine(monkeypatch, 0.2, 0.1, wanted=wanted)
    assert 150 < len(machine.frames) < 210
    assert np.diff(machine.media_s) == pytest.approx(0.02)
    assert (machine.wall_s - machine.media_s).max() < 0.35


def test_there_is_no_burst_after_a_suspend(monkeypatch):
    machine = Machine(monkeypatch, 0.005, 0.002, suspend_s=3600)
    assert np.diff(machine.media_s) == pytest.approx(0.02)
    assert np.diff(machine.wall_s).min() > 0.015
