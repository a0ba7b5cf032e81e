"""Replicas, batches, tuning, reloads and faults, all at once and at random, in simulated time."""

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
    CLONE,
    PROCESS,
    UNREACHABLE,
    WEIGHTS,
    FakeBackend,
    Job,
    TunableBackend,
    running,
    simulated,
)
from stages.faults import Cause, Fault

CRASH = Fault("worker_exit", "scripted", Cause.PROCESS)


async def keep_asking(model, slot, chance):
    while True:
        with suppress(SetAside, TimeoutError):
            await asyncio.wait_for(model.submit(Job(slot=slot)), chance.choice([2, 60, 600]))
        await asyncio.sleep(chance.choice([0, 30]))


def cause_trouble(model, backends, chance):
    backend, dice = chance.choice(backends), chance.randrange(10)
    if dice == 0:
        backend.outage = chance.choice([None, None, UNREACHABLE])
    elif dice == 1:
        backend.tuned_fails = chance.choice([None, CRASH])
    elif dice == 2:
        model.reconfigure([each.spec for each in chance.sample(backends, chance.randint(1, 2))])
    elif dice == 3:
        model.rebuild()
    elif backend.alive and dice < 7:
        chance.choice(backend.alive).die()
    elif backend.alive:
        fault = Fault(chance.choice("xy"), "scripted", chance.choice([Cause.OUTPUT, Cause.NUMERIC]))
        chance.choice(backend.alive).damage(chance.choice([CLONE, WEIGHTS, PROCESS]), fault)


@pytest.mark.parametrize("seed", range(6))
@simulated
async def test_once_the_trouble_is_over_all_is_as_before(seed, caplog):
    caplog.set_level(logging.CRITICAL)
    chance = random.Random(seed)
    best, spare = TunableBackend("best"), FakeBackend("spare", batch_size=3)
    opened, closed = set(), Counter()

    def report(incident):
        opened.add(incident.id)
        closed[incident.id] += incident.repair_s is not None

    incidents = Incidents(Metrics(), report)
    async with running(best, spare, replicas=3, incidents=incidents) as (model, _):
        async with crew() as tasks:
            for slot in "wxyz":
                tasks.start(slot, keep_asking(model, slot, chance))
            for _ in range(200):
                await asyncio.sleep(chance.choice([0.1, 3, 30]))
                cause_trouble(model, [best, spare], chance)
            best.outage = spare.outage = best.tuned_fails = None
            model.reconfigure([best.spec, spare.spec])
            await asyncio.sleep(900)
        await asyncio.sleep(2 * 86_400)
        status = model.status()
        assert (status.state, status.backend, status.replicas_ready) == ("healthy", "best", 3)
        assert (len(best.alive), len(spare.alive)) == (3, 0)
        assert len(opened) > 20
        assert {closed[each] for each in opened} == {1}
