"""A job that waits for a model, and the rule for giving up on it."""

import asyncio
import dataclasses
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from daemon.healing.incidents import Case
from stages.faults import Cause, Fault

_MAX_KILLS = 2
_MAX_UNLUCKY = 3
# Enough for a fault that shows only in this job to be met with the whole ladder.
_MAX_FAILURES = 8
# Each failure counts as this much buffer, so that a failing channel lets the others go first.
_PENALTY_S = 10.0
_MAX_INPUT_CHARS = 4000


class SetAside(Exception):
    """The job failed for good. The model goes on with the others."""


@dataclass(eq=False)
class Ticket:
    job: Any
    buffer_s: Callable[[], float]
    accept: Callable[[Any], Any]
    future: "asyncio.Future[Any]"
    case: Case | None = None
    failures: int = 0
    _kills: int = 0
    _unlucky: int = 0

    def rank(self) -> float:
        return self.buffer_s() + _PENALTY_S * self.failures

    def attempt(self) -> Any:
        """The job to run now. The same seed would only repeat an unlucky result."""
        if self._unlucky and hasattr(self.job, "seed"):
            return dataclasses.replace(
                self.job, seed=(self.job.seed + 7919 * self._unlucky) % 2**31
            )
        return self.job

    def failed(self, fault: Fault, model_is_well: bool) -> bool:
        """Count a failure, and say whether it was the last that this job may have."""
        self.failures += 1
        self._kills += fault.cause is Cause.PROCESS
        self._unlucky += model_is_well
        return (
            fault.cause is Cause.INPUT
            or self._kills >= _MAX_KILLS
            or self._unlucky >= _MAX_UNLUCKY
            or self.failures >= _MAX_FAILURES
        )

    def describe(self) -> str:
        fields = dataclasses.asdict(self.attempt())
        # History is the longest part and says the least, so it is what the limit cuts.
        ordered = dict(sorted(fields.items(), key=lambda item: item[0] == "history"))
        return json.dumps(ordered, ensure_ascii=False)[:_MAX_INPUT_CHARS]
