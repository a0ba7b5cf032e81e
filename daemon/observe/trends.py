"""The recent course of the buffers and the stage times, for the page's plots."""

import time
from collections import deque
from collections.abc import Callable

from daemon.api.status import Kind, timestamp
from daemon.api.trend import SPANS_S, STEPS, Span, Trend


class _Series:
    """Keeps the worst value of each step, so that a long span hides no dip or spike."""

    def __init__(self, worst: Callable[[float, float], float]) -> None:
        self._worst = worst
        self._steps: dict[Span, deque[tuple[int, float]]] = {
            span: deque(maxlen=STEPS) for span in SPANS_S
        }

    def add(self, now: float, value: float) -> None:
        for span, steps in self._steps.items():
            step = _step(span, now)
            same = steps and steps[-1][0] == step
            steps.append((step, self._worst(steps.pop()[1], value) if same else value))

    def values(self, span: Span, now: float) -> list[float | None]:
        known = {step: round(value, 2) for step, value in self._steps[span]}
        return [known.get(_step(span, now) - age) for age in reversed(range(STEPS))]


def _step(span: Span, now: float) -> int:
    return int(now // (SPANS_S[span] // STEPS))


class Trends:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buffers: dict[str, _Series] = {}
        self._stages: dict[Kind, _Series] = {}

    def buffered(self, channel: str, buffer_s: float) -> None:
        if channel not in self._buffers:
            self._buffers[channel] = _Series(min)
        self._buffers[channel].add(self._clock(), buffer_s)

    def worked(self, kind: Kind, work_s: float) -> None:
        if kind not in self._stages:
            self._stages[kind] = _Series(max)
        self._stages[kind].add(self._clock(), work_s)

    def forget(self, channel: str) -> None:
        self._buffers.pop(channel, None)

    def over(self, span: Span) -> Trend:
        now = self._clock()
        return Trend(
            timestamp(),
            SPANS_S[span] // STEPS,
            {channel: series.values(span, now) for channel, series in self._buffers.items()},
            {kind: series.values(span, now) for kind, series in self._stages.items()},
        )
