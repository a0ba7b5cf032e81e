import asyncio
import shutil
from contextlib import asynccontextmanager

import pytest

from daemon.api.trend import SPANS_S, STEPS
from daemon.app.trend_keeper import SAVE_S, TrendKeeper
from daemon.observe.trends import Trends
from daemon.store.database import FILE_NAME
from daemon.system.tasks import crew
from rigs.simulation import simulated
from tests.store.released import dump
from tests.store.test_trouble import driven


def test_every_span_keeps_the_worst_of_each_step_and_leaves_gaps_empty():
    now = 0.0
    trends = Trends(lambda: now)
    for now, value in [(0, 40), (1, 3), (2, 30), (11, 20)]:  # noqa: B007
        trends.buffered("main", value)
        trends.worked("text", value)
    recent, week = trends.over("10m"), trends.over("7d")
    assert (recent.step_s, recent.buffer_s["main"]) == (5, [None] * 117 + [3, None, 20])
    assert recent.stage_s["text"][-3:] == [40, None, 20]
    assert (week.buffer_s["main"][-2:], week.stage_s["text"][-2:]) == ([None, 3], [None, 40])
    trends.forget("main")
    assert trends.over("10m").buffer_s == {}


def test_a_month_leaves_only_each_spans_last_steps():
    now = 0
    trends = Trends(lambda: now)
    for now in range(0, 30 * 86_400, 120):
        trends.buffered("main", now)
    assert trends.over("7d").buffer_s["main"][0] > now - SPANS_S["7d"]
    assert len(trends.take_changes()) <= len(SPANS_S) * STEPS


@asynccontextmanager
async def kept(folder, clock, channels=("main",)):
    trends = Trends(clock)
    with driven(folder) as (store, _):
        keeper = TrendKeeper(trends, store)
        await keeper.restore(channels)
        async with crew() as tasks:
            tasks.start("trends", keeper.run())
            await asyncio.sleep(0)
            yield trends


def total(values):
    return sum(filter(None, values))


@simulated
async def test_a_restart_keeps_the_trends_and_shows_its_outage(tmp_path):
    clock = asyncio.get_running_loop().time
    async with kept(tmp_path, clock) as trends:
        for second in range(100):
            trends.buffered("main", 100 - second)
            trends.buffered("removed", 1)
            trends.counted("main", max(0, second - 69), min(second, 20))
            await asyncio.sleep(1)
        trends.worked("text", 7)
        assert total(trends.over("7d").outage_s) == 0
    await asyncio.sleep(200)
    async with kept(tmp_path, clock) as trends:
        trends.counted("main", 5, 0)
        for span in SPANS_S:
            trend = trends.over(span)
            assert [*trend.buffer_s] == ["main"] and min(filter(None, trend.buffer_s["main"])) == 1
            assert total(trend.stage_s["text"]) == 7
            assert (total(trend.dead_air_s["main"]), total(trend.rerun_s["main"])) == (35, 20)
            assert total(trend.outage_s) == pytest.approx(200)
            assert trend.week_dead_air_s == {"main": 35}


@simulated
async def test_a_crash_loses_one_period_at_most_and_the_store_stays_bounded(tmp_path):
    now = 1e9
    async with kept(tmp_path / "live", lambda: now) as trends:
        for count in range(300):
            now += 3600
            trends.counted("main", count, 0)
            await asyncio.sleep(SAVE_S + 0.001)
        shutil.copytree(tmp_path / "live", tmp_path / "crashed")
        before = trends.over("7d")
    assert len(dump(tmp_path / "crashed" / FILE_NAME)[1]["trends"]) <= 2 * len(SPANS_S) * STEPS
    async with kept(tmp_path / "crashed", lambda: now) as trends:
        assert trends.over("7d").dead_air_s == before.dead_air_s != {}


@simulated
async def test_a_clock_that_starts_in_1970_loses_nothing_and_adds_only_the_true_outage(tmp_path):
    now = 1e9
    async with kept(tmp_path, lambda: now) as trends:
        trends.buffered("main", 40)
    now = 20
    async with kept(tmp_path, lambda: now) as trends:
        trends.buffered("main", 3)
        now = 1e9 + 900
        await asyncio.sleep(SAVE_S + 1)
        day = trends.over("24h")
        assert (total(day.buffer_s["main"]), total(day.outage_s)) == (40, 900)
