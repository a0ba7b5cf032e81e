"""Several jobs in one worker, and several workers on one queue, in simulated time."""

import asyncio

import pytest

from daemon.models.jobs import SetAside
from rigs.simulation import (
    WEIGHTS,
    FakeBackend,
    Job,
    failing,
    now,
    remedies,
    running,
    simulated,
)
from stages.faults import Cause, Fault


def submit_all(model, *texts):
    jobs = (model.submit(Job(text), lambda rank=rank: -rank) for rank, text in enumerate(texts))
    return asyncio.gather(*jobs, return_exceptions=True)


@simulated
async def test_waiting_jobs_go_together_the_least_buffer_first():
    backend = FakeBackend("a", batch_size=4)
    async with running(backend) as (model, _):
        assert await submit_all(model, *"uvwxyz") == [("a", text) for text in "uvwxyz"]
        assert backend.batches == [[*"zyxw"], [*"vu"]]


@simulated
async def test_a_bad_job_in_a_batch_fails_alone():
    oversize = Fault("oversize", "too long", Cause.INPUT)
    backend = FakeBackend("a", failing(oversize, lambda _, job: "bad" in job.text), batch_size=4)
    async with running(backend) as (model, incidents):
        results = await submit_all(model, "bad 1", "fine", "bad 2", "good")
        assert [type(each) for each in results] == [SetAside, str, SetAside, str]
        assert remedies(incidents) == [["set_aside"]] * 2
        assert model.status().rebuilds == 0


@simulated
async def test_a_job_that_kills_a_batch_takes_no_other_with_it():
    crash = Fault("worker_exit", "abort", Cause.PROCESS)
    backend = FakeBackend("a", failing(crash, lambda _, job: job.text == "poison"), batch_size=4)
    async with running(backend) as (model, incidents):
        results = await submit_all(model, "one", "poison", "two")
        assert [type(each) for each in results] == [str, SetAside, str]
        assert all(text in incidents.all()[0].input for text in ("one", "poison", "two"))
        assert len(backend.batches) == 1


@pytest.mark.parametrize(("room", "lost"), [(3, 2), (1, 3)])
@simulated
async def test_batches_that_do_not_fit_in_memory_shrink_for_an_hour(room, lost):
    class Cramped(FakeBackend):
        async def launch(self, load, listener):
            worker = await super().launch(load, listener)
            call = worker.call

            async def call_within_room(request):
                if len(getattr(request, "jobs", ())) > self.room:
                    raise Fault("out_of_memory", "scripted", Cause.PROCESS)
                return await call(request)

            worker.call = call_within_room
            return worker

    backend = Cramped("a", batch_size=4)
    backend.room = room
    async with running(backend, FakeBackend("spare")) as (model, incidents):
        for _ in range(20):
            assert await submit_all(model, *"wxyz") == [("a", text) for text in "wxyz"]
        assert remedies(incidents) == [["restart"]] * lost
        backend.room = 4
        await asyncio.sleep(3600)
        await submit_all(model, *"wxyz")
        assert backend.batches[-1] == [*"zyxw"]


@simulated
async def test_no_result_of_a_batch_is_released_when_the_canary_fails():
    backend = FakeBackend("a", lambda worker, job: worker.depth, batch_size=4)
    async with running(backend) as (model, incidents):
        backend.worker.damage(WEIGHTS)
        assert await submit_all(model, *"xyz") == [0, 0, 0]
        assert remedies(incidents) == [["clone", "reload"]]


@simulated
async def test_replicas_work_side_by_side():
    async with running(FakeBackend("a"), replicas=3) as (model, _):
        began = now()
        assert await submit_all(model, *"uvwxyz") == [("a", text) for text in "uvwxyz"]
        assert round(now() - began) == 2
        assert (model.status().replicas, model.status().replicas_ready) == (3, 3)


@simulated
async def test_another_replica_takes_over_the_job_of_one_that_dies():
    backend = FakeBackend("a", lambda worker, job: worker.pid)
    async with running(backend, replicas=2) as (model, incidents):
        first, second = backend.alive
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(0.5)
        first.die()
        assert await asyncio.wait_for(job, 2) == second.pid
        status = model.status()
        assert (status.state, status.replicas_ready, status.pid) == ("healthy", 1, second.pid)
        assert "one replica is rebuilding" in status.detail
        assert incidents.all()[0].repair_s is None
        await asyncio.sleep(10)
        assert (incidents.all()[0].repair_s, model.status().replicas_ready) == (8, 2)


@simulated
async def test_a_replica_on_the_fallback_stands_by_while_another_is_well():
    best, spare = FakeBackend("best"), FakeBackend("spare")
    async with running(best, spare, replicas=2) as (model, _):

        async def no_room(load, listener):
            raise Fault("no_node", "scripted", Cause.UNAVAILABLE)

        best.launch = no_room
        best.worker.die()
        await asyncio.sleep(60)
        assert len(spare.alive) == 1
        assert await submit_all(model, *"xyz") == [("best", text) for text in "xyz"]
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(0.5)
        best.worker.die()
        assert await asyncio.wait_for(job, 2) == ("spare", "")


@simulated
async def test_a_channel_returns_to_the_replica_that_has_its_cache():
    backend = FakeBackend("a", lambda worker, job: worker.pid)
    async with running(backend, replicas=2) as (model, _):
        homes = await asyncio.gather(*(model.submit(Job(slot=slot)) for slot in "xy"))
        assert homes[0] != homes[1]
        for slot in "yyxxyx":
            assert await model.submit(Job(slot=slot)) == homes["xy".index(slot)]


@simulated
async def test_a_replica_that_was_down_takes_jobs_again():
    backend = FakeBackend("a", lambda worker, job: worker.pid)
    async with running(backend, replicas=2) as (model, _):

        async def no_room(load, listener):
            raise Fault("no_node", "scripted", Cause.UNAVAILABLE)

        backend.launch = no_room
        backend.worker.die()
        await asyncio.sleep(60)
        assert "one replica is down" in model.status().detail
        del backend.launch
        await asyncio.sleep(60)
        assert model.status().replicas_ready == 2
        assert len(set(await submit_all(model, *"xy"))) == 2


@simulated
async def test_another_fault_on_the_second_replica_is_an_incident_of_its_own():
    backend = FakeBackend("a")
    async with running(backend, replicas=2) as (model, incidents):
        first, second = backend.alive
        second.damage(WEIGHTS)
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(0.5)
        first.die()
        await job
        await asyncio.sleep(60)
        assert [each.fault for each in incidents.all()] == ["worker_killed", "canary_drift"]
        assert remedies(incidents) == [["restart"], ["clone", "reload"]]
        assert incidents.all()[0].repair_s == 8
        assert incidents.all()[1].repair_s
