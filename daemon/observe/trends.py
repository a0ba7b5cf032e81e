"""The recent course of the buffers, the stage times and the time off air, for the page's plots."""

import operator
import time
from collections.abc import Callable, Container, Iterable
from typing import cast

from daemon.api.status import Kind, timestamp
from daemon.api.trend import SPANS_S, STEPS, Reading, Span, Trend

_STEPS_S = [span_s // STEPS for span_s in SPANS_S.values()]
# A step keeps its worst value or its sum, so that a long span hides no dip, spike or gap.
_MERGE: dict[str, Callable[[float, float], float]] = {
    "buffer": min,
    "stage": max,
    "dead_air": operator.add,
    "rerun": operator.add,
    "outage": operator.add,
}
_OF_A_CHANNEL = ("buffer", "dead_air", "rerun")
_OUTAGE_S = 60.0


class Trends:
    """No I/O. `clock` is the time of day, which means the same after a restart."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._series: dict[tuple[str, str], dict[int, dict[int, float]]] = {}
        """By measure and name, then by the length of a step, then by step."""
        self._changed: set[tuple[int, int, str, str]] = set()
        self._totals: dict[tuple[str, str], float] = {}
        self._ran_at = self._stored_at = clock()

    def buffered(self, channel: str, buffer_s: float) -> None:
        self._note("buffer", channel, buffer_s)

    def worked(self, kind: Kind, work_s: float) -> None:
        self._note("stage", kind, work_s)

    def counted(self, channel: str, dead_air_s: float, rerun_s: float) -> None:
        """Both are totals since the channel started."""
        for measure, total in (("dead_air", dead_air_s), ("rerun", rerun_s)):
            more = total - self._totals.get((measure, channel), 0.0)
            self._totals[measure, channel] = total
            if more > 0:
                self._note(measure, channel, more)

    def running(self) -> float:
        """Call it several times a minute. A longer gap, as after a suspend, is an outage."""
        now = self._clock()
        # A machine with no battery may start far in the past, and only then learn the time.
        since = max(self._ran_at, self._stored_at if self._stored_at <= now else 0)
        if now - since > _OUTAGE_S:
            self._note_outage(since, now)
        self._ran_at = now
        return now

    def forget(self, channel: str) -> None:
        for measure in _OF_A_CHANNEL:
            self._series.pop((measure, channel), None)
            self._totals.pop((measure, channel), None)
        self._changed = {each for each in self._changed if each[2:] in self._series}

    def restore(
        self, readings: Iterable[Reading], stored_at: float | None, channels: Container[str]
    ) -> None:
        """Call it first. The time since `stored_at` is an outage."""
        for step_s, step, measure, name, value in readings:
            gone = measure in _OF_A_CHANNEL and name not in channels
            if measure in _MERGE and step_s in _STEPS_S and not gone:
                self._steps(measure, name, step_s)[step] = value
        if stored_at is not None:
            self._stored_at = stored_at
            self._note_outage(stored_at, self._ran_at)

    def take_changes(self) -> list[Reading]:
        """The steps that have changed since the last call."""
        changed, self._changed = self._changed, set()
        return [
            Reading(step_s, step, measure, name, self._series[measure, name][step_s][step])
            for step_s, step, measure, name in changed
        ]

    def over(self, span: Span) -> Trend:
        step_s = SPANS_S[span] // STEPS
        week = self._values("dead_air", max(_STEPS_S))
        return Trend(
            timestamp(),
            step_s,
            self._values("buffer", step_s),
            cast(dict[Kind, list[float | None]], self._values("stage", step_s)),
            self._values("dead_air", step_s),
            self._values("rerun", step_s),
            self._values("outage", step_s).get("", [None] * STEPS),
            {channel: round(sum(filter(None, values)), 2) for channel, values in week.items()},
        )

    def _values(self, measure: str, step_s: int) -> dict[str, list[float | None]]:
        last = int(self._clock() // step_s)
        wanted = range(last - STEPS + 1, last + 1)
        return {
            name: [round(steps[step_s][n], 2) if n in steps[step_s] else None for n in wanted]
            for (of, name), steps in self._series.items()
            if of == measure
        }

    def _steps(self, measure: str, name: str, step_s: int) -> dict[int, float]:
        if (measure, name) not in self._series:
            self._series[measure, name] = {each: {} for each in _STEPS_S}
        return self._series[measure, name][step_s]

    def _note(self, measure: str, name: str, value: float) -> None:
        now = self._clock()
        for step_s in _STEPS_S:
            self._add(step_s, int(now // step_s), measure, name, value)

    def _note_outage(self, start: float, end: float) -> None:
        for step_s in _STEPS_S:
            last = int(end // step_s)
            for step in range(max(int(start // step_s), last - STEPS + 1), last + 1):
                if (part_s := min(end, (step + 1) * step_s) - max(start, step * step_s)) > 0:
                    self._add(step_s, step, "outage", "", part_s)

    def _add(self, step_s: int, step: int, measure: str, name: str, value: float) -> None:
        steps = self._steps(measure, name, step_s)
        if step in steps:
            value = _MERGE[measure](steps[step], value)
        else:
            for old in [each for each in steps if each <= step - STEPS]:
                del steps[old]
                self._changed.discard((step_s, old, measure, name))
        steps[step] = value
        self._changed.add((step_s, step, measure, name))
