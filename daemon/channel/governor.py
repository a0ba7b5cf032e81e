"""Decides what a channel gives up when the machine is too slow. No I/O, and it reads no clock."""

from dataclasses import dataclass
from typing import get_args

from daemon.api.status import Economy
from stages.runtime.backoff import Backoff

_LEVELS: tuple[Economy, ...] = get_args(Economy)
# The buffer rises and falls by a turn of the story, so it is judged by its peak in this long.
_WINDOW_S = 20.0
# Shares of the buffer that the channel aims for.
_LOW = 0.7
_FULL = 0.9
_RESERVE = 0.3
_GAINING_S = 2.0
_NEARLY_OUT_S = 6.0
_RELAPSE_S = 3600.0


@dataclass
class _Window:
    began: float
    lowest_s: float
    peak_s: float
    excused: bool = False


class Governor:
    def __init__(self) -> None:
        self._level = 0
        self._patience = Backoff(120, 3600)
        self._calm_needed_s = 0.0
        self._eased_at = -_RELAPSE_S
        self._full_since: float | None = None
        self._window: _Window | None = None
        self._before = _Window(0.0, 0.0, 0.0)

    @property
    def economy(self) -> Economy:
        return _LEVELS[self._level]

    def affords_picture(self, target_s: float) -> bool:
        """At the last level, pictures get only the time that the voice leaves over."""
        lowest_s = min(self._before.lowest_s, (self._window or self._before).lowest_s)
        return self.economy != "fewer_pictures" or lowest_s >= _RESERVE * target_s

    def excuse(self) -> None:
        """The buffer is falling for another reason: a skip, a repair, a slow server."""
        if self._window:
            self._window.excused = True

    def observe(self, now: float, buffer_s: float, target_s: float) -> None:
        window = self._window = self._window or _Window(now, buffer_s, buffer_s)
        window.lowest_s = min(window.lowest_s, buffer_s)
        window.peak_s = max(window.peak_s, buffer_s)
        if now - window.began < _WINDOW_S:
            return
        gaining = window.peak_s - self._before.peak_s >= _GAINING_S
        self._before, self._window = window, _Window(now, buffer_s, buffer_s)
        if window.peak_s >= _FULL * target_s:
            self._ease(now)
            return
        self._full_since = None
        if window.peak_s < _LOW * target_s and not (gaining or window.excused):
            self._tighten(now, steps=2 if buffer_s < _NEARLY_OUT_S else 1)

    def _tighten(self, now: float, steps: int) -> None:
        level = min(self._level + steps, len(_LEVELS) - 1)
        if level != self._level:
            # Each relapse doubles the wait, so that the picture does not stop and start all day.
            if now - self._eased_at >= _RELAPSE_S:
                self._patience.reset()
            self._level, self._calm_needed_s = level, self._patience.next_s()

    def _ease(self, now: float) -> None:
        if self._full_since is None:
            self._full_since = now
        if self._level and now - self._full_since >= self._calm_needed_s:
            self._level -= 1
            self._eased_at = self._full_since = now


def economy_note(channel: str, economy: Economy) -> str:
    if economy == "full":
        return f"channel {channel}: the machine keeps up again"
    lost = "motion" if economy == "no_motion" else "motion and some pictures"
    return (
        f"channel {channel}: the machine is too slow, so it has given up {lost} to keep the voice "
        "going; `storycast bench` says what it can carry"
    )
