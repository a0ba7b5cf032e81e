import logging

import pytest

from rigs.failures import PATTERNS, endure
from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import simulated


@pytest.mark.timeout(900)
@simulated
async def test_days_of_every_pattern_of_failure_leave_no_gap_and_lose_nothing(tmp_path, caplog):
    caplog.set_level(logging.CRITICAL)
    channel = SimulatedChannel(tmp_path, segment_s=25)
    tally = await endure(channel, days=3, seed=1, restart_days=0.4)
    assert all(tally[pattern.__name__] >= 3 for pattern in PATTERNS)
    assert tally["days with no model"] == 1 and tally["starts"] >= 4
    assert tally["reported lost"] > 0
    assert tally["dead air, s"] == tally["starved"] == tally["missing"] == 0
    assert channel.counts["out of order"] == 0
