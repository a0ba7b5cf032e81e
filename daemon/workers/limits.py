"""How long a worker may be silent, and how large it may grow."""

from collections import deque
from functools import lru_cache

from daemon.api.status import Kind
from daemon.workers.protocol import Load, Reload, Request, Run, RunBatch

_MIB = 2**20
_LOADING_S = 600.0
_UNMEASURED_S = 180.0
_LOCAL_FLOOR_S = 6.0
_PACE_MARGIN = 3
_COLD_MARGIN = 3


@lru_cache(maxsize=64)
def _pace(kind: Kind, spec_json: str) -> deque[float]:
    """The longest silence in each recent job. It outlives a worker, which may hang twice."""
    return deque(maxlen=32)


class Limits:
    def __init__(self, load: Load) -> None:
        self._spec = spec = load.spec
        self._longest_gaps = _pace(load.kind, spec.model_dump_json())
        self._warm = False
        self._job_bytes = 0
        self._largest_batch = 1
        self.memory_bytes = spec.memory_limit_mb and spec.memory_limit_mb * _MIB

    def loaded(self, resident_bytes: int, job_bytes: int = 0) -> None:
        self._job_bytes = job_bytes
        self.memory_bytes = self.memory_bytes or resident_bytes * 3 // 2 + 1024 * _MIB

    def memory_during(self, request: Request | None) -> int | None:
        """The default limit follows the size after loading, when a GPU has the weights.

        They pass through memory again at a reload. A limit from the config held for the first load.
        """
        if self._spec.memory_limit_mb:
            return self.memory_bytes
        if isinstance(request, Load | Reload) or not self.memory_bytes:
            return None
        if isinstance(request, RunBatch):
            # Each channel in it keeps its cache afterwards.
            self._largest_batch = max(self._largest_batch, len(request.jobs))
        return self.memory_bytes + (self._largest_batch - 1) * self._job_bytes

    def finished(self, request: Request, longest_gap_s: float) -> None:
        if isinstance(request, Run | RunBatch):
            self._longest_gaps.append(longest_gap_s)
            self._warm = True

    def hung(self, silence_s: float) -> None:
        """Allow the next worker longer, in case the work is only slow."""
        self._longest_gaps.append(min(silence_s, _UNMEASURED_S) / _PACE_MARGIN)

    def silence_s(self, request: Request) -> float:
        spec = self._spec
        if isinstance(request, Load | Reload):
            return max(_LOADING_S, spec.stall_s or 0)
        if spec.url:
            # The backend's own deadline comes first: it knows what the server said.
            return (spec.stall_s or _UNMEASURED_S) + _LOCAL_FLOOR_S
        if spec.stall_s:
            return spec.stall_s
        if not self._longest_gaps:
            return _UNMEASURED_S
        usual_s = max(_LOCAL_FLOOR_S, _PACE_MARGIN * max(self._longest_gaps))
        return usual_s if self._warm else _COLD_MARGIN * usual_s
