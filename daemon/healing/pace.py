"""Tells whether a backend makes text or speech as fast as it airs."""

import asyncio

from daemon.api.status import Kind
from daemon.healing.healer import TOO_SLOW
from daemon.healing.incidents import Case, Incidents
from daemon.healing.lineup import STALL_WITH_FALLBACK_S
from daemon.workers.protocol import Done, Run, Worker
from stages.backend import ModelSpec
from stages.chunking.grouping import speech_seconds
from stages.faults import Cause, Fault
from stages.segment import Speech
from stages.speech.protocol import SpeechJob
from stages.text.protocol import TextJob

_NARRATED_TOKENS_PER_S = 4
_UNKNOWN_JOB_S = 40.0
_MOST_BEHIND_S = 30.0
# One hiccup, however long, is not a pace.
_MOST_FOR_ONE_JOB_S = 15.0
# The backend's own deadline for silence comes first: it knows what the server said.
_AFTER_STALL_S = 5.0


def _longest_airtime_s(job: object) -> float:
    """A job that takes longer than this is too slow, whatever comes of it."""
    if isinstance(job, TextJob):
        return job.max_tokens / _NARRATED_TOKENS_PER_S
    if isinstance(job, SpeechJob):
        return 1.5 * sum(speech_seconds(line.text) for line in job.lines) / job.speed
    return _UNKNOWN_JOB_S


def _airtime_s(result: object) -> float:
    if isinstance(result, str):
        return speech_seconds(result)
    return result.duration_s if isinstance(result, Speech) else _UNKNOWN_JOB_S


def _too_slow(evidence: str) -> Fault:
    detail = f"it is too slow to keep a channel going: {evidence}"
    return Fault(TOO_SLOW, detail, Cause.UNAVAILABLE)


class Pace:
    """How far one worker has fallen behind the voice."""

    def __init__(self) -> None:
        self.behind_s = 0.0
        self.fault: Fault | None = None
        """Set from when it is too far behind until it has caught up."""
        self._spent_s = 0.0

    def spent(self, seconds: float) -> None:
        """Failed tries count too, since the channel waits through them."""
        self._spent_s += seconds

    def made(self, result: object) -> None:
        took_s, airtime_s, self._spent_s = self._spent_s, _airtime_s(result), 0.0
        behind_s = self.behind_s + min(took_s - airtime_s, _MOST_FOR_ONE_JOB_S)
        self.behind_s = min(max(behind_s, 0.0), 2 * _MOST_BEHIND_S)
        if not self.behind_s:
            self.fault = None
        elif self.behind_s > _MOST_BEHIND_S and not self.fault:
            self.fault = _too_slow(f"{airtime_s:.0f} s of story took {took_s:.0f} s")


class PaceWatch:
    """Times the jobs of servers, and of other backends that have no canary.

    A model with a canary runs here, and is slow for want of CPU, which no rebuild would cure.
    """

    def __init__(self, kind: Kind, incidents: Incidents) -> None:
        self._kind = kind
        self._incidents = incidents
        self._pace = Pace()
        self._case: Case | None = None

    @property
    def fault(self) -> Fault | None:
        return self._pace.fault

    @property
    def keeps_up(self) -> bool:
        return not self._pace.behind_s

    def reset(self) -> None:
        self._pace = Pace()

    async def run(self, worker: Worker, spec: ModelSpec, job: object, hurry: bool) -> Done:
        """In a `hurry`, a job that drags on is given up, and its worker must be replaced."""
        if self._kind not in ("text", "speech") or worker.abilities.has_canary:
            return await worker.call(Run(job))
        silence_s = (spec.stall_s or STALL_WITH_FALLBACK_S) + _AFTER_STALL_S
        limit_s = max(silence_s, _longest_airtime_s(job))
        clock = asyncio.get_running_loop().time
        began = clock()
        try:
            async with asyncio.timeout(limit_s if hurry else None):
                done = await worker.call(Run(job))
        except TimeoutError:
            raise _too_slow(f"one job was not done after {limit_s:.0f} s") from None
        finally:
            self._pace.spent(clock() - began)
        self._pace.made(done.value)
        return done

    def report(self, backend: str) -> None:
        """A slow backend that must go on working has one incident, open until it catches up."""
        if self.fault and not self._case:
            self._case = self._incidents.open(self._kind, backend, self.fault)
            self._case.announce()
        elif self._case and not self.fault:
            self._case.close()
            self._case = None
