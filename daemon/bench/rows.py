"""One line of the benchmark's table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    key: str
    """A stable name for programs, such as `text.decode_vs_fp32`."""
    work: str
    unit: str
    ours: float | None
    """`None` if it could not be measured; `note` then says why."""
    peer: str = ""
    theirs: float | None = None
    more_is_better: bool = False
    target_gain: float | None = None
    """How many times better than the peer ours should be."""
    limit: float | None = None
    """A bound on `ours` itself: a floor if more is better, else a ceiling."""
    note: str = ""

    @property
    def gain(self) -> float | None:
        if not self.ours or not self.theirs:
            return None
        return self.ours / self.theirs if self.more_is_better else self.theirs / self.ours

    @property
    def met(self) -> bool | None:
        """`None` if there is no target, or nothing to hold against it."""
        if self.target_gain is not None:
            return None if self.gain is None else self.gain >= self.target_gain
        if self.limit is None or self.ours is None:
            return None
        return self.ours >= self.limit if self.more_is_better else self.ours <= self.limit
