"""A job that waits for a model, and the rule for giving up on it."""

import asyncio
import dataclasses
import json
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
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
# A job that a server left unanswered keeps its turn this long, or another would take each answer.
_TRIES_IN_ONE_TURN = 8
_MAX_LOST_TURNS = 6


class SetAside(Exception):
    """The job failed for good. The model goes on with the others."""


def resolve(future: "asyncio.Future[Any]", outcome: object) -> None:
    """The one who asked may have been cancelled meanwhile."""
    if future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)


@dataclass(eq=False)
class Ticket:
    job: Any
    buffer_s: Callable[[], float]
    accept: Callable[[Any], Any]
    future: "asyncio.Future[Any]"
    claimed: bool = False
    """A replica is working on it."""
    alone: bool = False
    """It has failed, so it goes in no batch."""
    failures: int = 0
    _case: Case | None = None
    _fault: str = ""
    _in_repair: list[Case] = field(default_factory=list)
    _kills: int = 0
    _unlucky: int = 0
    _unanswered: int = 0
    _probe_gap: int = 2
    _probed_at: int = 0
    _accusations: int = 0

    @property
    def slot(self) -> str:
        """Whose cache the job uses, if any."""
        return getattr(self.job, "slot", "")

    def resolve(self, outcome: object) -> None:
        resolve(self.future, outcome)
        self.close_incident()

    @contextmanager
    def incident(self, fault: Fault, open_case: Callable[[], Case]) -> Iterator[Case]:
        """The same fault again continues the job's incident. Another fault is another incident."""
        if fault.name != self._fault:
            self.close_incident()
        case = self._case = self._case or open_case()
        self._fault = fault.name
        self._in_repair.append(case)
        yield case
        self._in_repair.remove(case)
        if case is not self._case:
            self._close(case)
        elif self.future.done():
            self.close_incident()

    def close_incident(self) -> None:
        case, self._case = self._case, None
        if case:
            self._close(case)

    def _close(self, case: Case) -> None:
        """While replicas are being repaired for it, that is left to the last of them."""
        if case not in self._in_repair:
            case.close()

    def rank(self) -> float:
        lost_turns = min(self._unanswered // _TRIES_IN_ONE_TURN, _MAX_LOST_TURNS)
        return self.buffer_s() + _PENALTY_S * (self.failures + self._accusations + lost_turns)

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
        self.alone = True
        self._kills += fault.cause is Cause.PROCESS
        self._unlucky += model_is_well
        return (
            fault.cause is Cause.INPUT
            or self._kills >= _MAX_KILLS
            or self._unlucky >= _MAX_UNLUCKY
            or self.failures >= _MAX_FAILURES
        )

    @property
    def on_last_seed(self) -> bool:
        return self._unlucky >= _MAX_UNLUCKY - 1

    def unanswered(self) -> bool:
        """Count a try that a server failed. Say whether it is time for a probe."""
        self.alone = True
        self._unanswered += 1
        return self._unanswered - self._probed_at >= self._probe_gap

    def probed(self, passed: bool) -> bool:
        """Say whether the server has shown that it chokes on this job alone.

        The gaps between probes vary, so that they cannot fall in step with a server's good turns.
        """
        self._probed_at = self._unanswered
        self._accusations = self._accusations + 1 if passed else 0
        self._probe_gap = (
            self._probe_gap + 1 if passed else random.Random(self._unanswered).randint(3, 8)
        )
        return self._accusations >= _MAX_UNLUCKY

    def describe(self, share: int = 1) -> str:
        fields = dataclasses.asdict(self.attempt())
        # These are the longest parts and say the least, so they are what the limit cuts.
        last = {"history": 1, "banned": 2}
        ordered = dict(sorted(fields.items(), key=lambda item: last.get(item[0], 0)))
        return json.dumps(ordered, ensure_ascii=False)[: _MAX_INPUT_CHARS // share]
