"""Whole patterns of failure, in simulated time: none may starve the jobs or spin the healer."""

import asyncio
import logging
import random
from collections import Counter
from contextlib import suppress

import pytest

from daemon.healing.incidents import Incidents
from daemon.models.jobs import SetAside
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from rigs.simulation import (
    UNREACHABLE,
    FakeBackend,
    Job,
    failing,
    fake_model,
    now,
    remedies,
    running,
    simulated,
)
from stages.faults import Fault
from stages.segment import SAMPLE_RATE, Line, Speech
from stages.speech.protocol import SpeechJob
from stages.text.protocol import TextJob
from tests.healing.servers import BAD_GATEWAY, FakeServer

GARBAGE = Fault("gibberish", "scripted")
SENTENCES = "The fox went down to the harbour, and the boats were all asleep. " * 3
WORK = {
    "text": (TextJob("", "", "Go on."), SENTENCES),
    "speech": (SpeechJob((Line(SENTENCES),)), Speech(bytes(2 * 12 * SAMPLE_RATE))),
}


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.CRITICAL)


def dead(name):
    backend = FakeBackend(name)
    backend.outage = UNREACHABLE
    return backend


async def ask_for(seconds, model, job=None, rest_s=0):
    """The results of one job after another, with `None` for each that was set aside."""
    results = []
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while True:
                try:
                    results.append(await model.submit(job or Job()))
                except SetAside:
                    results.append(None)
                await asyncio.sleep(rest_s)
    return results


def done(results):
    return sum(each is not None for each in results)


@pytest.mark.parametrize("fault", [BAD_GATEWAY, GARBAGE], ids=["502", "garbage"])
@pytest.mark.parametrize("dead_fallback", [False, True])
@pytest.mark.parametrize("period", [2, 3, 4, 5, 7, 12, 25])
@simulated
async def test_jobs_get_the_good_answers_of_a_periodic_server(period, dead_fallback, fault):
    for phase in range(min(period, 3)):
        server = FakeServer("a", lambda n, phase=phase: n % period == phase, fault)
        async with running(server, *[dead("b")] * dead_fallback) as (model, _):
            results = await ask_for(40 * period, model)
        good_answers = len(server.requests) // period
        assert done(results) >= max(3, 0.3 * good_answers)
        assert fault is GARBAGE or None not in results


@simulated
async def test_a_server_that_fails_every_other_request_costs_no_rebuild_and_little_time():
    server = FakeServer("a", lambda n: n % 2 == 0)
    async with running(server, FakeBackend("b")) as (model, _):
        asking = asyncio.create_task(ask_for(100, model))
        states = set()
        while not asking.done():
            states.add(model.status().state)
            await asyncio.sleep(0.1)
        assert Counter(asking.result())["a", ""] > 65
        assert (states, model.status().rebuilds) == ({"healthy"}, 0)


@simulated
async def test_two_channels_share_a_server_that_fails_every_other_request():
    async with running(FakeServer("a", lambda n: n % 2 == 0)) as (model, _):
        shares = await asyncio.gather(ask_for(100, model), ask_for(100, model))
        assert min(map(done, shares)) > 30


@pytest.mark.parametrize(("bad", "good"), [(2, 2), (3, 2), (4, 3), (10, 10), (40, 5)])
@simulated
async def test_bursts_of_errors_lose_no_job(bad, good):
    server = FakeServer("a", lambda n: n % (bad + good) >= bad)
    async with running(server) as (model, _):
        results = await ask_for(60 * bad + 120, model)
    assert None not in results
    assert len(results) >= max(10, 0.45 * len(server.requests) * good / (bad + good))


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
@simulated
async def test_jobs_get_most_good_answers_of_a_server_that_fails_at_random(share):
    chance = random.Random(1)
    server = FakeServer("a", lambda n: chance.random() < share)
    async with running(server) as (model, _):
        results = await ask_for(1200, model)
    assert done(results) >= max(30, 0.7 * share * len(server.requests), 0.98 * len(results))


@pytest.mark.parametrize("period_s", [15, 30, 30.6, 31, 60])
@simulated
async def test_a_server_that_is_up_for_moments_is_caught_at_some(period_s):
    server = FakeServer("a", lambda n: now() > 600 and now() % period_s < 3)
    async with running(server) as (model, _):
        assert done(await ask_for(3600, model)) > 15


@pytest.mark.parametrize("flaw", ["repeats", "errors"])
@simulated
async def test_the_return_to_a_server_that_passes_its_probe_and_fails_its_work_backs_off(flaw):
    fault = {"repeats": Fault("repetition", "said before"), "errors": BAD_GATEWAY}[flaw]
    server, fallback = FakeServer("a", work=failing(fault, lambda *_: True)), FakeBackend("b")
    async with running(server, fallback) as (model, _):
        assert done(await ask_for(3600, model, rest_s=9)) > 300
        assert len(fallback.launches) <= 12
        await ask_for(3600, model, rest_s=9)
        assert len(fallback.launches) <= 16
        server.work = lambda worker, job: ("a", "mended")
        assert (await ask_for(1500, model, rest_s=9))[-50:] == [("a", "mended")] * 50
        # It has earned its trust back, so a short outage now costs a short absence.
        server.outage = UNREACHABLE
        await model.submit(Job())
        server.outage = None
        assert (await ask_for(30, model))[-1] == ("a", "mended")


