import pytest
from hypothesis import given
from hypothesis import strategies as st

from stages.graphics.moment import NOTICE_S
from stages.playout.programme import BLOCK, Programme
from stages.playout.schedule import Schedule
from stages.segment import SAMPLE_RATE, Picture
from tests.playout.media import segment_of

SECOND = SAMPLE_RATE
A, B, C = (Picture(name.encode(), name) for name in "abc")


def schedule_of(*pictures):
    schedule = Schedule()
    for seq, picture in enumerate(pictures):
        schedule.add(segment_of(seq, bytes(2 * SECOND), picture))
    return schedule


@given(st.lists(st.integers(0, 500)), st.lists(st.integers(0, 700), min_size=1))
def test_the_step_size_changes_nothing(lengths, steps):
    whole, stepped = Schedule(7), Schedule(7)
    for seq, length in enumerate(lengths):
        for schedule in (whole, stepped):
            schedule.add(segment_of(seq, bytes(2 * length)))
    aired = whole.advance(sum(steps))
    assert [each for step in steps for each in stepped.advance(step)] == aired
    assert [each.at_sample for each in aired] == [7 + sum(lengths[:n]) for n in range(len(aired))]
    for schedule in (whole, stepped):
        assert schedule.now == 7 + sum(steps)
        assert schedule.buffer_s == max(0, sum(lengths) - sum(steps)) / SECOND
        assert schedule.dead_air_s == (max(0, sum(steps) - sum(lengths)) / SECOND if lengths else 0)


def test_dead_air_counts_from_the_first_segment_and_not_in_a_pause():
    schedule = Schedule()
    schedule.advance(9 * SECOND)
    schedule.add(segment_of(0, bytes(2 * SECOND)))
    schedule.advance(3 * SECOND)
    schedule.pause()
    schedule.advance(60 * SECOND)
    assert schedule.dead_air_s == 2


def test_a_pause_keeps_the_place():
    schedule = schedule_of(A, B)
    schedule.advance(SECOND // 4)
    schedule.pause()
    assert schedule.advance(10 * SECOND) == []
    assert (schedule.paused, schedule.playing.seq, schedule.buffer_s) == (True, 0, 1.75)
    schedule.resume()
    assert [each.at_sample for each in schedule.advance(SECOND)] == [11 * SECOND]


def test_skip_ends_only_the_playing_segment():
    schedule = schedule_of(A, B, C)
    schedule.advance(100)
    schedule.skip()
    schedule.skip()
    assert schedule.buffer_s == 2
    assert [(each.segment.seq, each.at_sample) for each in schedule.advance(1)] == [(1, 100)]
    assert schedule.dead_air_s == 0


def test_a_picture_joins_a_segment_that_is_waiting_or_yet_to_come():
    schedule = schedule_of(None, None, None)
    schedule.illustrate(1, A)
    schedule.illustrate(3, B)
    schedule.add(segment_of(3, bytes(2)))
    assert [each.on_screen for each in schedule.advance(9 * SECOND)] == [None, A, A, B]


def test_a_late_picture_shows_only_while_its_segment_is_on_air():
    schedule = schedule_of(None, None, None)
    schedule.advance(2 * SECOND + 1)
    schedule.illustrate(1, B)
    assert schedule.picture is None
    schedule.illustrate(2, C)
    assert schedule.picture == C


def test_the_clock_cannot_go_back():
    with pytest.raises(ValueError, match="-1"):
        Schedule().advance(-1)


def test_a_flood_of_notices_is_cut_short():
    programme = Programme(fps=1)
    for number in range(1000):
        programme.announce(str(number))
    moments = [moment for _ in range(50 * 60) for moment in programme.step().moments]
    shown = [moment.notice.text for moment in moments if moment.notice]
    assert shown == [text for text in "012345" for _ in range(int(NOTICE_S))]


@pytest.mark.parametrize("fps", [1, 7, 24, 30, 60])
def test_every_frame_falls_in_exactly_one_block(fps):
    programme = Programme(fps, start_sample=12_345)
    stamps = [moment.pts for _ in range(3 * SECOND // BLOCK) for moment in programme.step().moments]
    first = -(-12_345 * fps // SECOND)
    assert stamps == [frame * 90_000 // fps for frame in range(first, first + 3 * fps)]
