"""Turns a classifier's scores into verdicts. A score that makes no sense passes nothing."""

import math

from stages.backend import Context
from stages.faults import Cause, Fault
from stages.moderation.protocol import ClassifierBackend, ScreenJob
from stages.moderation.settings import ClassifierSpec

PROBE = ScreenJob(("The sun rose over a lovely garden.",))


class Checked:
    def __init__(self, backend: ClassifierBackend, spec: ClassifierSpec, context: Context) -> None:
        self._backend = backend
        self._threshold = spec.threshold

    def run(self, job: ScreenJob) -> tuple[bool, ...]:
        """True for each text that is refused."""
        scores = [float(score) for score in self._backend.score(job)]
        if len(scores) != len(job.texts):
            raise Fault("bad_scores", f"{len(scores)} scores came back for {len(job.texts)} texts")
        if not all(map(math.isfinite, scores)):
            raise Fault("nan_scores", "a classifier score is not finite", Cause.NUMERIC)
        if not all(0 <= score <= 1 for score in scores):
            raise Fault("bad_scores", "a classifier score is outside 0 to 1")
        return tuple(score >= self._threshold for score in scores)
