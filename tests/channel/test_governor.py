"""A channel on a simulated machine, where motion and pictures take time from the text."""

from itertools import groupby

from daemon.channel.governor import Governor
from daemon.system.tasks import crew
from rigs.simulation import simulated
from tests.channel.rig import Rig


async def play_on(rig, seconds, turn_s):
    """A turn gives 33 s of speech. It takes `turn_s`, a fifth more with motion, and 4 s for each
    picture made since the last turn began. Returns the economy in each second."""
    writer, painter = rig.backends["text"][0], rig.backends["image"][0]
    seen, turns, pictures = [], writer.calls, painter.calls
    for _ in range(seconds):
        if writer.calls != turns:
            turns, pictures = writer.calls, painter.calls
        seen.append(economy := rig.flow.governor.economy)
        writer.job_s = turn_s * (1.2 if economy == "full" else 1) + 4 * (painter.calls - pictures)
        await rig.play(1)
    return seen


def steps(seen):
    return [economy for economy, _ in groupby(seen)]


@simulated
async def test_a_machine_that_keeps_up_gives_up_nothing():
    rig = Rig()
    async with crew() as tasks:
        rig.start(tasks)
        assert steps(await play_on(rig, 3600, turn_s=6)) == ["full"]


@simulated
async def test_motion_goes_first_then_pictures_and_the_voice_never_gaps():
    rig = Rig()
    async with crew() as tasks:
        rig.start(tasks)
        await play_on(rig, 300, turn_s=4)
        painter = rig.backends["image"][0]
        segments, pictures = rig.count, painter.calls
        seen = await play_on(rig, 3600, turn_s=24)
        assert steps(seen)[:3] == ["full", "no_motion", "fewer_pictures"]
        assert rig.schedule.dead_air_s == 0
        assert 0 < painter.calls - pictures < 0.9 * (rig.count - segments)

        assert (await play_on(rig, 3 * 3600, turn_s=4))[-1] == "full"


def test_a_machine_on_the_edge_does_not_stop_and_start_all_day():
    governor, buffer_s, seen = Governor(), 45.0, []
    for now in range(86_400):
        buffer_s = min(45, buffer_s + (-0.2 if governor.economy == "full" else 0.5))
        governor.observe(now, buffer_s, 45)
        seen.append(governor.economy)
    assert 4 < len(steps(seen)) < 60


def test_a_buffer_that_falls_for_another_reason_costs_nothing():
    governor = Governor()
    for now in range(600):
        if now % 15 == 0:
            governor.excuse()
        governor.observe(now, 10, 45)
    assert governor.economy == "full"
