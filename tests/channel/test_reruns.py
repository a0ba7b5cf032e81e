"""Outages of a whole channel, in simulated time."""

import asyncio
import logging
from itertools import groupby

import pytest

from rigs.simulated_channel import SimulatedChannel
from rigs.simulation import UNREACHABLE, FakeBackend, now, simulated
from stages.story.teller import Storyteller


@pytest.fixture(autouse=True)
def quiet(caplog):
    caplog.set_level(logging.CRITICAL)


def segments(channel, since=0):
    return [each.segment for each in channel.aired][since:]


def stretches(aired):
    """What aired, cut wherever it went from one story to another, or to or from reruns."""
    return [[*run] for _, run in groupby(aired, lambda each: (each.rerun, each.passage.story))]


def judge(name, refused=()):
    return FakeBackend(name, lambda _, job: tuple(text in refused for text in job.texts), 0.1)


def phrase_of(segment):
    return " ".join(segment.passage.text.rstrip('."').split()[-3:])


def is_whole(stretch):
    return stretch[0].passage.opens_story and stretch[-1].passage.closes_story


def assert_unbroken(channel):
    assert channel.air.dead_air_s == 0
    assert channel.counts["out of order"] == 0


async def until(check):
    async with asyncio.timeout(3600):
        while not check():  # noqa: ASYNC110
            await asyncio.sleep(1)


async def into_a_story(channel):
    """Far enough from its end that the buffer runs out before it does."""
    await until(lambda: segments(channel)[-1].passage.closes_story)
    await until(lambda: segments(channel)[-1].passage.opens_story)


