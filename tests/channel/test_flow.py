import asyncio
import logging
import random

import pytest

from daemon.channel.audience import SuggestionLimit
from daemon.healing.incidents import KEPT_INCIDENTS
from daemon.system.tasks import crew
from rigs.simulation import CLONE, PROCESS, WEIGHTS, FakeBackend, simulated
from stages.faults import Cause, Fault
from stages.segment import SAMPLE_RATE, Line, Passage, Speech
from tests.channel.rig import Rig, count_on

AWAY = Fault("unreachable", "scripted", Cause.UNAVAILABLE)


def own_picture(aired):
    return aired.on_screen and aired.on_screen.jpeg.decode() == aired.segment.passage.text


@simulated
async def test_every_segment_has_its_own_picture_when_pictures_keep_up():
    rig = Rig()
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(600)
    assert rig.count > 50
    assert all(own_picture(aired) for aired in list(rig.aired)[1:])
    assert rig.schedule.dead_air_s == 0
    assert 30 < rig.schedule.buffer_s < 45 + 11


@simulated
async def test_the_first_segment_waits_for_the_text_of_the_second():
    rig = Rig(segment_s=4)
    writer = rig.backends["text"][0]
    writer.work = lambda worker, job: count_on(worker, job).partition("|")[0]
    async with crew() as tasks:
        rig.start(tasks)
        while rig.count < 2:
            await rig.play(1)
    assert rig.schedule.dead_air_s == 0


@simulated
async def test_the_first_segment_waits_for_the_speech_of_the_second():
    rig = Rig()
    short = [Speech(bytes(2 * 2 * SAMPLE_RATE))]
    speaker = rig.backends["speech"][0]
    speak = speaker.work
    speaker.job_s = 5
    speaker.work = lambda *args: short.pop() if short else speak(*args)
    async with crew() as tasks:
        rig.start(tasks)
        while rig.count < 5:
            await rig.play(1)
    assert rig.aired[0].segment.speech.duration_s == 2
    assert rig.schedule.dead_air_s == 0


@simulated
async def test_slow_pictures_are_held_for_longer_and_the_voice_never_waits():
    rig = Rig(paint_s=30)
    shown = set()
    async with crew() as tasks:
        rig.start(tasks)
        for _ in range(3000):
            await rig.play(1)
            playing, picture = rig.schedule.playing, rig.schedule.picture
            if playing and picture and picture.jpeg.decode() == playing.passage.text:
                shown.add(playing.seq)
    assert rig.schedule.dead_air_s == 0
    # Nearly all of the 100 pictures that there was time for were seen with their own segments.
    assert 90 < len(shown) <= 100


@simulated
async def test_pictures_come_at_the_rate_that_the_channel_asks_for():
    rig = Rig()
    rig.flow.picture_every_s = 15
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(3000)
    # A passage that is not yet spoken counts with its estimated length.
    assert 14 < 3000 / sum(bool(own_picture(aired)) for aired in rig.aired) < 17


@simulated
async def test_a_reload_to_more_pictures_does_not_wait_out_the_old_interval():
    rig = Rig()
    rig.flow.picture_every_s = 3600
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(100)
        rig.flow.picture_every_s = 0
        await rig.play(100)
    assert own_picture(rig.aired[-1])


@simulated
async def test_a_first_picture_that_is_withheld_does_not_use_up_the_interval():
    rig = Rig()
    rig.flow.picture_every_s = 3600
    painter = rig.backends["image"][0]
    paint = painter.work

    def withhold_the_first(worker, job):
        if job.scene.startswith("1 "):
            raise Fault("filtered", "scripted", Cause.FILTERED)
        return paint(worker, job)

    painter.work = withhold_the_first
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(200)
    assert len({aired.on_screen.jpeg for aired in rig.aired if aired.on_screen}) == 1


@simulated
async def test_a_paused_channel_stops_asking_for_work():
    rig = Rig()
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(100)
        rig.schedule.pause()
        await rig.play(100)
        calls = [backends[0].calls for backends in rig.backends.values()]
        await rig.play(3600)
        assert calls == [backends[0].calls for backends in rig.backends.values()]


@simulated
async def test_text_that_cannot_be_spoken_still_airs_with_time_to_read_it():
    rig = Rig()
    speak = rig.backends["speech"][0].work

    def choke(worker, job):
        if job.lines[0].text.startswith("3 "):
            raise Fault("silence", "scripted")
        return speak(worker, job)

    rig.backends["speech"][0].work = choke
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(120)
    assert 5 < rig.aired[2].segment.speech.duration_s != 11
    assert rig.models["speech"].status().rebuilds == 0


