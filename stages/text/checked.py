"""Runs a text job and lets only checked story text through."""

from contextlib import closing

from stages.backend import Context
from stages.chunking.reasoning import ReasoningFilter
from stages.faults import Fault
from stages.text.checks import check_partial, check_reply
from stages.text.protocol import Sampling, TextBackend, TextJob, TextSpec

PROBE = TextJob(
    slot="",
    system="You are a storyteller.",
    request="Write one short sentence about a fox.",
    target_tokens=4,
    min_tokens=4,
    max_tokens=24,
    sampling=Sampling(temperature=0.0),
)

_CHECK_EVERY_CHARS = 16
# No tokenizer averages nearly this much, so only a backend that ignores its limit gets here.
_CHARS_PER_TOKEN = 32


class Checked:
    def __init__(self, backend: TextBackend, spec: TextSpec, context: Context) -> None:
        self._backend = backend
        self._spec = spec
        self._context = context

    def run(self, job: TextJob) -> str:
        """Return the whole reply without its reasoning, or raise `Fault`."""
        story = ReasoningFilter(self._spec.starts_in_reasoning)
        limit = len(job.opening) + (job.max_tokens + self._spec.reasoning_tokens) * _CHARS_PER_TOKEN
        received = checked = 0
        with closing(self._backend.generate(job)) as pieces:
            for piece in pieces:
                self._context.progress("")
                story.feed(piece)
                received += max(len(piece), 1)
                if received - checked >= _CHECK_EVERY_CHARS:
                    checked = received
                    check_partial(story.text)
                if received > limit:
                    raise Fault("runaway", f"the reply ran far past {job.max_tokens} tokens")
        reply = story.finish().strip()
        check_reply(reply, job.opening)
        return reply
