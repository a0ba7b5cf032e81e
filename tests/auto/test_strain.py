"""When a writer that never rests is found too slow."""

import pytest

from daemon.models.auto.strain import Strain


def falling(start_s, end_s, looks):
    return [start_s + (end_s - start_s) * look / (looks - 1) for look in range(looks)]


@pytest.mark.parametrize(
    ("buffers_s", "too_slow"),
    [
        (falling(45, 5, 300), True),
        (falling(45, 0, 45) + [0] * 60, True),
        ([30] * 60 + falling(30, 5, 25) + [30] * 60, False),
        (([30] * 90 + falling(30, 0, 35)) * 2, True),
        (([30] * 1900 + falling(30, 0, 35)) * 2, False),
        ([5, None] * 60, False),
    ],
    ids=["a slow fall", "a stall", "one dip", "a dip again", "dips far apart", "rests"],
)
def test_only_a_buffer_that_stays_low_or_dips_again_counts(buffers_s, too_slow):
    strain = Strain()
    assert any(map(strain.too_slow, buffers_s)) == too_slow
