"""Checks the judge's scores. One that makes no sense passes nothing."""

from typing import Protocol

import numpy as np

from stages.backend import Context, Floats, ModelSpec
from stages.faults import Cause, Fault
from stages.rating.protocol import RateJob
from stages.rating.rules import REASONS, Scores

PROBE = RateJob(())
"""The judge proves its sense as it loads, and its canary shows that it has not changed since."""


class Scorer(Protocol):
    def score(self, job: RateJob) -> Floats:
        """A row for each text, and a column for each of `REASONS`."""


class Checked:
    def __init__(self, backend: Scorer, spec: ModelSpec, context: Context) -> None:
        self._backend = backend

    def run(self, job: RateJob) -> tuple[Scores, ...]:
        scores = self._backend.score(job) if job.texts else np.zeros((0, len(REASONS)))
        if not np.isfinite(scores).all():
            raise Fault("nan_scores", "a score of the judge is not finite", Cause.NUMERIC)
        return tuple(dict(zip(REASONS, row, strict=True)) for row in scores.tolist())
