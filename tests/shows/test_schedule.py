"""A whole channel with a schedule, in simulated time."""

import asyncio
import random

import pytest

from daemon.api.commands import Play, Refused, Transport
from daemon.store import archive
from rigs.simulation import simulated
from tests.rating.test_channel import judge
from tests.shows.rig import BEDTIME, at, check_numbers, entries, family, moment, runs, sentences
from tests.story.writer import PREMISE, usual

EVENING = ("8:00", "19:00 bedtime", "19:06 book", "19:08 off", "19:14 book", "19:16")
PLANNING = {"premise": PREMISE, "teller": "planner", "writer": lambda _, job: usual(job)}


@simulated
async def test_each_show_starts_on_time_and_the_one_before_it_has_ended(tmp_path):
    async with family(tmp_path, at("18:54"), EVENING).on_air() as rig:
        await rig.until(at("18:59:59"))
        assert rig.status.quiet and not rig.status.show
        assert all(each.ready for each in rig.status.shows)
        assert (rig.status.next_slot.at, rig.status.next_slot.title) == (at("19:00:00"), "Bedtime")
        await rig.until(at("19:08"))
        calls = rig.model_calls
        await rig.until(at("19:10"))
        assert (rig.status.show, rig.status.quiet, rig.status.text) == ("off", True, "")
        assert not any(map(rig.channel.needs, rig.models))
        with pytest.raises(Refused, match="off the air"):
            await rig.channel.suggest("a whale", "someone")
        await rig.channel.set_fact("weather", "hail")
        await rig.until(at("19:13:59"))
        assert rig.model_calls == calls and rig.channel.needs("speech")
        await rig.until(at("19:17"))
        assert "hail" in rig.channel.programming.own.flow.teller.save()
        status = rig.status
    own, bedtime, book, own_again = runs(rig.heard)
    for run, time in ((bedtime, "19:00"), (book, "19:06"), (own_again, "19:16")):
        assert 0 <= run[0].at - moment(at(time)) < 1 and run[0].passage.opens_story
    for run, time in ((own, "19:00"), (bedtime, "19:06")):
        assert run[-1].passage.closes_story and -3.5 < moment(at(time)) - run[-1].until < 110
    assert 0 <= rig.since(at("19:08"))[0].at - moment(at("19:14")) < 1
    assert sentences(book) == [*range(len(sentences(book)))] and len(sentences(book)) > 40
    assert "Bao" in bedtime[0].passage.text and not any("Bao" in e.passage.text for e in own)
    assert (status.dead_air_s, status.rerun_s, status.economy) == (0, 0, "full")
    check_numbers(rig.heard)


@pytest.mark.parametrize("teller", [{"detours": 30}, PLANNING | {"detours": 12}])
@pytest.mark.parametrize("end", ["19:02:30", "19:03:50"])
@simulated
async def test_a_long_story_is_shortened_so_that_it_ends_in_time(tmp_path, teller, end):
    rig = family(tmp_path, at("19:00"), ("19:00", f"{end} off"), shows={}, **teller)
    rig.backends["text"].job_s = 0.5
    async with rig.on_air():
        await rig.until(at(end))
        await asyncio.sleep(1)
    assert len({each.passage.story for each in rig.heard}) == 1
    assert rig.heard[-1].passage.closes_story and -3.5 < moment(at(end)) - rig.heard[-1].until < 40
    assert [event.event for _, event in rig.events] == ["started", "ended"]


@pytest.mark.parametrize(
    ("start", "due", "until"),
    [
        ("2027-03-28T01:56+01:00", "2027-03-28T03:00+02:00", "2027-03-28T03:02+02:00"),
        ("2027-10-31T02:26+02:00", "2027-10-31T02:30+02:00", "2027-10-31T02:36+01:00"),
    ],
)
@simulated
async def test_a_show_in_the_hour_that_the_clocks_change_airs_once(tmp_path, start, due, until):
    schedule = ("2:30 bedtime", "3:02 off") if "03-28" in start else ("2:30 bedtime", "2:33 off")
    async with family(tmp_path, start, schedule, timezone="Europe/Berlin").on_air() as rig:
        await rig.until(until)
    (started,) = (time for time, event in rig.events if event.event == "started")
    assert 0 <= started - moment(due) < 1


