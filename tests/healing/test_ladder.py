"""The healer and the model loop, with scripted faults in simulated time."""

import asyncio
from itertools import pairwise

import pytest

from daemon.models.jobs import SetAside
from rigs.simulation import (
    CLONE,
    PROCESS,
    UNREACHABLE,
    WEIGHTS,
    FakeBackend,
    Job,
    failing,
    now,
    remedies,
    running,
    simulated,
)
from stages.backend import ModelSpec
from stages.faults import Cause, Fault


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (CLONE, ["clone"]),
        (WEIGHTS, ["clone", "reload"]),
        (PROCESS, ["clone", "reload", "restart"]),
    ],
)
@simulated
async def test_the_ladder_is_climbed_only_as_far_as_needed(depth, expected):
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        backend.worker.damage(depth)
        assert await model.submit(Job("the fox")) == ("a", "the fox")
        await asyncio.sleep(0.1)
        assert remedies(incidents) == [expected]
        assert "the fox" in incidents.all()[0].input
        assert incidents.all()[0].repair_s > 0
        assert (model.status().state, model.status().rebuilds) == ("healthy", 1)
        assert not backend.worker.load.safe_precision


@simulated
async def test_an_incident_that_a_restart_cut_short_does_not_stay_open():
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        backend.worker.damage(CLONE)
        await model.submit(Job())
        backend.worker.die()
        await asyncio.sleep(0.1)
    assert [each.interrupted for each in incidents.all()] == [False, False]
    incidents.restore(incidents.all())
    assert [each.interrupted for each in incidents.all()] == [False, True]


@simulated
async def test_a_poisoned_process_is_replaced_at_once():
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        backend.worker.damage(PROCESS, Fault("device_error", "assert", Cause.PROCESS))
        await model.submit(Job())
        assert remedies(incidents) == [["restart"]]


@simulated
async def test_an_idle_worker_that_dies_is_replaced_before_the_next_job():
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        backend.worker.die()
        await asyncio.sleep(1)
        assert model.status().state == "rebuilding"
        assert incidents.all()[0].repair_s is None
        await asyncio.sleep(10)
        assert (model.status().state, model.status().pid) == ("healthy", backend.worker.pid)
        assert incidents.all()[0].repair_s == 8


@simulated
async def test_overflow_that_the_canary_misses_ends_in_safer_precision():
    nan = Fault("nan", "overflow", Cause.NUMERIC)
    backend = FakeBackend("a", failing(nan, lambda worker, job: not worker.load.safe_precision))
    async with running(backend) as (model, incidents):
        assert await model.submit(Job()) == "ok"
        assert remedies(incidents) == [["clone", "reload", "restart"]]


@simulated
async def test_a_fault_that_keeps_coming_back_gets_a_stronger_remedy():
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        for _ in range(4):
            backend.worker.damage(CLONE)
            await model.submit(Job())
        assert remedies(incidents) == [["clone"], ["clone"], ["reload"], ["restart"]]


@simulated
async def test_an_unlucky_prompt_gets_a_new_seed_and_no_rebuild():
    backend = FakeBackend("a", failing(Fault("flat", "dull"), lambda worker, job: job.seed == 5))
    async with running(backend) as (model, incidents):
        assert await model.submit(Job(seed=5)) == "ok"
        assert remedies(incidents) == [["retry"]]
        assert model.status().rebuilds == 0


@simulated
async def test_a_safety_checker_never_causes_a_rebuild():
    withheld = Fault("filtered", "withheld", Cause.FILTERED)
    backend = FakeBackend("a", failing(withheld, lambda worker, job: True))
    async with running(backend, kind="image") as (model, incidents):
        for _ in range(10):
            with pytest.raises(SetAside):
                await model.submit(Job())
        assert (incidents.all(), model.status().rebuilds) == ([], 0)


@simulated
async def test_a_job_that_kills_its_worker_twice_is_set_aside_alone(caplog):
    crash = Fault("worker_exit", "abort", Cause.PROCESS)
    backend = FakeBackend("a", failing(crash, lambda worker, job: job.text == "poison"))
    async with running(backend, FakeBackend("b")) as (model, incidents):
        jobs = [model.submit(Job(text)) for text in ("poison", "other")]
        poison, other = await asyncio.gather(*jobs, return_exceptions=True)
        assert isinstance(poison, SetAside)
        assert other == await model.submit(Job()) == "ok"
        assert remedies(incidents) == [["restart", "set_aside", "restart"]]
        assert any("set aside" in line and "poison" in line for line in caplog.messages)