@simulated
async def test_the_gate_holds_for_a_fallback_and_stays_shut_while_its_classifier_is_down():
    classifier = FakeBackend("classifier", lambda worker, job: (False,) * len(job.texts), 0.1)
    rig = Rig(blocklist=("grumblewort",), classifier=classifier)
    slips = iter([True, False, True])
    rig.backends["text"][1].work = lambda worker, job: (
        count_on(worker, job).replace("|", "|Grúmble\u200bwort ", 1)
        if next(slips, False)
        else count_on(worker, job)
    )
    rig.backends["text"][0].outage = AWAY
    async with crew() as tasks:
        rig.start(tasks)
        await rig.play(200)  # This checks each text that airs.
        assert rig.count > 10
        assert next(slips, "spent") == "spent"

        classifier.outage = AWAY
        await rig.play(5)
        moderated = rig.flow.teller.told
        await rig.play(600)
        assert rig.count == rig.flow.teller.told == moderated
        classifier.outage = None
        await rig.play(120)
        assert rig.count > moderated


@simulated
async def test_stored_text_meets_the_blocklist_of_today():
    rig = Rig(blocklist=("grumblewort",))
    (item,) = rig.backlog.extend([Passage("A grumblewort!", (Line("A grumblewort!"),))])
    item.speech = Speech(b"\1" * 96_000)
    async with crew() as tasks:
        rig.start(tasks)
        await asyncio.sleep(11)
    segment = rig.schedule.advance(1)[0].segment
    assert (segment.seq, segment.passage.text, any(segment.speech.pcm)) == (1, "…", False)


def test_suggestions_are_limited_for_each_sender_and_for_all():
    limit = SuggestionLimit()
    assert [limit.admit("a", 0) for _ in range(4)] == [0, 0, 0, 20]
    assert limit.admit("a", 20) == 0
    admitted = sum(not limit.admit(str(number), 1000 + number / 100) for number in range(10_000))
    assert 29 <= admitted <= 30


async def cause_trouble(rig, chance):
    """One fault about every quarter of an hour, at any moment, in any model."""
    while True:
        await asyncio.sleep(chance.expovariate(1 / 900))
        backends = rig.backends[chance.choice(list(rig.backends))]
        workers = [worker for backend in backends for worker in backend.alive]
        roll = chance.random()
        if roll < 0.2:
            for backend in (away := backends if roll < 0.02 else backends[:1]):
                backend.outage = AWAY
            await asyncio.sleep(chance.uniform(1, 600))
            for backend in away:
                backend.outage = None
        elif workers and roll < 0.4:
            chance.choice(workers).die()
        elif workers:
            cause = chance.choice([Cause.OUTPUT, Cause.NUMERIC])
            fault = Fault(chance.choice(["flat", "nan", "drift"]), "scripted", cause)
            chance.choice(workers).damage(chance.choice([CLONE, WEIGHTS, PROCESS]), fault)


@pytest.mark.timeout(900)
@simulated
async def test_thirty_days_of_random_faults_lose_nothing(caplog):
    caplog.set_level(logging.CRITICAL)
    rig = Rig(segment_s=25)
    silent = 0
    async with crew() as tasks:
        rig.start(tasks)
        tasks.start("trouble", cause_trouble(rig, random.Random(30)))
        for _ in range(30 * 24 * 60):
            await rig.play(60, step_s=12)  # This checks the order and each text.
            silent += sum(aired.segment.speech.duration_s != 25 for aired in rig.aired)
            rig.aired.clear()
            assert rig.schedule.buffer_s <= 45 + 25
            assert len(rig.backlog) <= 12
            assert len(asyncio.all_tasks()) <= 12
            assert all(model.waiting <= 1 for model in rig.models.values())
            assert sum(len(each.alive) for both in rig.backends.values() for each in both) <= 6
    assert rig.count >= 100_000
    assert silent == 0
    assert len(rig.incidents.all()) == KEPT_INCIDENTS
    assert sum(model.status().rebuilds for model in rig.models.values()) > 2000
    assert sum(incident.repair_s is None for incident in rig.incidents.all()) <= 1
    # Only the times when every backend of a model was away can cause this.
    assert rig.schedule.dead_air_s < 0.01 * 30 * 86_400
