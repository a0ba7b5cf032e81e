"""Dumps of a whole channel, in simulated time."""

import asyncio
import logging
import random
import re

import pytest

from daemon.store import dumps
from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import simulated
from tests.channel.test_reruns import into_a_story, phrase_of, segments, until


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.CRITICAL)


async def dump(channel, story=None):
    """Gives the story, and how many segments had aired."""
    channel.air.catch_up()
    await asyncio.sleep(0)
    story = story or channel.air.story
    channel.pipeline.forget(story, channel.pipeline.withdraw(story), "a test")
    return story, len(channel.aired)


async def stored(channel):
    """Every table but the log."""
    await channel.store.settled()
    lines = await channel.store.read(lambda db: [*db.iterdump()])
    return " ".join(line for line in lines if not line.startswith('INSERT INTO "dumps"'))


async def logged(channel):
    return await channel.store.read(lambda db: dumps.log(db, "main", 100))


@simulated
async def test_a_rerun_covers_and_only_the_log_keeps_the_story(tmp_path):
    channel = SimulatedChannel(tmp_path)
    async with channel.on_air():
        await asyncio.sleep(400)
        await into_a_story(channel)
        await asyncio.sleep(30)
        waiting = [each.passage.text for each in channel.pipeline.unaired]
        story, count = await dump(channel)
        heard = [each for each in segments(channel) if each.passage.story == story]
        await until(lambda: len(channel.aired) > count and not segments(channel)[-1].rerun)
        assert segments(channel)[count].rerun and channel.air.dead_air_s < 1
        assert segments(channel)[-1].passage.opens_story

        everything, (report,) = await stored(channel), await logged(channel)
        assert phrase_of(segments(channel)[1]) in everything
        # Stock words, such as the name of a thing, may be in any story.
        own = [each for each in map(phrase_of, heard) if re.fullmatch(r"(\w{4}[nst] ?){3}", each)]
        assert own and not any(each in everything for each in own)
        assert [each.text for each in report.passages] == [
            *(each.passage.text for each in heard),
            *waiting,
        ]
        assert [bool(each.aired_at) for each in report.passages].count(True) == len(heard)
    async with channel.on_air():
        channel.take_away()
        await asyncio.sleep(900)
    assert story not in {each.passage.story for each in segments(channel, count)}


@simulated
async def test_withdrawing_a_past_story_leaves_the_present_one_alone(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await until(lambda: channel.air.story == 3)
        waiting = [each.passage for each in channel.pipeline.unaired]
        _, count = await dump(channel, 1)
        await asyncio.sleep(120)
        assert [each.passage for each in segments(channel, count)][: len(waiting)] == waiting
        channel.take_away()
        await asyncio.sleep(900)
        reruns = {each.passage.story for each in segments(channel, count) if each.rerun}
        assert 2 in reruns and 1 not in reruns and channel.air.dead_air_s == 0


@simulated
async def test_a_story_can_be_dumped_before_it_airs(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await until(lambda: any(each.passage.story == 2 for each in channel.pipeline.unaired))
        await dump(channel, 2)
        await until(lambda: channel.air.story == 3)
        live = [each.passage for each in segments(channel) if not each.rerun]
        assert {each.story for each in live} == {1, 3} and live[-2].closes_story


@pytest.mark.parametrize("seed", range(4))
@simulated
async def test_no_order_of_dumps_outages_and_restarts_brings_one_back(tmp_path, seed, caplog):
    rng, channel, gone = random.Random(seed), SimulatedChannel(tmp_path), {}
    caplog.set_level(logging.ERROR, "daemon.channel")
    for _ in range(4):
        async with channel.on_air():
            for _ in range(5):
                await asyncio.sleep(rng.choice([0.3, 4, 40, 150, 300]))
                rng.choice([channel.bring_back] * 3 + [channel.take_away])()
                known = [*segments(channel)[-40:], *channel.pipeline.unaired]
                others = sorted({each.passage.story for each in known} - {*gone})
                if story := rng.choice([channel.air.story, rng.choice(others or [None]), None]):
                    gone[story] = (await dump(channel, story))[1]
            await channel.store.settled()
    channel.bring_back()
    async with channel.on_air():
        live = channel.counts["live"]
        await until(lambda: channel.counts["live"] > live + 3)
    assert len(gone) > 3 and channel.counts["out of order"] == 0 and not caplog.records
    for story, count in gone.items():
        assert story not in {each.passage.story for each in segments(channel, count)}