@simulated
async def test_a_jump_of_the_clock_is_followed_and_a_small_step_back_is_not(tmp_path):
    async with family(tmp_path, at("12:00"), EVENING).on_air() as rig:
        await asyncio.sleep(200)
        cut = rig.heard[-1]
        rig.set_clock(at("19:00:05"))
        await asyncio.sleep(2)
        assert rig.heard[-1].show == "bedtime" and rig.heard[-1].passage.opens_story
        rig.set_clock(at("18:59:50"))
        await asyncio.sleep(60)
        assert rig.status.show == "bedtime"
        rig.set_clock(at("09:00"))
        await asyncio.sleep(2)
        assert rig.heard[-1].show is None and rig.heard[-1].passage.opens_story
        assert rig.status.dead_air_s == 0
    assert not cut.passage.closes_story and len(runs(rig.heard)) == 3
    assert [e.event for _, e in rig.events if e.story == cut.passage.story] == ["started", "ended"]
    check_numbers(rig.heard)


@simulated
async def test_a_restart_keeps_each_show_at_its_place(tmp_path):
    rig = family(tmp_path, at("18:56"), EVENING)
    for stop, start in (("19:01", "19:01:20"), ("19:07", "19:07:10"), ("19:09", "19:13")):
        async with rig.on_air():
            await rig.until(at(stop))
        last, count = rig.heard[-1], len(rig.heard)
        await rig.until(at(start))
        if stop < "19:08":
            async with rig.on_air():
                await asyncio.sleep(3)
            assert (rig.heard[count].show, rig.heard[count].passage) == (last.show, last.passage)
    async with rig.on_air():
        await rig.until(at("19:16:30"))
    before, after = sentences(rig.heard[:count]), sentences(rig.heard[count:])
    assert after[0] == before[-1] + 1 and {*before, *after} == {*range(after[-1] + 1)}
    assert rig.since(at("19:16"))[0].passage.opens_story
    check_numbers(rig.heard)


@simulated
async def test_a_story_that_a_stop_has_left_open_does_not_start_the_next_slot(tmp_path):
    rig = family(tmp_path, at("18:57"), EVENING)
    async with rig.on_air():
        await rig.until(at("19:00:40"))
    rig.set_clock("2027-01-05T18:56+00:00")
    async with rig.on_air():
        await rig.until("2027-01-05T19:00:02+00:00")
    assert rig.heard[-1].show == "bedtime" and rig.heard[-1].passage.opens_story
    check_numbers(rig.heard)


@simulated
async def test_a_reload_changes_the_schedule_the_zone_and_what_was_written_ahead(tmp_path):
    async with family(tmp_path, at("12:00"), ("8:00", "19:00 bedtime")).on_air() as rig:
        await asyncio.sleep(150)
        shows = {"bedtime": {"premise": "Zeno the zebra mends clocks."}, "late": BEDTIME}
        await rig.reload(shows=shows, schedule=entries("8:00", "13:05 bedtime", "13:07 late"))
        rig.timezone = "Europe/Berlin"
        await rig.reload()
        assert [each.ready for each in rig.status.shows] == [False, False]
        await rig.until(at("12:07:30"))
        await rig.reload(shows={}, schedule=[])
        await asyncio.sleep(2)
        assert (rig.status.shows, rig.status.next_slot, rig.status.dead_air_s) == ((), None, 0)
        # A story of a show that has left the config can still be dumped.
        _, bedtime, late, own = runs(rig.heard)
        await rig.channel.dump(story := late[0].passage.story, "operator")
        assert await rig.store.read(lambda db: archive.story_book(db, "main", story)) is None
    assert "Zeno" in bedtime[0].passage.text and bedtime[0].at - moment(at("12:05")) < 1
    assert "Bao" in late[0].passage.text and own[0].passage.opens_story
    check_numbers(rig.heard)


@simulated
async def test_a_rerun_is_of_its_own_show_and_the_archive_has_them_all(tmp_path):
    schedule = ("19:00", "19:05 bedtime", "19:10", "19:15 bedtime")
    async with family(tmp_path, at("19:00"), schedule).on_air() as rig:
        await rig.until(at("19:09:59"))
        rig.take_away("text")
        await rig.until(at("19:20"))
        listed = await rig.store.read(lambda db: archive.stories(db, "main"))
        rerun = next(each for each in reversed(rig.heard) if each.segment.rerun)
        assert await rig.channel.journal.image(rerun.segment.seq) == rerun.passage.scene.encode()
        assert rig.status.dead_air_s == 0
    assert {each.show for each in rig.heard if each.segment.rerun} == {None, "bedtime"}
    check_numbers(rig.heard)
    last_live = {e.passage.story: e for e in rig.heard if not e.segment.rerun}
    assert [(s.number, s.title) for s in listed] == [
        (n, e.passage.title) for n, e in last_live.items()
    ]
    assert listed[1].last_seq == last_live[listed[1].number].segment.seq