@simulated
async def test_an_outage_airs_whole_stories_least_recently_heard_first(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(900)
        channel.take_away()
        await asyncio.sleep(2400)
        told = stretches(segments(channel))
        reserve = [each for each in told if not each[0].rerun and is_whole(each)]
        reruns = [each for each in told if each[0].rerun][:-1]
        assert 3 <= len(reserve) < len(reruns) / 2
        for index, rerun in enumerate(reruns):
            first = reserve[index % len(reserve)]
            assert [each.passage for each in rerun] == [each.passage for each in first]
            assert [each.picture for each in rerun[1:]] == [each.picture for each in first[1:]]
        assert 2300 < channel.air.rerun_s < 2400
        assert_unbroken(channel)


@simulated
async def test_the_interrupted_story_is_taken_up_with_a_recap(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(600)
        await into_a_story(channel)
        channel.take_away()
        await asyncio.sleep(600)
        stopped = [each for each in segments(channel) if not each.rerun][-1]
        channel.bring_back()
        await until(lambda: not segments(channel)[-1].rerun)
        assert channel.pipeline.director.buffer_s >= 30
        await asyncio.sleep(15)
        recap, resumed = segments(channel)[-2:]
        assert stopped.passage.title in recap.passage.text
        assert recap.passage.text.endswith(stopped.passage.text[-30:])
        assert recap.picture == stopped.picture
        assert resumed.passage.story == stopped.passage.story
        assert not resumed.passage.opens_story
        # The book of the story has neither the recap nor a rerun.
        assert await channel.archived() == channel.counts["live"]
        assert_unbroken(channel)


@pytest.mark.parametrize(("detours", "finished"), [(0, True), (40, False)])
@simulated
async def test_a_rerun_is_finished_unless_its_end_is_minutes_away(tmp_path, detours, finished):
    async with SimulatedChannel(tmp_path, detours=detours).on_air() as channel:
        await asyncio.sleep(2000)
        channel.take_away()
        await until(lambda: segments(channel)[-1].rerun)
        channel.bring_back()
        await until(lambda: not segments(channel)[-1].rerun)
        assert segments(channel)[-2].passage.closes_story == finished
        assert_unbroken(channel)


@simulated
async def test_before_a_story_is_finished_what_has_aired_so_far_is_rerun(tmp_path):
    async with SimulatedChannel(tmp_path, detours=20).on_air() as channel:
        await asyncio.sleep(40)
        channel.take_away()
        await asyncio.sleep(400)
        live = [each.passage for each in segments(channel) if not each.rerun]
        reruns = [each.passage for each in segments(channel) if each.rerun]
        assert reruns[: 2 * len(live)] == 2 * live
        channel.bring_back()
        await asyncio.sleep(300)
        assert not segments(channel)[-1].rerun
        assert_unbroken(channel)


@simulated
async def test_a_start_with_no_model_plays_reruns_and_numbers_go_on(tmp_path):
    channel = SimulatedChannel(tmp_path)
    async with channel.on_air():
        await asyncio.sleep(600)
        await into_a_story(channel)
    channel.take_away()
    for _ in range(3):
        async with channel.on_air():
            began, count = now(), len(channel.aired)
            await until(lambda: channel.air.playing)
            assert now() - began <= 1
            await asyncio.sleep(200)
            assert segments(channel)[-1].rerun and len(channel.aired) > count + 15
            assert_unbroken(channel)
    first_reruns = [each[0].passage.story for each in stretches(segments(channel)) if each[0].rerun]
    assert len({*first_reruns}) >= 3
    channel.bring_back()
    async with channel.on_air():
        await asyncio.sleep(400)
        assert not segments(channel)[-1].rerun
        assert channel.counts["recap"] <= 1
        assert await channel.archived() == channel.counts["live"]
        assert_unbroken(channel)


@simulated
async def test_a_slow_machine_alternates_whole_stories_and_reruns(tmp_path):
    channel = SimulatedChannel(tmp_path)
    del channel.backends["text"][1]
    writer = channel.backends["text"][0]
    async with channel.on_air():
        await asyncio.sleep(900)
        writer.job_s = 24
        await asyncio.sleep(1800)
        settled = len(channel.aired)
        await asyncio.sleep(2 * 3600)
        told = stretches(segments(channel, settled))[1:-1]
        assert all(map(is_whole, told))
        assert 0.2 < sum(each[0].rerun for each in told) / len(told) < 0.6

        # A full buffer must not hide that the machine keeps up again.
        channel.air.pause()
        await asyncio.sleep(2400)
        channel.air.resume()
        writer.job_s = 4
        await asyncio.sleep(1800)
        assert channel.pipeline.director.buffer_s < 60
        rerun_s = channel.air.rerun_s
        await asyncio.sleep(1800)
        assert channel.air.rerun_s == rerun_s
        assert_unbroken(channel)


@pytest.mark.parametrize("reruns", [True, False])
@simulated
async def test_with_no_voice_and_nothing_to_rerun_the_story_goes_on_in_captions(tmp_path, reruns):
    channel = SimulatedChannel(tmp_path, reruns=reruns)
    if reruns:
        channel.take_away("speech")
    async with channel.on_air():
        if not reruns:
            await asyncio.sleep(600)
            channel.take_away("speech")
        await asyncio.sleep(600)
        assert channel.counts["unspoken"] > 30
        assert channel.counts["rerun"] == 0
        channel.bring_back()
        await asyncio.sleep(90)
        assert not segments(channel)[-1].speech.unspoken
        assert_unbroken(channel)


@simulated
async def test_with_a_reserve_a_lost_voice_is_covered_by_reruns(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(600)
        channel.take_away("speech")
        await asyncio.sleep(600)
        assert channel.counts["rerun"] > 30
        assert channel.counts["unspoken"] == 0
        assert_unbroken(channel)


@simulated
async def test_without_reruns_there_is_dead_air_and_nothing_is_kept(tmp_path):
    async with SimulatedChannel(tmp_path, reruns=False).on_air() as channel:
        await asyncio.sleep(600)
        channel.take_away("text")
        await asyncio.sleep(300)
        assert channel.air.dead_air_s > 200
        assert await channel.journal.reserve() == []


@simulated
async def test_a_story_that_the_blocklist_of_today_refuses_is_not_rerun(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(900)
        first, second, *_ = stretches(segments(channel))
        channel.blocklist = (phrase_of(first[5]),)
        channel.moderate()
        channel.take_away()
        await asyncio.sleep(1800)
        rerun = {each.passage.story for each in segments(channel) if each.rerun}
        assert first[0].passage.story not in rerun
        assert second[0].passage.story in rerun
        assert_unbroken(channel)


@simulated
async def test_a_new_classifier_reads_the_reserve_before_it_is_needed(tmp_path):
    refused = set()
    strict = judge("strict", refused)
    channel = SimulatedChannel(tmp_path, classifier=judge("lenient"))
    channel.backends["moderation"].append(strict)
    async with channel.on_air():
        await asyncio.sleep(900)
        first, second, *_ = stretches(segments(channel))
        refused.add(first[3].passage.text)
        channel.classifier = strict
        channel.moderate()
        await asyncio.sleep(120)
    channel.take_away()
    async with channel.on_air():
        await asyncio.sleep(1800)
        rerun = {each.passage.story for each in segments(channel) if each.rerun}
        assert first[0].passage.story not in rerun
        assert second[0].passage.story in rerun
        assert_unbroken(channel)


@simulated
async def test_nothing_is_rerun_that_a_new_classifier_could_not_read(tmp_path):
    new, channel = judge("new"), SimulatedChannel(tmp_path, classifier=judge("old"))
    channel.backends["moderation"].append(new)
    async with channel.on_air():
        await asyncio.sleep(900)
        new.outage, channel.classifier = UNREACHABLE, new
        channel.moderate()
        channel.take_away("text")
        await asyncio.sleep(600)
        assert channel.counts["rerun"] == 0
        new.outage = None
        await asyncio.sleep(300)
        assert channel.counts["rerun"] > 0


@simulated
async def test_a_first_story_can_be_rerun_after_a_restart_with_the_classifier_down(tmp_path):
    channel = SimulatedChannel(tmp_path, classifier=judge("same"), detours=40)
    async with channel.on_air():
        await asyncio.sleep(300)
    channel.take_away()
    async with channel.on_air():
        await asyncio.sleep(600)
        assert_unbroken(channel)


@simulated
async def test_what_waits_behind_a_rerun_meets_a_new_blocklist(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(600)
        await into_a_story(channel)
        channel.take_away()
        await until(lambda: segments(channel)[-1].rerun)
        channel.bring_back()
        director = channel.pipeline.director
        await until(lambda: director.recap)
        channel.blocklist = (phrase_of(director.recap), phrase_of(director._held[0]))
        channel.moderate()
        count = len(channel.aired)
        await asyncio.sleep(400)
        texts = [each.passage.text for each in segments(channel, count)]
        assert texts.count("…") == 2
        assert not any(map(channel.gate.blocks, texts))
        assert_unbroken(channel)


@simulated
async def test_a_segment_that_is_blocked_since_is_not_played_again_by_a_restart(tmp_path):
    channel = SimulatedChannel(tmp_path, classifier=judge("same"))
    async with channel.on_air():
        await asyncio.sleep(600)
    last = segments(channel)[-1]
    channel.blocklist = (phrase_of(last),)
    async with channel.on_air():
        await asyncio.sleep(300)
        assert (await channel.journal.segment(last.seq, held=False)).passage == last.passage
        assert_unbroken(channel)


@simulated
async def test_skipping_faster_than_the_models_work_leaves_no_gap(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(600)
        for _ in range(100):
            channel.pipeline.top_up(skipping=True)
            channel.air.skip()
            channel.air.catch_up()
            await asyncio.sleep(0.3)
        assert channel.counts["rerun"] > 50
        assert_unbroken(channel)


@simulated
async def test_the_reserve_keeps_its_media_past_the_history_and_within_its_bounds(tmp_path):
    channel = SimulatedChannel(tmp_path, reserve_minutes=20)
    channel.history = channel.history.model_copy(update={"text": 5, "pictures": 5, "audio": 5})
    async with channel.on_air():
        await asyncio.sleep(3600)
        stories = await channel.journal.reserve()
        whole = [each for each in stories if each.whole]
        assert sum(e.seconds for e in whole[1:]) < 1200 <= sum(e.seconds for e in whole)
        for table in ("segments", "pictures", "audio"):
            query = f"SELECT min(seq) FROM {table}"
            assert await channel.store.read(lambda db, q=query: db.execute(q).fetchone()) == (
                stories[0].first,
            )
        channel.take_away()
        await asyncio.sleep(1800)
        assert_unbroken(channel)


@simulated
async def test_a_picture_whose_segment_has_passed_is_dropped(tmp_path):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        await asyncio.sleep(100)
        channel.take_away("image")
        await asyncio.sleep(900)
        held = channel.air.picture
        channel.bring_back()
        await until(lambda: channel.air.picture != held)
        assert channel.air.picture.jpeg.decode() == channel.air.playing.passage.scene


@simulated
async def test_a_painter_slower_than_the_buffer_still_has_its_pictures_shown(tmp_path):
    channel = SimulatedChannel(tmp_path)
    for painter in channel.backends["image"]:
        painter.job_s = 100
    async with channel.on_air():
        await asyncio.sleep(3000)
        assert sum(each.segment.picture is not None for each in channel.aired) >= 20


@simulated
async def test_rare_errors_of_the_teller_never_cost_a_long_wait(tmp_path, monkeypatch):
    async with SimulatedChannel(tmp_path).on_air() as channel:
        for _ in range(10):
            await asyncio.sleep(200)
            with monkeypatch.context() as patched:
                failed = asyncio.Event()
                patched.setattr(Storyteller, "next_job", lambda _, e=failed: e.set() or 1 / 0)
                await failed.wait()
        await asyncio.sleep(200)
        assert channel.counts["rerun"] == 0
        assert_unbroken(channel)
