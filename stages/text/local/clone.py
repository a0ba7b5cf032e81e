"""A copy of the template that shares its weights and owns everything mutable."""

from collections.abc import Callable, Generator

from stages.backend import Floats
from stages.text.local.engine import Cache, Template
from stages.text.local.prompt import Tokens
from stages.text.local.sampler import check_logits
from stages.text.local.slots import Slots
from stages.text.local.snapshot import Snapshot
from stages.text.protocol import TextSpec


class Clone:
    def __init__(self, template: Template, spec: TextSpec, canary: Tokens) -> None:
        self.engine = template.engine(canary)
        self.slots = Slots(spec.cache_slots, spec.cache_tokens)
        self._chunk = spec.prefill_chunk
        self._batch_size = template.batch_size
        self._waiting: dict[object, tuple[int, Cache]] = {}
        self._served: dict[object, tuple[Floats, Cache]] = {}
        self._canary = canary[-1:]
        # Read once: a step of one token is far cheaper, and still meets every matrix.
        _, self._before_canary = self.engine.forward(canary[:-1], None)
        self.can_crop = self._before_canary.can_crop

    def canary(self) -> Floats:
        for snapshot in self.slots.snapshots():
            snapshot.verify()
        return self.engine.forward(self._canary, self._before_canary.fork())[0]

    def prefill(
        self, prompt: Tokens, landmarks: set[int], progress: Callable[[str], None]
    ) -> tuple[Floats, Cache, list[Snapshot]]:
        """Read what no snapshot covers. Return the logits, a private cache, and a snapshot at
        each landmark that has one."""
        # The last token is always read, for its logits.
        source, done = self.slots.best(prompt[:-1])
        cache = source.resume(done) if source else None
        passed = (self.slots.best(prompt[:mark])[0] for mark in sorted(landmarks) if mark <= done)
        snapshots = list(dict.fromkeys(snapshot for snapshot in passed if snapshot))
        while True:
            step = self._chunk if cache is None or self.engine.resumes_in_chunks else 1
            end = min(done + step, len(prompt), *(mark for mark in landmarks if mark > done))
            logits, cache = self.engine.forward(prompt[done:end], cache)
            check_logits(logits)
            progress("")
            done = end
            if done == len(prompt):
                return logits, cache, snapshots
            if done in landmarks:
                snapshots.append(Snapshot.take(prompt[:done], cache))

    def advance(
        self,
        token: int,
        cache: Cache,
        piece: str,
        alone: Callable[[], tuple[Floats, Cache]] | None = None,
    ) -> Generator[str, None, tuple[Floats, Cache]]:
        """Yield `piece`, then read `token`. Every reply that is paused here shares the pass.

        If there is no other, `alone` takes the step instead.
        """
        ticket = object()
        self._waiting[ticket] = (token, cache)
        try:
            yield piece
            if alone and [*self._waiting, *self._served] == [ticket] and ticket in self._waiting:
                return alone()
            if ticket not in self._served:
                others = (other for other in self._waiting if other is not ticket)
                batch = [ticket, *others][: self._batch_size]
                tokens, caches = zip(*(self._waiting[one] for one in batch), strict=True)
                for one, result in zip(batch, self.engine.step(tokens, caches), strict=True):
                    self._served[one] = result
                    del self._waiting[one]
            return self._served[ticket]
        finally:
            self._waiting.pop(ticket, None)
            self._served.pop(ticket, None)