@simulated
async def test_a_slow_writer_still_has_the_next_show_ready(tmp_path):
    rig = family(tmp_path, at("18:35"), ("8:00", "19:00 bedtime", "19:10"))
    rig.backends["text"].job_s = 18
    async with rig.on_air():
        await rig.until(at("18:50"))
        dead_air_s = rig.status.dead_air_s
        await rig.until(at("19:10:02"))
        assert rig.status.rerun_s > 100 and rig.status.dead_air_s - dead_air_s < 60
    _, bedtime, own = runs(rig.heard)
    for run, time in ((bedtime, "19:00"), (own, "19:10")):
        assert run[0].at - moment(at(time)) < 1 and run[0].passage.opens_story
    first = [each for each in bedtime if each.passage.story == bedtime[0].passage.story]
    assert any(each.passage.closes_story for each in first) and not first[0].segment.rerun
    check_numbers(rig.heard)


@simulated
async def test_a_show_is_held_to_its_own_rating(tmp_path):
    shows = {"bedtime": {"rating": "children"}}
    cruel = judge(lambda text: " ba" in text)
    rig = family(tmp_path, at("18:55"), ("8:00", "19:00 bedtime"), shows=shows, judge=cruel)
    async with rig.on_air():
        await rig.until(at("18:59"))
        await rig.channel.suggest("a bad dream", "someone")
        await rig.until(at("19:06"))
        with pytest.raises(Refused, match="moderation"):
            await rig.channel.suggest("a bad fall", "someone")
    own, bedtime = ([" ba" in each.passage.text for each in run] for run in runs(rig.heard))
    assert any(own) and len(bedtime) > 20 and not any(bedtime)


@simulated
async def test_a_dump_takes_one_story_and_leaves_the_other_shows_alone(tmp_path):
    async with family(tmp_path, at("18:56"), EVENING).on_air() as rig:
        await rig.until(at("19:00:30"))
        past, present = rig.heard[0].passage.story, rig.heard[-1].passage.story
        await rig.channel.dump(past, "operator")
        await asyncio.sleep(15)
        assert rig.status.story == present
        await rig.channel.dump(None, "operator")
        count = len(rig.heard)
        await rig.until(at("19:06:02"))
    async with rig.on_air():
        await rig.until(at("19:07"))
        listed = await rig.store.read(lambda db: archive.stories(db, "main"))
    stories = {each.passage.story for each in rig.heard}
    assert {each.number for each in listed} == stories - {past, present}
    assert not {past, present} & {each.passage.story for each in rig.heard[count:]}
    assert rig.since(at("19:06"))[0].at - moment(at("19:06")) < 1 and sentences(rig.heard)[0] == 0
    assert [(e.event, e.title) for _, e in rig.events if e.story == present][1:] == [("ended", "")]
    check_numbers(rig.heard)


@simulated
async def test_an_on_demand_channel_gives_its_first_viewer_the_show_of_the_hour(tmp_path):
    async with family(tmp_path, at("18:52"), EVENING, on_demand=True).on_air() as rig:
        rig.viewers = 1
        await asyncio.sleep(60)
        rig.viewers = 0
        await rig.until(at("19:02"))
        rig.viewers = 1
        await asyncio.sleep(3)
        assert rig.heard[-1].show == "bedtime" and rig.heard[-1].passage.opens_story
        assert rig.status.dead_air_s == 0
    check_numbers(rig.heard)


async def _meddle(rig, rng):
    channel, roll = rig.channel, rng.randrange(12)
    if roll < 3:
        channel.programming.play(Play(show=rng.choice(["", None, "bedtime", "book"])))
    elif roll < 6:
        action = rng.choice(["pause", "resume", "resume", "skip"])
        channel.transport(Transport(action=action))
    elif roll == 6:
        channel.programming.end_play()
    elif roll == 7 and rig.status.story and rig.status.show != "book":
        await channel.dump(None, "operator")
    elif roll == 8:
        rig.set_clock(at(f"19:{rng.randrange(17):02}"))
    elif roll == 9:
        text = rig.backends["text"]
        text.outage, was_away = None, text.outage
        if not was_away:
            rig.take_away("text")
    elif roll == 10:
        bedtime = BEDTIME | {"temperature": rng.random()}
        await rig.reload(shows=rig.settings["shows"] | {"bedtime": bedtime})


@pytest.mark.parametrize("seed", range(2))
@simulated
async def test_numbers_and_the_bookmark_hold_whatever_happens(tmp_path, seed):
    rng, rig = random.Random(seed), family(tmp_path, at("18:58"), EVENING)
    for _ in range(4):
        async with rig.on_air():
            for _ in range(12):
                await asyncio.sleep(rng.choice([0.2, 3, 20, 45, 90]))
                await _meddle(rig, rng)
    check_numbers(rig.heard)
    read = sentences(rig.heard)
    assert len(rig.heard) > 20 and {*read} == {*range(len({*read}))}
