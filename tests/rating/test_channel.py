"""A rated channel in simulated time, with a judge that finds cruelty where the test says."""

import asyncio
import logging

import pytest

from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import UNREACHABLE, FakeBackend, simulated
from stages.rating.rules import REASONS


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.CRITICAL)


def judge(is_cruel=lambda text: False):
    def score(worker, job):
        return [dict.fromkeys(REASONS, -1) | {"cruelty": is_cruel(t) - 0.5} for t in job.texts]

    return FakeBackend("judge", score, 0.1)


def aired(channel, since=0):
    return [each.segment for each in channel.aired][since:]


def rate(channel, rating):
    channel.settings = channel.settings.model_copy(update={"rating": rating})


@pytest.mark.parametrize(("rating", "airs"), [("children", False), ("general", True)])
@simulated
async def test_the_rating_holds_for_scenes_titles_and_pictures(tmp_path, rating, airs):
    def is_cruel(text):
        return " ba" in text or text in ("Hidden", "grim") or "tower" in text

    plot = {"title": "Hidden", "beats": [{"what": "It goes on.", "opening": "And then"}] * 3}
    settings = {"plots": [plot], "style": "grim", "places": ["the tower"], "detours": 0}
    channel = SimulatedChannel(tmp_path, judge=judge(is_cruel), rating=rating, **settings)
    prompts, paint = [], channel.backends["image"][0].work
    channel.backends["image"][0].work = lambda w, job: prompts.append(job) or paint(w, job)
    async with channel.on_air():
        await asyncio.sleep(900)
    passages = [each.passage for each in aired(channel)]
    assert channel.counts["live"] > 30 and len(prompts) > 5
    assert any(" ba" in each.text for each in passages) == airs
    assert any(each.title == "Hidden" for each in passages) == airs
    assert any(job.style == "grim" for job in prompts) == airs
    assert airs or not any(is_cruel(job.scene) for job in prompts)


@simulated
async def test_while_the_judge_is_down_nothing_new_airs_and_reruns_cover(tmp_path):
    channel = SimulatedChannel(tmp_path, judge=judge(), rating="children")
    async with channel.on_air():
        await asyncio.sleep(900)
        channel.take_away("rating")
        await asyncio.sleep(120)
        live = channel.counts["live"]
        await asyncio.sleep(600)
        assert (channel.counts["live"], channel.air.dead_air_s) == (live, 0)
    async with channel.on_air():
        await asyncio.sleep(300)
        assert (channel.counts["live"], channel.air.dead_air_s) == (live, 0)
        assert channel.counts["rerun"] > 70
        channel.bring_back()
        await asyncio.sleep(600)
        assert channel.counts["live"] > live + 10


@pytest.mark.parametrize(("rating", "covers"), [("general", True), ("children", False)])
@simulated
async def test_stories_from_before_there_was_a_judge_count_as_general(tmp_path, rating, covers):
    async with SimulatedChannel(tmp_path).on_air():
        await asyncio.sleep(900)
    channel = SimulatedChannel(tmp_path, judge=(down := judge()), rating=rating)
    down.outage = UNREACHABLE
    async with channel.on_air():
        await asyncio.sleep(300)
    assert (channel.counts["rerun"] > 10, bool(channel.aired)) == (covers, covers)


@pytest.mark.parametrize("restart", [False, True])
@simulated
async def test_a_stricter_rating_applies_to_the_reserve(tmp_path, restart):
    cruel = set()
    channel = SimulatedChannel(tmp_path, judge=judge(cruel.__contains__))

    async def go_on():
        channel.take_away("text")
        await asyncio.sleep(2400)

    async with channel.on_air():
        await asyncio.sleep(900)
        cruel.add(aired(channel)[3].passage.text)
        rate(channel, "children")
        if not restart:
            channel.moderate()
            await go_on()
    if restart:
        async with channel.on_air():
            await go_on()
    rerun = {each.passage.story for each in aired(channel) if each.rerun}
    assert 1 not in rerun and 2 in rerun


@simulated
async def test_a_stricter_rating_applies_to_the_buffer_that_a_restart_takes_up(tmp_path):
    cruel = set()
    channel = SimulatedChannel(tmp_path, judge=judge(cruel.__contains__), reruns=False)
    async with channel.on_air():
        await asyncio.sleep(300)
        waiting = [channel.pipeline.backlog[n].passage.text for n in (1, 2, 3)]
    cruel.add(waiting[1])
    rate(channel, "children")
    count = len(channel.aired)
    async with channel.on_air():
        await asyncio.sleep(120)
    assert [each.passage.text for each in aired(channel, count)][:3] == [
        waiting[0],
        "…",
        waiting[2],
    ]


@simulated
async def test_a_trusted_story_leaves_the_air_once_the_judge_has_read_it(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as old:
        await asyncio.sleep(900)
    first = [each.passage for each in aired(old) if each.passage.story == 1]

    def score(worker, job):
        return [dict.fromkeys(REASONS, (t == first[-1].text) - 0.5) for t in job.texts]

    channel = SimulatedChannel(tmp_path, judge=FakeBackend("judge", score, 0.1))
    channel.take_away("text")
    async with channel.on_air():
        await asyncio.sleep(1800)
    assert first[-1].text not in [each.passage.text for each in aired(channel)]
    assert channel.counts["rerun"] > 100 and channel.air.dead_air_s == 0
