"""Whole patterns of failure, and a simulated channel's life among them."""

import asyncio
import itertools
import random
import sqlite3
from collections import Counter
from contextlib import closing
from unittest.mock import patch

from daemon.store import database
from rigs.simulation import UNREACHABLE, FakeWorker, now
from stages.faults import Cause, Fault

DAY_S = 86_400
BAD_GATEWAY = Fault("server_error", "scripted", Cause.UNAVAILABLE)
NONSENSE = Fault("repetition", "scripted", Cause.OUTPUT)


# Each pattern troubles some backends for `seconds`, and then leaves them as they were.


async def _with_work(backends, seconds, fails, fault):
    """They pass their probe, and fail real work whenever `fails()`."""
    sound = [each.work for each in backends]

    def faulty(work):
        def run(worker, job):
            if fails():
                raise fault.with_traceback(None)
            return work(worker, job)

        return run

    for backend in backends:
        backend.work = faulty(backend.work)
    await asyncio.sleep(seconds)
    for backend, work in zip(backends, sound, strict=True):
        backend.work = work


async def periodic(backends, seconds, chance):
    """As a balancer with a dead member does, to probes and work alike."""
    period = chance.randint(2, 4)
    calls = itertools.count()

    def flicker(call):
        async def run(worker, request):
            if worker.backend in backends and next(calls) % period == 0:
                await asyncio.sleep(0.1)
                raise BAD_GATEWAY.with_traceback(None)
            return await call(worker, request)

        return run

    with patch.object(FakeWorker, "call", flicker(FakeWorker.call)):
        await asyncio.sleep(seconds)


async def bursty(backends, seconds, chance):
    end = now() + seconds
    while now() < end:
        for outage in (UNREACHABLE, None):
            for backend in backends:
                backend.outage = outage
            await asyncio.sleep(chance.uniform(20, 400))


async def slow(backends, seconds, chance):
    usual = [each.job_s for each in backends]
    for backend in backends:
        backend.job_s = chance.uniform(12, 90)
    await asyncio.sleep(seconds)
    for backend, job_s in zip(backends, usual, strict=True):
        backend.job_s = job_s


async def first_fails_its_work(backends, seconds, chance):
    await _with_work(backends[:1], seconds, lambda: True, NONSENSE)


async def often_fails_its_work(backends, seconds, chance):
    await _with_work(backends, seconds, lambda: chance.random() < 0.4, NONSENSE)


PATTERNS = (periodic, bursty, slow, first_fails_its_work, often_fails_its_work)


async def _locked_store(channel, seconds):
    """By another connection, as a program with an open transaction does."""
    with closing(sqlite3.connect(channel.folder / database.FILE_NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        await asyncio.sleep(seconds)


async def _trouble(channel, pattern, kind, chance, tally):
    seconds = chance.uniform(3600, 5400)
    async with asyncio.TaskGroup() as tasks:
        if chance.random() < 0.3:
            tally["store locks"] += 1
            tasks.create_task(_locked_store(channel, chance.choice([30, 3000])))
        tasks.create_task(pattern(channel.backends[kind], seconds, chance))
        # What was made before the trouble has aired by then.
        await asyncio.sleep(1200)
        live = channel.counts["live"]
    tally[pattern.__name__] += 1
    tally["starved"] += channel.counts["live"] == live
    await asyncio.sleep(chance.choice([60, 600, 3600]))


async def _blackout(channel, tally):
    channel.take_away()
    await asyncio.sleep(DAY_S)
    channel.bring_back()
    live = channel.counts["live"]
    await asyncio.sleep(1200)
    tally["days with no model"] += 1
    tally["starved"] += channel.counts["live"] == live


async def endure(channel, days, seed, restart_days=1, blackout_days=30, report=lambda tally: None):
    """Count what the channel met and what went wrong, over `days` of one trouble after another.

    `report` gets the count so far at the end of each of the daemon's lives.
    """
    chance, tally, end = random.Random(seed), Counter(), now() + days * DAY_S
    troubles = [*itertools.product(PATTERNS, ("text", "speech", "image"))]
    chance.shuffle(troubles)
    troubles, blackout_at = itertools.cycle(troubles), now() + DAY_S / 4
    # Small enough for a long lock to pass it.
    channel.max_writes = 20
    while now() < end:
        # SQLite would wait for a lock in real time.
        with patch.object(database, "_LOCK_WAIT_S", 0):
            async with channel.on_air():
                before, restart_at = channel.counts["live"], min(end, now() + restart_days * DAY_S)
                await asyncio.sleep(0 if before else 600)
                while now() < restart_at:
                    if now() >= blackout_at:
                        blackout_at += blackout_days * DAY_S
                        await _blackout(channel, tally)
                    await _trouble(channel, *next(troubles), chance, tally)
                lost = channel.store.lost.segments
                aired = channel.counts["live"] - before
                tally["reported lost"] += lost
                tally["missing"] += max(0, aired - await channel.archived(before) - lost)
        tally["starts"] += 1
        tally["dead air, s"] += channel.air.dead_air_s
        tally["reruns, s"] += channel.air.rerun_s
        report(tally)
    return tally
