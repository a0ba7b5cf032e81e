"""The storyteller against a server, which can only be asked to begin with the opening."""

import re
from contextlib import closing

import pytest

from stages.backend import Context
from stages.story.teller import Storyteller
from stages.text.checked import Checked
from stages.text.openai import OpenAIBackend
from stages.text.protocol import TextSpec
from tests.story.scripted import PERSONA, babble, reply_to
from tests.text.scripted import says, serving

WAYS = {
    "obeys": reply_to,
    "carries on": lambda job: reply_to(job).removeprefix(job.opening).lstrip(),
    "ignores": lambda job: f"Sure! Here is the scene:\n\n{babble(job.seed)}",
}


@pytest.mark.parametrize("way", WAYS)
def test_every_scene_airs_whole(way):
    teller, job = Storyteller("main", PERSONA), None

    def answer(body):
        return says(*re.findall(r" ?\w+| ?\S|\s", WAYS[way](job))[: body["max_tokens"]])

    with serving(answer) as server:
        spec = TextSpec(backend="openai", url=server.url)
        with closing(OpenAIBackend(spec, Context())) as backend:
            for _ in range(24):
                job = teller.next_job()
                draft = teller.read(Checked(backend, spec, Context()).run(job))
                teller.commit(draft, len(draft.sentences))
                if job.max_tokens < 20:
                    continue  # An ingredient for later stories.
                told = " ".join(draft.sentences)
                start = babble(job.seed, 1) if way == "ignores" else job.opening
                assert told.startswith(start)
                assert babble(job.seed, 1).lower() in told.lower()
