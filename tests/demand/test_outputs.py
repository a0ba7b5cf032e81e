"""What each output does while its feed rests, and whom it counts as an audience."""

import asyncio

import pytest
from pydantic import SecretStr

from daemon.channel.outputs import OutputRunner
from rigs.waiting import until
from stages.outputs.hls import output as hls
from stages.outputs.protocol import OutputContext, OutputStatus
from stages.playout.feed import Feed
from tests.hls.test_hls import durations, numbers
from tests.recording.rig import TINY, decode, flashes, on_air


async def test_hls_begins_afresh_after_a_rest_with_a_short_segment(tmp_path, monkeypatch):
    async with on_air("hls://", tmp_path) as rig:
        await rig.play(5, flashes(5))
        assert not rig.output.watched
        before = numbers(rig.output.playlist())
        assert rig.output.watched
        monkeypatch.setattr(hls, "monotonic", lambda now=hls.monotonic: now() + 10)
        assert not rig.output.watched

        rig.feed.rest(True)
        await rig.play(30)
        assert (rig.feed.wanted, rig.output.status.state) == (set(), "resting")
        assert rig.output.playlist() is None and rig.output.segment(before[-1]) is None

        rig.feed.rest(False)
        await rig.play(5.5, flashes(6, first_seq=10))
        after = rig.output.playlist()
        (tmp_path / "a.ts").write_bytes(b"".join(map(rig.output.segment, numbers(after))))
    assert numbers(after)[0] > before[-1] and "#EXT-X-DISCONTINUITY\n" in after
    assert durations(after) == pytest.approx([1, 2, 2], abs=0.1)
    decode(tmp_path / "a.ts").assert_in_sync(5)


async def test_a_recording_is_closed_at_a_rest_and_holds_none_of_it(tmp_path):
    def movies():
        return sorted(tmp_path.rglob("*.mp4"), key=lambda path: path.stat().st_mtime_ns)

    async with on_air("record://", tmp_path) as rig:
        await rig.play(3, flashes(3, story=1))
        rig.feed.rest(True)
        await rig.play(30)
        assert (rig.feed.wanted, rig.output.status.state) == (set(), "resting")
        decode(*movies()).assert_in_sync(3)
        rig.feed.rest(False)
        await rig.play(2, flashes(2, first_seq=6, story=1))
    seconds = [decode(each).frames / TINY.fps for each in movies()]
    assert seconds == pytest.approx([3, 2], abs=0.1)


class Pushing:
    status = OutputStatus("pushing", "retrying")

    def __init__(self, url, context):
        pass

    async def run(self):
        await asyncio.Event().wait()


async def test_an_output_that_cannot_count_is_an_audience_while_it_is_live(tmp_path):
    runner = OutputRunner(OutputContext("main", Feed(), TINY, tmp_path))
    await runner.set([SecretStr("record://"), SecretStr(f"python://{__name__}:Pushing")])
    try:
        await until(lambda: len(runner.running()) == 2)
        recording, pushing = runner.running()
        recording._recorder.status = OutputStatus("record", "live")
        assert not runner.watched
        pushing.status = OutputStatus("pushing", "live")
        assert runner.watched
    finally:
        await runner.set(())
