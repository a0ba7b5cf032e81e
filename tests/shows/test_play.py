"""The `play` command on a whole channel, in simulated time."""

import asyncio

import pytest

from daemon.api.commands import Play, Refused, Transport
from rigs.simulation import simulated
from tests.shows.rig import BEDTIME, at, check_numbers, family, runs, sentences


async def played(rig, **fields):
    """What airs from the command until it is over."""
    asked_at, programming = rig.clock(), rig.channel.programming
    programming.play(Play(**fields))
    await over(rig)
    heard = [each for each in rig.since(asked_at) if each.until < rig.clock() + 1]
    assert heard[0].at - asked_at < 3 and heard[0].passage.opens_story
    return heard


async def over(rig):
    async with asyncio.timeout(1200):
        while rig.status.stories_to_play:  # noqa: ASYNC110
            await asyncio.sleep(0.5)


def news(rig, since):
    return [(event.event, event.story, event.show) for time, event in rig.events if time >= since]


@simulated
async def test_it_plays_so_many_stories_and_goes_back_to_the_words_that_it_cut(tmp_path):
    async with family(tmp_path, at("12:00")).on_air() as rig:
        await asyncio.sleep(200)
        cut, asked_at = rig.heard[-1], rig.clock()
        heard = await played(rig, show="bedtime", stories=2)
        await asyncio.sleep(2)
        assert rig.status.dead_air_s == 0
    first, second = dict.fromkeys(each.passage.story for each in heard)
    assert heard[-1].passage.closes_story and {each.show for each in heard} == {"bedtime"}
    assert (rig.heard[-1].show, rig.heard[-1].passage) == (None, cut.passage)
    assert news(rig, asked_at) == [
        (event, story, "bedtime") for story in (first, second) for event in ("started", "ended")
    ]
    check_numbers(rig.heard)


@pytest.mark.parametrize("show", [None, "book"])
@simulated
async def test_the_story_on_air_begins_again(tmp_path, show):
    async with family(tmp_path, at("12:00"), [f"0:00 {show or ''}"]).on_air() as rig:
        await asyncio.sleep(70)
        so_far = [each.passage for each in rig.heard]
        heard = await played(rig)
        await asyncio.sleep(2)
        assert rig.status.dead_air_s == 0
    assert len(so_far) > 3 and [each.passage for each in heard[: len(so_far)]] == so_far
    assert [each.segment.rerun for each in heard].count(True) == len(so_far) - 1
    assert heard[-1].passage.closes_story and rig.heard[-1].passage.opens_story
    assert sentences(heard) == [*range(24 * bool(show))]
    check_numbers(rig.heard)


@simulated
async def test_a_story_whose_beginning_is_gone_gives_way_to_a_new_one(tmp_path):
    async with family(tmp_path, at("12:00"), reruns=False).on_air() as rig:
        await asyncio.sleep(70)
        rig.store.post(lambda db: db.execute("DELETE FROM audio WHERE seq = 1"))
        old, count = rig.status.story, len(rig.heard)
        rig.channel.programming.play(Play())
        await over(rig)
    assert rig.heard[count].passage.opens_story and rig.heard[count].passage.story > old
    check_numbers(rig.heard)


@pytest.mark.parametrize("before", ["off", "paused", "resting"])
@simulated
async def test_it_breaks_a_silence_and_restores_it(tmp_path, before):
    schedule, on_demand = ["0:00 off"] * (before == "off"), before == "resting"
    async with family(tmp_path, at("22:00"), schedule, on_demand=on_demand).on_air() as rig:
        if before == "paused":
            rig.channel.transport(Transport(action="pause"))
        await asyncio.sleep(300)
        assert not rig.heard
        heard = await played(rig, show="bedtime")
        await asyncio.sleep(60)
        status = rig.status
    assert rig.heard[: len(heard)] == heard and heard[-1].passage.closes_story
    # A rest begins at the end of a passage, and the channel learns of it a moment after the play.
    assert len(rig.heard) - len(heard) <= on_demand and status.dead_air_s == 0
    assert {"off": status.quiet, "paused": status.paused, "resting": status.resting}[before]


@simulated
async def test_it_outlasts_a_restart_and_the_start_of_a_slot(tmp_path):
    rig = family(tmp_path, at("18:56"), ("8:00", "19:00 book"))
    async with rig.on_air():
        await rig.until(at("18:59:30"))
        rig.channel.programming.play(Play(show="bedtime"))
        await asyncio.sleep(20)
    async with rig.on_air():
        await over(rig)
        await asyncio.sleep(2)
    _, bedtime, book = runs(rig.heard)
    assert len({each.passage.story for each in bedtime}) == 1 and bedtime[-1].passage.closes_story
    assert book[0].at - bedtime[-1].until < 2
    check_numbers(rig.heard)


@simulated
async def test_without_a_writer_it_plays_a_rerun_or_gives_up(tmp_path):
    async with family(
        tmp_path, at("12:00"), ["0:00 bedtime"], shows={"bedtime": BEDTIME}
    ).on_air() as rig:
        await asyncio.sleep(400)
        rig.take_away("text")
        await asyncio.sleep(200)
        heard = await played(rig)
        assert all(each.segment.rerun for each in heard) and heard[-1].passage.closes_story
        # All that the channel's own stories have is the opening that was made ahead.
        heard = await played(rig, show="")
        await asyncio.sleep(2)
        assert not heard[-1].passage.closes_story and rig.heard[-1].show == "bedtime"
    check_numbers(rig.heard)


@simulated
async def test_it_can_be_ended_and_refuses_an_unknown_show(tmp_path):
    async with family(tmp_path, at("12:00")).on_air() as rig:
        await asyncio.sleep(120)
        programming = rig.channel.programming
        for show in ("off", "Bedtime"):
            with pytest.raises(Refused, match="choose from bedtime, book"):
                programming.play(Play(show=show))
        programming.play(Play(show="book", stories=5))
        await asyncio.sleep(150)
        assert (rig.status.show, rig.status.stories_to_play) == ("book", 4)
        programming.end_play()
        await asyncio.sleep(2)
        assert (rig.heard[-1].show, rig.status.stories_to_play) == (None, 0)