@simulated
async def test_an_oversize_job_is_refused_after_one_call():
    too_long = Fault("oversize", "too long", Cause.INPUT)
    backend = FakeBackend("a", failing(too_long, lambda worker, job: True))
    async with running(backend) as (model, _):
        for _ in range(10):
            with pytest.raises(SetAside):
                await model.submit(Job())
        assert (backend.calls, model.status().rebuilds) == (10, 0)


@simulated
async def test_a_server_that_only_repeats_itself_loses_its_place():
    def fresh(result):
        if result[0] == "parrot":
            raise Fault("repetition", "said before")
        return result

    async with running(FakeBackend("parrot", local=False), FakeBackend("b")) as (model, _):
        for _ in range(2):
            with pytest.raises(SetAside):
                await model.submit(Job(), accept=fresh)
        assert await model.submit(Job(), accept=fresh) == ("b", "")


@simulated
async def test_the_fallback_serves_until_the_preferred_backend_is_well():
    first, second = FakeBackend("a", local=False), FakeBackend("b")
    async with running(first, second) as (model, incidents):
        first.outage = UNREACHABLE
        assert await model.submit(Job()) == ("b", "")
        assert remedies(incidents) == [["retry", "next_backend"]]
        assert model.status().state == "fallback"
        assert "the server is away" in model.status().detail
        await asyncio.sleep(3600)
        gaps = [round(later - earlier, 3) for earlier, later in pairwise(first.launches[1:])]
        assert gaps[:4] == sorted(gaps[:4])
        assert all(40 < gap < 60 for gap in gaps[4:])
        first.outage = None
        await asyncio.sleep(60)
        assert await model.submit(Job()) == ("a", "")
        assert (model.status().state, second.alive) == ("healthy", [])


@simulated
async def test_with_every_backend_down_it_keeps_trying_without_spinning():
    first, second = FakeBackend("a"), FakeBackend("b")
    first.outage = second.outage = UNREACHABLE
    async with running(first, second) as (model, incidents):
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(86_400)
        assert model.status().state == "down"
        assert 86_400 / 35 < len(first.launches) < 86_400 / 25
        assert len(incidents.all()) == 1
        assert len(incidents.all()[0].remedies) <= 16
        second.outage = None
        assert await asyncio.wait_for(job, 60) == ("b", "")


@simulated
async def test_a_worker_that_always_dies_young_is_restarted_ever_more_slowly():
    backend = FakeBackend("a", local=False)
    async with running(backend):
        for _ in range(36_000):
            await asyncio.sleep(0.1)
            if backend.alive and not backend.worker.death:
                backend.worker.die()
        assert len(backend.launches) < 3600 / 5


@simulated
async def test_retry_after_is_honoured():
    backend = FakeBackend("a", local=False)
    async with running(backend) as (model, _):
        backend.outage = Fault("rate_limited", "429", Cause.UNAVAILABLE, retry_after_s=40)
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(40)
        assert backend.calls == 1
        backend.outage = None
        assert await job == ("a", "")
        assert model.status().rebuilds == 0


@simulated
async def test_the_least_buffer_goes_first_and_a_failing_job_lets_others_by():
    order = []

    def work(worker, job):
        order.append(job.text)
        if job.text == "failing":
            raise Fault("flat", "dull")

    async with running(FakeBackend("a", work)) as (model, _):
        buffers = {"full": 44, "failing": 20, "low": 25}
        jobs = [model.submit(Job(name), lambda name=name: buffers[name]) for name in buffers]
        await asyncio.gather(*jobs, return_exceptions=True)
    assert order == ["failing", "low", "failing", "failing", "full"]


@simulated
async def test_a_model_is_swapped_only_once_its_successor_is_healthy():
    old, new = FakeBackend("old"), FakeBackend("new")
    new.outage = UNREACHABLE
    async with running(old, spare=[new]) as (model, _):
        model.reconfigure([new.spec])
        for _ in range(60):
            began = now()
            assert await model.submit(Job()) == ("old", "")
            assert now() - began < 1.1
        assert "the server is away" in model.status().detail
        new.outage = None
        await asyncio.sleep(120)
        assert await model.submit(Job()) == ("new", "")
        assert (old.alive, model.status().state, model.status().detail) == ([], "healthy", "")