@pytest.mark.parametrize(("restored", "job_waits"), [(0, False), (1, True), (2, False)])
@simulated
async def test_after_a_day_with_every_backend_down_any_is_found_in_a_minute(restored, job_waits):
    backends = [FakeServer("a"), FakeServer("b"), FakeBackend("c")]
    async with running(*backends) as (model, incidents):
        for backend in backends:
            backend.outage = UNREACHABLE
        job = asyncio.create_task(model.submit(Job()))
        await asyncio.sleep(5)
        if not job_waits:
            job.cancel()
        for _ in range(1000):
            await asyncio.sleep(86.4)
            assert model.status().state == "down"
        assert len(backends[0].requests) < 86_400 / 5
        backends[restored].outage = None
        await asyncio.sleep(60)
        status = model.status()
        assert (status.backend, job.done()) == ("abc"[restored], True)
        assert status.state == ("fallback" if restored else "healthy")
        assert [each.repair_s is None for each in incidents.all()] == [False]


@simulated
async def test_a_backend_that_was_blamed_for_its_jobs_is_offered_again_without_one():
    server = FakeServer("a", work=failing(GARBAGE, lambda *_: True))
    async with running(server) as (model, _):
        await ask_for(7, model)
        await asyncio.sleep(30)
        assert model.status().state == "down"
        await asyncio.sleep(40)
        assert model.status().state == "healthy"


def slow_server(kind, job_s):
    return FakeServer("slow", work=lambda *_: WORK[kind][1], job_s=job_s)


@pytest.mark.parametrize("kind", WORK)
@pytest.mark.parametrize(("job_s", "within_s"), [(240, 55), (20, 130)])
@simulated
async def test_a_slow_server_gives_way_to_the_next_backend(kind, job_s, within_s):
    fallback = FakeBackend("b", lambda *_: "quick")
    async with running(slow_server(kind, job_s), fallback, kind=kind) as (model, incidents):
        assert "quick" in await ask_for(within_s, model, WORK[kind][0])
        assert (incidents.all()[0].fault, remedies(incidents)[0]) == ("too_slow", ["next_backend"])
        results = await ask_for(7200, model, WORK[kind][0], rest_s=9)
        assert results.count("quick") > 500
        assert None not in results
        assert len(fallback.launches) <= 16


@pytest.mark.parametrize("kind", WORK)
@simulated
async def test_a_slow_server_with_no_next_backend_goes_on_working(kind):
    server = slow_server(kind, 100)
    async with running(server, kind=kind) as (model, incidents):
        assert done(await ask_for(3650, model, WORK[kind][0])) == 36
        assert [(each.fault, each.repair_s) for each in incidents.all()] == [("too_slow", None)]
        assert "too slow" in model.status().detail
        server.job_s = 1
        await ask_for(100, model, WORK[kind][0])
        assert [each.repair_s is None for each in incidents.all()] == [False]
        assert (model.status().detail, len(server.launches)) == ("", 1)


@pytest.mark.parametrize("silent", [False, True])
@simulated
async def test_a_slow_server_works_until_its_dead_fallback_is_back(silent):
    server, fallback = slow_server("text", 60), dead("b")
    server.silent, fallback.work = silent, lambda *_: "quick"
    async with running(server, fallback) as (model, _):
        assert done(await ask_for(3600, model, WORK["text"][0])) >= 58
        assert len(server.launches) == 2
        fallback.outage = None
        assert "quick" in await ask_for(180, model, WORK["text"][0])


@simulated
async def test_one_long_job_among_quick_ones_is_no_fault():
    server = slow_server("text", 5)
    async with running(server, FakeBackend("b")) as (model, incidents):
        for server.job_s in [5, 5, 5, 35] * 10:
            assert await model.submit(WORK["text"][0]) == SENTENCES
        assert incidents.all() == []


@simulated
async def test_a_local_model_on_a_busy_machine_is_not_rebuilt():
    local = FakeBackend("a", lambda *_: SENTENCES, job_s=100)
    async with running(local, FakeBackend("b")) as (model, incidents):
        assert await ask_for(3650, model, WORK["text"][0]) == [SENTENCES] * 36
        assert (incidents.all(), len(local.launches)) == ([], 1)


@pytest.mark.parametrize("trouble", ["at load", "in a job", "slow"])
@simulated
async def test_removing_a_model_closes_its_incidents_and_no_others(trouble):
    incidents = Incidents(Metrics(), lambda incident: None)
    server = slow_server("text", 100)
    server.outage = UNREACHABLE if trouble == "at load" else None
    model, _ = fake_model(server, incidents=incidents)
    other, _ = fake_model(dead("b"), kind="image", incidents=incidents)
    async with crew() as tasks:
        tasks.start("text", model.run())
        tasks.start("image", other.run())
        await asyncio.sleep(10)
        server.outage = None if trouble == "slow" else UNREACHABLE
        await ask_for(450, model, WORK["text"][0])
        await tasks.stop("text")
        model.dismiss_waiting()
        ends = {each.model: (each.remedy, each.repair_s is None) for each in incidents.all()}
    assert len(incidents.all()) == 2
    assert ends == {"text": ("removed", False), "image": ("next_backend", True)}
