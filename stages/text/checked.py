"""Runs a text job and lets only checked story text through."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing

from stages.backend import Context
from stages.chunking.reasoning import ReasoningFilter
from stages.faults import Cause, Fault, Rejected
from stages.text.checks import check_partial, check_reply
from stages.text.meaning import Meaning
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
_REJECTED_CHARS = 2000


class Checked:
    def __init__(self, backend: TextBackend, spec: TextSpec, context: Context) -> None:
        self._backend = backend
        self._spec = spec
        self._context = context
        self._meaning = Meaning()

    def run(self, job: TextJob) -> str:
        """Return the whole reply without its reasoning, or raise `Fault`."""
        [result] = self.run_batch([job])
        if isinstance(result, Fault):
            raise result
        return result

    def run_batch(self, jobs: Sequence[TextJob]) -> list[str | Fault]:
        """Return each job's reply or its fault. Only a fault of the process is raised."""
        results: dict[int, str | Fault] = {}
        with ExitStack() as stack:
            replies = [stack.enter_context(closing(self._reply(job))) for job in jobs]
            while len(results) < len(jobs):
                for index, reply in enumerate(replies):
                    if index in results:
                        continue
                    try:
                        next(reply)
                    except StopIteration as end:
                        results[index] = end.value
                    except Fault as fault:
                        if fault.cause is Cause.PROCESS:
                            raise
                        results[index] = fault
        return [results[index] for index in range(len(jobs))]

    def _reply(self, job: TextJob) -> Generator[None, None, str]:
        """Pause after each piece, so that the other replies of a batch keep step."""
        if job.compare:
            return self._meaning.compare(job.request, job.compare, self._context.progress)
        story = ReasoningFilter(self._spec.starts_in_reasoning)
        limit = len(job.opening) + (job.max_tokens + self._spec.reasoning_tokens) * _CHARS_PER_TOKEN
        received = checked = 0
        try:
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
                    yield
            reply = story.finish().strip()
            check_reply(reply, job.opening)
        except Fault as fault:
            if story.text and fault.cause in (Cause.OUTPUT, Cause.NUMERIC):
                # The end, because that is where a reply turns to garbage.
                text = story.text[-_REJECTED_CHARS:]
                fault.rejected = Rejected("text/plain", text.encode(errors="replace"))
            raise
        return reply