@simulated
async def test_a_reload_revives_a_model_that_is_down():
    old, new = FakeBackend("old"), FakeBackend("new")
    old.outage = UNREACHABLE
    async with running(old, spare=[new]) as (model, _):
        await asyncio.sleep(600)
        model.reconfigure([new.spec])
        assert await asyncio.wait_for(model.submit(Job()), 12) == ("new", "")


@simulated
async def test_a_rebuild_on_request_reloads_the_weights():
    async with running(FakeBackend("a")) as (model, incidents):
        model.rebuild()
        await asyncio.sleep(5)
        assert (remedies(incidents), model.status().rebuilds) == ([["reload"]], 1)


@simulated
async def test_a_mistyped_new_model_costs_neither_the_working_one_nor_its_fallback():
    good, spare, typo = FakeBackend("good"), FakeBackend("spare"), FakeBackend("typo")
    typo.outage = UNREACHABLE
    async with running(good, spare, spare=[typo]) as (model, _):
        model.reconfigure([typo.spec, spare.spec])
        await asyncio.sleep(600)
        assert await model.submit(Job()) == ("good", "")

        model.reconfigure([typo.spec])
        good.outage = spare.outage = UNREACHABLE
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(600)
        good.outage = None
        assert await asyncio.wait_for(job, 60) == ("good", "")


@simulated
async def test_a_job_that_a_server_chokes_on_fails_alone():
    error = Fault("server_error", "500", Cause.UNAVAILABLE)
    backend = FakeBackend("a", failing(error, lambda worker, job: job.text), local=False)
    async with running(backend) as (model, _):
        for _ in range(3):
            with pytest.raises(SetAside):
                await model.submit(Job("poison"))
            assert await model.submit(Job()) == "ok"
        assert (len(backend.launches), model.status().rebuilds) == (1, 0)


@simulated
async def test_a_silent_server_gives_way_within_the_buffer():
    first, second = FakeBackend("a", local=False), FakeBackend("b")
    first.spec = ModelSpec(backend="a", url="http://127.0.0.1:1")
    async with running(first, second) as (model, incidents):
        assert first.worker.load.spec.stall_s == 20
        first.outage = Fault("stall", "no answer", Cause.UNAVAILABLE)
        assert await model.submit(Job()) == ("b", "")
        assert remedies(incidents) == [["next_backend"]]


@simulated
async def test_a_reload_cuts_short_the_wait_for_a_busy_server():
    old, new = FakeBackend("old", local=False), FakeBackend("new")
    async with running(old, spare=[new]) as (model, _):
        old.outage = Fault("rate_limited", "429", Cause.UNAVAILABLE, retry_after_s=300)
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(10)
        model.reconfigure([new.spec])
        assert await asyncio.wait_for(job, 12) == ("new", "")


@simulated
async def test_a_backend_whose_jobs_all_fail_is_down_until_one_succeeds():
    refusal = Fault("empty_reply", "only assistant talk")
    backend = FakeBackend("a", failing(refusal, lambda worker, job: job.text), local=False)
    async with running(backend) as (model, _):
        for _ in range(2):
            with pytest.raises(SetAside):
                await model.submit(Job("story"))
        await asyncio.sleep(60)
        assert model.status().state == "down"
        assert "only assistant talk" in model.status().detail
        await model.submit(Job())
        assert model.status().state == "healthy"


@simulated
async def test_another_fault_during_the_retry_is_an_incident_of_its_own():
    backend = FakeBackend("a")
    async with running(backend) as (model, incidents):
        backend.worker.damage(CLONE, Fault("nan", "scripted", Cause.NUMERIC))
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(2)
        backend.worker.damage(PROCESS, Fault("frozen", "scripted", Cause.PROCESS))
        assert await job == ("a", "")
        seen = [(each.fault, each.remedy, each.repair_s is None) for each in incidents.all()]
        assert seen == [("nan", "clone", False), ("frozen", "restart", False)]
