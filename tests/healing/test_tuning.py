"""How a model gets onto its tuned runtime, and off it again, in simulated time."""

import asyncio

import pytest

from rigs.simulation import (
    PROCESS,
    UNREACHABLE,
    FakeBackend,
    Job,
    TunableBackend,
    now,
    remedies,
    running,
    simulated,
)
from stages.faults import Cause, Fault

CRASH = Fault("worker_exit", "illegal instruction", Cause.PROCESS)


@simulated
async def test_the_plain_model_works_without_a_pause_until_the_tuned_one_is_ready():
    backend = TunableBackend("a")
    async with running(backend) as (model, incidents):
        runtimes, notes = [], set()
        for _ in range(400):
            began = now()
            runtimes.append(await model.submit(Job()))
            assert now() - began < 1.1
            notes.add(model.status().tuning)
        assert runtimes == sorted(runtimes)
        assert (runtimes[300], runtimes[-1]) == ("plain", "tuned")
        assert "tuning: converting" in notes
        status = model.status()
        assert (status.runtime, status.tuning, status.rebuilds) == ("tuned", "", 0)
        assert (incidents.all(), len(backend.alive), backend.conversions) == ([], 1, 1)


@simulated
async def test_a_model_that_fails_its_trial_is_dropped_with_a_message(caplog):
    backend = TunableBackend("a", outcome=False)
    async with running(backend) as (model, _):
        pid = model.status().pid
        await asyncio.sleep(86_400)
        assert await model.submit(Job()) == "plain"
        assert (model.status().pid, backend.conversions) == (pid, 1)
        assert model.status().tuning == "the plain model stays: poor"
        assert "text model: the plain model stays: poor" in caplog.messages


@simulated
async def test_a_conversion_that_crashes_is_tried_three_times():
    backend = TunableBackend("a", outcome=CRASH)
    async with running(backend) as (model, incidents):
        await asyncio.sleep(30 * 86_400)
        assert (await model.submit(Job()), backend.conversions) == ("plain", 3)
        assert "given up: illegal instruction" in model.status().tuning
        assert incidents.all() == []


@simulated
async def test_a_fallback_is_tuned_too_and_a_return_ends_its_conversion():
    for away_s, expected in ((100, None), (1000, True)):
        server, local = FakeBackend("server", local=False), TunableBackend("local")
        server.outage = UNREACHABLE
        async with running(server, local) as (model, _):
            await asyncio.sleep(away_s)
            server.outage = None
            await asyncio.sleep(1000)
            assert (local.verdict, local.alive, model.status().tuning) == (expected, [], "")


@pytest.mark.parametrize(
    ("fault", "last"),
    [(Fault("nan", "scripted", Cause.NUMERIC), "restart"), (Fault("drift", ""), "reference")],
)
@simulated
async def test_the_plain_model_is_a_rung_and_the_tuned_one_gets_another_chance(fault, last):
    backend = TunableBackend("a")
    backend.verdict = True
    async with running(backend, FakeBackend("b")) as (model, incidents):
        backend.tuned_fails = fault
        backend.worker.damage(PROCESS, fault)
        assert await model.submit(Job()) == "plain"
        assert remedies(incidents)[0][-1] == last
        await asyncio.sleep(7200)
        assert "tried again in 2 h" in model.status().tuning
        backend.tuned_fails = None
        await asyncio.sleep(7200)
        assert await model.submit(Job()) == "tuned"


@simulated
async def test_a_converted_file_that_kills_every_worker_at_load_gives_way_to_the_plain_model():
    backend = TunableBackend("a")
    backend.verdict, backend.tuned_fails = True, CRASH
    async with running(backend) as (model, incidents):
        assert await model.submit(Job()) == "plain"
        assert remedies(incidents) == [["restart", "reference"]]


@simulated
async def test_a_tuned_form_that_never_loaded_cannot_keep_the_plain_model_from_restarting():
    backend = TunableBackend("a")
    backend.tuned_fails = CRASH
    async with running(backend) as (model, incidents):
        await asyncio.sleep(86_400)
        backend.worker.die()
        await asyncio.sleep(60)
        assert await asyncio.wait_for(model.submit(Job()), 60) == "plain"
        assert remedies(incidents) == [["restart", "reference"]]


@simulated
async def test_a_tuned_form_that_fails_its_first_check_gives_way_to_the_plain_model():
    backend = TunableBackend("a")
    backend.verdict, backend.tuned_fails = True, Fault("gibberish", "scripted")
    async with running(backend) as (model, incidents):
        assert await asyncio.wait_for(model.submit(Job()), 60) == "plain"
        assert remedies(incidents) == [["restart", "reference"]]


@simulated
async def test_a_longer_list_does_not_cost_the_tuned_model_its_next_chance():
    backend, spare = TunableBackend("a"), FakeBackend("b")
    backend.verdict, backend.tuned_fails = True, CRASH
    async with running(backend, spare=[spare]) as (model, _):
        backend.tuned_fails = None
        model.reconfigure([backend.spec, spare.spec])
        await asyncio.sleep(7200)
        assert await model.submit(Job()) == "tuned"


@simulated
async def test_with_tuning_off_nothing_is_converted_after_a_troubled_start():
    backend = TunableBackend("a")
    backend.spec = backend.spec.model_copy(update={"tuning": "off"})
    launch, crashes = backend.launch, [CRASH, CRASH]

    async def crash_twice(load, listener):
        if crashes:
            raise crashes.pop()
        return await launch(load, listener)

    backend.launch = crash_twice
    async with running(backend) as (model, _):
        await asyncio.sleep(86_400)
        assert (backend.conversions, model.status().tuning) == (0, "")
