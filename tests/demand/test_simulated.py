"""A whole on-demand channel in simulated time, with a writer that is slow to load and to write."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from daemon.api.commands import Play, Refused, Transport
from daemon.app import demand
from daemon.app.overview import overall_state
from daemon.system.tasks import crew
from rigs.simulated_channel import write
from rigs.simulated_schedule import SimulatedSchedule
from rigs.simulation import simulated
from tests.rating.test_channel import judge

UNLOAD_S = 60
NOON = "2027-03-03T12:00+00:00"


@pytest.fixture(autouse=True)
def fewer_looks(monkeypatch):
    monkeypatch.setattr(demand, "_LOOK_S", 0.5)


def channel(folder, load_s=20, **settings):
    rig = SimulatedSchedule(folder, NOON, judge=judge(), **{"on_demand": True, **settings})
    writer = rig.backends["text"]
    writer.job_s, launch = 6, writer.launch

    async def slowly(load, listener):
        await asyncio.sleep(load_s)
        return await launch(load, listener)

    writer.launch = slowly
    return rig


@asynccontextmanager
async def on_air(rig):
    async def note_states():
        while True:
            models = {kind: model.status() for kind, model in rig.models.items()}
            rig.states.add(overall_state(models, {"main": rig.status}, True))
            await asyncio.sleep(2)

    async with rig.on_air(), crew() as tasks:
        rig.states, channels = set(), {"main": rig.channel}
        following = demand.follow_demand(
            channels, rig.models, lambda name: rig.viewers, lambda: UNLOAD_S
        )
        tasks.start("demand", following)
        tasks.start("states", note_states())
        yield rig
        assert "degraded" not in rig.states
        assert (rig.status.dead_air_s, rig.status.rerun_s, rig.status.economy) == (0, 0, "full")


def loaded(rig):
    return {kind for kind, backend in rig.backends.items() if backend.alive}


async def unloaded(rig):
    async with asyncio.timeout(900):
        await asyncio.sleep(5)
        while any(model.status().state != "resting" for model in rig.models.values()):  # noqa: ASYNC110
            await asyncio.sleep(5)
    assert not loaded(rig)


async def watch(rig, seconds):
    came_at, rig.viewers = rig.clock(), 1
    await asyncio.sleep(seconds)
    rig.viewers = 0
    await asyncio.sleep(1)
    heard = rig.since(came_at)
    assert heard[0].at - came_at <= 2
    return heard


@pytest.mark.parametrize("load_s", [20, 70])
@simulated
async def test_each_viewer_goes_on_where_the_last_left_off(tmp_path, load_s):
    async with on_air(channel(tmp_path, load_s, buffer_s=20, reruns=False)) as rig:
        for seconds in (300, 4, 30, 300):
            await unloaded(rig)
            calls, aired, coming = rig.model_calls, len(rig.heard), rig.channel.buffer()[0]
            await asyncio.sleep(300)
            assert (rig.model_calls, len(rig.heard)) == (calls, aired)
            assert rig.status.resting and rig.status.buffer_s >= 20 + 3 * load_s
            assert (await watch(rig, seconds))[0].passage.text == coming.text
    assert [each.segment.seq for each in rig.heard] == list(range(1, len(rig.heard) + 1))


@simulated
async def test_no_model_goes_while_it_waits_for_another(tmp_path):
    rig = channel(tmp_path, load_s=2 * UNLOAD_S)
    rig.backends["text"].job_s = 2 * UNLOAD_S
    async with on_air(rig):
        await asyncio.sleep(5 * UNLOAD_S)
        assert [len(each.launches) for each in rig.backends.values()] == [1, 1, 1, 1]


@simulated
async def test_the_lead_is_given_up_while_somebody_stays(tmp_path):
    rig = channel(tmp_path)
    rig.backends["text"].job_s = 2
    async with on_air(rig):
        await unloaded(rig)
        await watch(rig, 400)
        assert rig.status.buffer_s < 70 and loaded(rig) == {*rig.backends}


@simulated
async def test_a_pause_is_apart_from_the_rest_and_both_outlast_a_restart(tmp_path):
    rig = channel(tmp_path)
    async with on_air(rig):
        rig.channel.transport(Transport(action="pause"))
        await unloaded(rig)
        coming = rig.channel.buffer()
    async with on_air(rig):
        await unloaded(rig)
        assert rig.channel.buffer()[: len(coming)] == coming
        rig.viewers = 1
        await asyncio.sleep(60)
        assert (rig.status.paused, rig.status.resting) == (True, False)
        rig.viewers = 0
        await asyncio.sleep(2)
        rig.channel.transport(Transport(action="resume"))
        await unloaded(rig)
        assert (rig.status.paused, rig.status.resting, rig.heard) == (False, True, [])
        await watch(rig, 10)


@simulated
async def test_a_suggestion_wakes_the_judge_alone_and_a_fact_wakes_nothing(tmp_path):
    rig, jobs = channel(tmp_path), []
    rig.backends["text"].work = lambda worker, job: jobs.append(job) or write(worker, job)
    async with on_air(rig):
        await unloaded(rig)
        for degrees in range(30):
            await rig.channel.set_fact("weather", f"{degrees} degrees")
            await asyncio.sleep(5)
        assert not loaded(rig)
        await rig.channel.suggest("a red kite", "viewer")
        assert loaded(rig) == {"rating"}
        await unloaded(rig)
        await watch(rig, 400)
        assert "29 degrees" in str(jobs) and "28 degrees" not in str(jobs)
        assert any("kite" in each.passage.text for each in rig.heard)


@simulated
async def test_a_judge_that_does_not_come_back_lets_nothing_through(tmp_path):
    async with channel(tmp_path).on_air() as rig:
        await asyncio.sleep(300)
        rig.models["rating"].review_need(False, 0)
        rig.take_away("rating")
        with pytest.raises(Refused, match="moderation is not available"):
            await rig.channel.suggest("a red kite", "viewer")


@simulated
async def test_a_dump_during_a_rest_is_made_good(tmp_path):
    async with on_air(channel(tmp_path)) as rig:
        await unloaded(rig)
        story = (await watch(rig, 20))[-1].passage.story
        await unloaded(rig)
        await rig.channel.dump(None, "operator")
        await unloaded(rig)
        assert all(each.passage.story > story for each in await watch(rig, 200))


@simulated
async def test_a_play_needs_no_audience_and_nothing_airs_after_it(tmp_path):
    async with on_air(channel(tmp_path, shows={"bedtime": {"gentle": True}})) as rig:
        await unloaded(rig)
        asked_at = rig.clock()
        rig.channel.programming.play(Play(show="bedtime"))
        await unloaded(rig)
        assert rig.heard[0].at - asked_at <= 3 and rig.status.resting
        assert {each.show for each in rig.heard} == {"bedtime"}
        assert [event.event for _, event in rig.events] == ["started", "ended"]


@pytest.mark.parametrize("on_demand", [False, True])
@simulated
async def test_the_models_go_while_it_is_off_and_the_next_show_is_on_time(tmp_path, on_demand):
    schedule = [{"at": "12:00"}, {"at": "12:08", "show": "off"}, {"at": "12:30", "show": "late"}]
    rig = channel(tmp_path, on_demand=on_demand, shows={"late": {}}, schedule=schedule)
    async with on_air(rig):
        rig.viewers = 1
        await rig.until("2027-03-03T12:25+00:00")
        assert rig.status.show == "off" and not loaded(rig)
        await rig.until("2027-03-03T12:29+00:00")
        assert loaded(rig) == {*rig.backends}
        due = rig.clock() + 60
        await asyncio.sleep(400)
        first = rig.since(due - 60)[0]
        assert 0 <= first.at - due <= 2 and first.passage.opens_story


@simulated
async def test_at_rest_it_follows_the_clock(tmp_path):
    schedule = [{"at": "12:00"}, {"at": "12:20", "show": "late"}, {"at": "12:40"}]
    async with on_air(channel(tmp_path, shows={"late": {}}, schedule=schedule)) as rig:
        for minute, show in ((10, None), (30, "late"), (50, None)):
            await rig.until(f"2027-03-03T12:{minute}+00:00")
            assert (rig.status.show, loaded(rig)) == (show, set())
            heard = await watch(rig, 100)
            assert heard[0].passage.opens_story and {each.show for each in heard} == {show}


@simulated
async def test_a_book_on_air_does_not_keep_the_writer(tmp_path):
    (book := tmp_path / "book.txt").write_text("The otter crossed the river again. " * 400)
    shows, schedule = {"book": {"read": book}}, [{"at": "0:00", "show": "book"}]
    async with on_air(channel(tmp_path, on_demand=False, shows=shows, schedule=schedule)) as rig:
        await asyncio.sleep(500)
        assert loaded(rig) == {*rig.backends} - {"text"} and len(rig.heard) > 20


@simulated
async def test_a_reload_turns_it_on_and_off(tmp_path):
    async with on_air(channel(tmp_path, on_demand=False, reruns=False)) as rig:
        await asyncio.sleep(300)
        await rig.reload(on_demand=True)
        await unloaded(rig)
        aired = len(rig.heard)
        await rig.reload(on_demand=False)
        await asyncio.sleep(300)
        assert len(rig.heard) > aired + 10 and loaded(rig) == {*rig.backends}
