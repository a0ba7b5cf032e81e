"""How long a worker may be silent, and how large it may grow."""

from collections import deque

from daemon.workers.protocol import Load, Reload, Request, Run
from stages.backend import ModelSpec

_MIB = 2**20
_LOADING_S = 600.0
_UNMEASURED_S = 180.0
_LOCAL_FLOOR_S = 6.0
_PACE_MARGIN = 5


class Limits:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._longest_gaps: deque[float] = deque(maxlen=32)
        self.memory_bytes = spec.memory_limit_mb and spec.memory_limit_mb * _MIB

    def loaded(self, resident_bytes: int) -> None:
        self.memory_bytes = self.memory_bytes or resident_bytes * 3 // 2 + 1024 * _MIB

    def finished(self, request: Request, longest_gap_s: float) -> None:
        if isinstance(request, Run):
            self._longest_gaps.append(longest_gap_s)

    def silence_s(self, request: Request) -> float:
        """A new worker is given long, so that a slow machine is not taken for a hung one."""
        spec = self._spec
        if isinstance(request, Load | Reload):
            return max(_LOADING_S, spec.stall_s or 0)
        if spec.url:
            # The backend's own deadline comes first: it knows what the server said.
            return (spec.stall_s or _LOADING_S) + _LOCAL_FLOOR_S
        if spec.stall_s:
            return spec.stall_s
        if not self._longest_gaps:
            return _UNMEASURED_S
        return max(_LOCAL_FLOOR_S, _PACE_MARGIN * max(self._longest_gaps))
