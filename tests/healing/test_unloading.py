"""A model that nothing needs leaves the memory, and comes back for any work."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from daemon.system.tasks import crew
from rigs.simulation import (
    UNREACHABLE,
    WEIGHTS,
    FakeBackend,
    Job,
    TunableBackend,
    remedies,
    running,
    simulated,
)

UNLOAD_S = 180
HOUR = 3600


@asynccontextmanager
async def unwatched(*backends, after_s=UNLOAD_S, **options):
    """Set `model.watched` to put a channel on air."""

    async def review():
        while True:
            model.review_need(model.watched, after_s)
            model.states.add(model.status().state)
            await asyncio.sleep(1)

    async with running(*backends, **options) as (model, incidents), crew() as tasks:
        model.watched, model.states = False, set()
        tasks.start("review", review())
        yield model, incidents


@pytest.mark.parametrize("replicas", [1, 3])
@simulated
async def test_it_rests_after_its_last_job_and_wakes_for_a_job_or_a_viewer(replicas):
    backend = FakeBackend("a")
    async with unwatched(backend, replicas=replicas) as (model, incidents):
        await asyncio.sleep(UNLOAD_S - 10)
        await model.submit(Job())
        await asyncio.sleep(UNLOAD_S - 10)
        assert len(backend.alive) == replicas
        await asyncio.sleep(20)
        assert (model.status().state, model.status().pid, backend.alive) == ("resting", None, [])

        assert await model.submit(Job("late")) == ("a", "late")
        await asyncio.sleep(UNLOAD_S + 10)
        assert not backend.alive
        model.watched = True
        await asyncio.sleep(HOUR)
        assert (len(backend.alive), len(backend.launches)) == (replicas, 3 * replicas)
        assert model.states == {"healthy", "resting", "loading"}
        assert (incidents.all(), model.status().rebuilds, model.load_s) == ([], 0, pytest.approx(8))


@simulated
async def test_without_a_time_it_stays_loaded():
    backend = FakeBackend("a")
    async with unwatched(backend, after_s=None) as (model, _):
        await asyncio.sleep(HOUR)
        assert model.states == {"healthy"}


@simulated
async def test_a_job_that_comes_as_it_is_unloaded_is_done():
    backend = FakeBackend("a")
    async with running(backend, replicas=2) as (model, _):
        for turns in range(12):
            model.review_need(False, 0)
            for _ in range(turns):
                await asyncio.sleep(0)
            assert await model.submit(Job("x")) == ("a", "x")
            await asyncio.sleep(10)
            assert len(backend.alive) == 2


@simulated
async def test_a_backend_that_went_during_the_rest_is_met_like_any_fault():
    first, second = FakeBackend("a"), FakeBackend("b")
    async with unwatched(first, second) as (model, incidents):
        await asyncio.sleep(2 * UNLOAD_S)
        first.outage = UNREACHABLE
        assert await model.submit(Job()) == ("b", "")
        assert remedies(incidents) == [["next_backend"]]
        await asyncio.sleep(2 * UNLOAD_S)
        tries, first.outage = len(first.launches), None
        await asyncio.sleep(HOUR)
        assert (model.status().state, len(first.launches), second.alive) == ("resting", tries, [])
        model.watched = True
        await asyncio.sleep(60)
        assert (model.status().state, model.spec) == ("healthy", first.spec)


@simulated
async def test_a_model_that_is_down_is_not_called_resting():
    backend = FakeBackend("a")
    backend.outage = UNREACHABLE
    async with unwatched(backend) as (model, _):
        await asyncio.sleep(HOUR)
        assert model.status().state == "down"
        backend.outage = None
        await asyncio.sleep(120)
        assert model.status().state == "resting"


@simulated
async def test_a_reload_loads_it_only_if_its_list_has_changed():
    old, new = FakeBackend("old"), FakeBackend("new")
    async with unwatched(old, spare=[new]) as (model, _):
        await asyncio.sleep(2 * UNLOAD_S)
        model.reconfigure([old.spec])
        await asyncio.sleep(60)
        assert len(old.launches) == 1
        model.reconfigure([new.spec])
        await asyncio.sleep(2 * UNLOAD_S)
        assert (model.status().state, model.spec) == ("resting", new.spec)
        assert not old.alive + new.alive


@simulated
async def test_a_drill_or_a_rebuild_is_carried_through_with_no_job(monkeypatch):
    async def sabotage(worker, fault, done):
        worker.damage(WEIGHTS)
        done.set_result(None)

    backend = FakeBackend("a")
    async with unwatched(backend) as (model, incidents):
        monkeypatch.setattr(model, "_damage", sabotage)
        await asyncio.sleep(2 * UNLOAD_S)
        await model.drill("corrupt_weights")
        await asyncio.sleep(2 * UNLOAD_S)
        model.rebuild()
        await asyncio.sleep(2 * UNLOAD_S)
        assert remedies(incidents) == [["clone", "reload"], ["reload"]]
        assert model.status().state == "resting"


@simulated
async def test_tuning_is_finished_first():
    backend = TunableBackend("a")
    async with unwatched(backend, after_s=20) as (model, _):
        await asyncio.sleep(HOUR)
        assert (backend.conversions, backend.alive) == (1, [])
        assert await model.submit(Job()) == "tuned"


@simulated
async def test_a_handover_does_not_wait_for_a_story_that_is_not_being_told():
    small, large = FakeBackend("small"), FakeBackend("large")
    async with unwatched(small, spare=[large]) as (model, _):
        await asyncio.sleep(2 * UNLOAD_S)
        await asyncio.wait_for(model.hand_over([large.spec]), UNLOAD_S + 10)
        await asyncio.sleep(10)
        assert (model.spec, small.alive, large.alive) == (large.spec, [], [])
