"""Polls of a whole channel, in simulated time."""

import asyncio
import logging

import pytest

from daemon.api.commands import Refused, Vote
from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import FakeBackend, now, simulated
from tests.channel.test_dump import dump
from tests.channel.test_reruns import segments, until
from tests.story.writer import PREMISE, usual

VOTES = {"votes": True}


@pytest.fixture(autouse=True)
def no_failure(caplog):
    caplog.set_level(logging.ERROR, "daemon.channel")
    yield
    assert not [each for each in caplog.get_records("call") if each.exc_info]


def planning(folder, job_s=1, **settings):
    channel = SimulatedChannel(folder, premise=PREMISE, teller="planner", **settings)
    channel.backends["text"] = [FakeBackend("text", lambda _, job: usual(job), job_s, local=False)]
    return channel


async def opened(channel):
    await until(lambda: channel.pipeline.polls.is_open)
    return channel.pipeline.polls


def outcome(polls, option, sender, **more):
    try:
        polls.vote(Vote(option=option, **more), sender)
    except Refused as refusal:
        return refusal.status
    return 200


async def watch(channel, seconds):
    """How long each poll was open, and the least buffer once the first had opened."""
    open_s, least_s, end = {}, float("inf"), now() + seconds
    while now() < end:
        await asyncio.sleep(1)
        if (polls := channel.pipeline.polls).is_open:
            open_s[polls.status().id] = open_s.get(polls.status().id, 0) + 1
        least_s = min(least_s, channel.pipeline.director.buffer_s) if open_s else least_s
    return [*open_s.values()][:-1], least_s


@pytest.mark.parametrize(
    ("plans", "buffer_s", "job_s"), [(False, 45, 4), (False, 10, 4), (False, 200, 8), (True, 45, 1)]
)
@simulated
async def test_polls_get_their_time_and_never_spend_the_buffer(tmp_path, plans, buffer_s, job_s):
    channel = (planning if plans else SimulatedChannel)(tmp_path, buffer_s=buffer_s, audience=VOTES)
    channel.backends["text"][0].job_s = job_s
    async with channel.on_air():
        await asyncio.sleep(120)
        dead_air_s, first = channel.air.dead_air_s, channel.air.story
        lengths, least_s = await watch(channel, 1000)
        assert len(lengths) >= channel.air.story - first - 2 > 1
        assert min(lengths) >= 15 and sum(lengths) / len(lengths) > 25 and max(lengths) <= 31
        assert (
            least_s > min(buffer_s / 3, 15)
            and channel.air.dead_air_s == dead_air_s
            and not channel.counts["rerun"]
        )


@simulated
async def test_a_writer_with_no_time_to_spare_holds_no_polls(tmp_path):
    channel = SimulatedChannel(tmp_path, audience=VOTES)
    for backend in channel.backends["text"]:
        backend.job_s = 18
    async with channel.on_air():
        assert await watch(channel, 1200) == ([], float("inf")) and channel.counts["live"] > 10


@simulated
async def test_each_votes_once_and_the_story_takes_the_winner(tmp_path):
    async with planning(tmp_path, audience=VOTES | {"voters_per_sender": 30}).on_air() as channel:
        assert outcome(channel.pipeline.polls, 1, "mqtt") == 409
        polls = await opened(channel)
        pupils = [outcome(polls, 3, "http:school", voter=f"p{n}") for n in range(32)]
        assert pupils == [200] * 30 + [429] * 2
        assert outcome(polls, 1, "http:school", voter="p0") == 409
        assert [outcome(polls, 4, "mqtt"), outcome(polls, 1, "mqtt", poll="old")] == [400, 409]
        assert [outcome(polls, 1, "mqtt") for _ in range(2)] == [200, 409]
        assert [outcome(polls, 2, "twitch:ana", voter=name) for name in "ab"] == [200, 409]
        await until(lambda: not polls.is_open)
        poll, story = polls.status(), channel.air.story
        assert ([each.votes for each in poll.options], poll.winner) == ([1, 1, 30], 3)
        assert outcome(polls, 1, "twitch:late") == 409
        await until(lambda: channel.air.story > story)
        told = " ".join(each.passage.text for each in segments(channel))
        assert [each.text.lower() in told for each in poll.options] == [False, False, True]
        assert polls.status() is None

        await opened(channel)
        assert [outcome(polls, n, f"twitch:{n}") for n in (1, 2)] == [200, 200]
        await until(lambda: not polls.is_open)
        assert polls.status().winner in (1, 2)


@simulated
async def test_a_way_that_the_gate_refuses_is_not_shown(tmp_path):
    channel = planning(tmp_path, audience=VOTES, classifier=FakeBackend("classifier", job_s=0.1))
    # It passes as a sentence of the outline, and not as it would be shown.
    refused = ("Ask", "Tell", "Invite")
    channel.classifier.work = lambda _, job: tuple(each.startswith(refused) for each in job.texts)
    async with channel.on_air():
        options = (await opened(channel)).status().options
        assert len(options) == 2 and not any(each.text.startswith(refused) for each in options)


@simulated
async def test_a_pause_stops_the_clock_and_skips_close_the_poll(tmp_path):
    async with SimulatedChannel(tmp_path, audience=VOTES).on_air() as channel:
        polls = await opened(channel)
        channel.air.pause()
        await asyncio.sleep(300)
        assert polls.status().left_s > 10
        channel.air.resume()
        while polls.is_open:
            channel.air.catch_up()
            channel.air.skip()
            await asyncio.sleep(0.5)
        assert polls.status().winner and channel.air.buffer_s > 0


@pytest.mark.parametrize("cause", ["dump", "new_story", "reload", "blocklist"])
@simulated
async def test_a_poll_is_called_off_and_the_story_goes_on(tmp_path, cause):
    async with SimulatedChannel(tmp_path, audience=VOTES).on_air() as channel:
        polls = await opened(channel)
        if cause == "dump":
            await dump(channel)
            assert polls.status() is None
        elif cause == "new_story":
            channel.pipeline.flow.teller.new_story()
        elif cause == "reload":
            channel.settings = type(channel.settings)()
        else:
            channel.blocklist = [polls.status().options[0].text]
        first = polls.status()
        channel.moderate()
        await asyncio.sleep(1)
        assert polls.status() is None or polls.status().options != first.options
        live = channel.counts["live"]
        await until(lambda: channel.counts["live"] > live + 8)


@simulated
async def test_a_poll_outlasts_the_withdrawal_of_a_past_story_and_a_restart(tmp_path):
    channel = SimulatedChannel(tmp_path, audience=VOTES)
    async with channel.on_air():
        await until(lambda: channel.air.story == 3)
        polls = await opened(channel)
        polls.vote(Vote(option=2), "mqtt")
        before = polls.status()
        await dump(channel, 1)
        await asyncio.sleep(2)
        assert polls.status().options == before.options and polls.status().left_s < before.left_s
        await channel.store.settled()
    async with channel.on_air():
        again = (await opened(channel)).status()
        assert [each.text for each in again.options] == [each.text for each in before.options]
