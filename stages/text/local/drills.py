"""Real damage to a model, for drills. Nothing here tells a check."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any, cast, get_args

from stages.backend import Floats
from stages.text.local.clone import Clone
from stages.text.local.engine import Cache, CheckingEngine, Engine, Template, WeightFault
from stages.text.local.snapshot import Snapshot

_FAULTS = (*get_args(WeightFault), "stale_cache", "repeat")


def _swap_caches(clone: Clone, story: tuple[int, ...]) -> None:
    """Leave every slot with its own tokens and the state of another story."""
    forward = clone.engine.forward
    if not clone.slots.held:
        clone.slots.held["drill"] = [Snapshot.take(story[:2], forward(story[:2], None)[1])]
    _, foreign = forward(story, None)
    for snapshots in clone.slots.held.values():
        snapshots[:] = [replace(snapshot, cache=foreign.fork()) for snapshot in snapshots]


class _Stuck:
    """An engine whose every pass favours the next token of one phrase."""

    def __init__(self, engine: Engine, phrase: list[int]) -> None:
        self._engine = engine
        self._phrase = cycle(phrase)
        self.resumes_in_chunks = engine.resumes_in_chunks

    def _favour(self, results: list[tuple[Floats, Cache]]) -> list[tuple[Floats, Cache]]:
        token = next(self._phrase)
        for logits, _ in results:
            logits[token] += 1000
        return results

    def forward(self, tokens: Sequence[int], cache: Any) -> tuple[Floats, Cache]:
        return self._favour([self._engine.forward(tokens, cache)])[0]

    def check(self, tokens: Sequence[int], cache: Any) -> tuple[Floats, Cache]:
        rows, after = cast(CheckingEngine, self._engine).check(tokens, cache)
        self._favour([(logits, after) for logits in rows])
        return rows, after

    def step(self, tokens: Sequence[int], caches: Sequence[Any]) -> list[tuple[Floats, Cache]]:
        return self._favour(self._engine.step(tokens, caches))


def damage(template: Template, clone: Clone, fault: str) -> None:
    encode = template.tokenizer.encode
    if fault in get_args(WeightFault):
        template.damage(cast(WeightFault, fault))
    elif fault == "stale_cache":
        _swap_caches(clone, tuple(encode("The detective lit a match in the rain.")))
    elif fault == "repeat":
        clone.engine = _Stuck(clone.engine, encode(" and then the door", add_special_tokens=False))
    else:
        raise ValueError(f"a text model has no drill {fault!r}; use one of {', '.join(_FAULTS)}")
