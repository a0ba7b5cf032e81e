"""Waits that double up to a cap."""

from dataclasses import dataclass, field


@dataclass
class Backoff:
    first_s: float = 1.0
    cap_s: float = 30.0
    _last_s: float = field(default=0.0, init=False)

    def next_s(self) -> float:
        self._last_s = min(self.cap_s, max(self.first_s, self._last_s * 2))
        return self._last_s

    def reset(self) -> None:
        self._last_s = 0.0
