"""Real workers and backends against a loopback server that answers 502 and 200 in turn."""

import asyncio
import itertools
from contextlib import closing, suppress

import pytest

from daemon.healing.incidents import Incidents
from daemon.models.model import Model
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from daemon.workers.process import launch_process
from rigs.sounds import syllables, wav
from stages.backend import Context
from stages.faults import Fault
from stages.segment import Line
from stages.speech.checked import Checked
from stages.speech.openai import OpenAiSpeech
from stages.speech.protocol import SpeechJob, SpeechSpec
from stages.text.protocol import TextJob, TextSpec
from tests.remote import servers
from tests.text.scripted import refuses, says, serving


async def test_every_good_answer_after_the_first_load_goes_to_the_story():
    answers = itertools.cycle([says("The fox ", "came home."), refuses(502, "bad gateway")])
    with serving(lambda body: next(answers)) as server:
        spec = TextSpec(backend="openai", url=server.url)
        model = Model("text", [spec], launch_process, Incidents(Metrics(), lambda incident: None))
        async with asyncio.timeout(120), crew() as tasks:
            tasks.start("model", model.run())
            replies = [await model.submit(TextJob("", "Tell.", "Go on.")) for _ in range(5)]
            assert (model.status().state, model.status().rebuilds) == ("healthy", 0)
        assert replies == ["The fox came home."] * 5
        assert len(server.requests) == 1 + 2 * 5


@pytest.mark.parametrize(("period", "tries"), [(2, 2), (7, 9)])
def test_speech_that_takes_several_requests_loses_no_good_answer(period, tries):
    turns = [*[servers.Reply(status=502)] * (period - 1), servers.Reply(wav(syllables()))]
    job = SpeechJob((Line("Dawn came."), Line("Birds sang."), Line("Mira woke.")))
    results = []
    with servers.serving(*turns * 3) as server:
        spec = SpeechSpec(backend="openai", url=server.url)
        with closing(OpenAiSpeech(spec, Context())) as backend:
            checked = Checked(backend, spec, Context())
            for _ in range(tries):
                with suppress(Fault):
                    results.append(" ".join(word.text for word in checked.run(job).words))
    assert results == ["Dawn came. Birds sang. Mira woke."]
    assert len(server.seen) == 3 * period
