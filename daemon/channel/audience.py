"""How often the audience may suggest something."""

from collections import OrderedDict
from dataclasses import dataclass

_MAX_SENDERS = 1024


@dataclass
class _Allowance:
    """A token bucket."""

    burst: int
    every_s: float
    _full_at: float = float("-inf")

    def wait_s(self, now: float) -> float:
        return max(0.0, self._full_at - now - (self.burst - 1) * self.every_s)

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self.every_s


class SuggestionLimit:
    """Three at once and then one in 20 s for each sender; ten and then one in 5 s for all."""

    def __init__(self) -> None:
        self._everyone = _Allowance(10, 5)
        self._senders: OrderedDict[str, _Allowance] = OrderedDict()

    def admit(self, sender: str, now: float) -> float:
        """Return 0 and count the suggestion, or return how long the sender must wait."""
        own = self._senders.get(sender) or _Allowance(3, 20)
        if wait_s := max(own.wait_s(now), self._everyone.wait_s(now)):
            return wait_s
        own.spend(now)
        self._everyone.spend(now)
        self._senders[sender] = own
        self._senders.move_to_end(sender)
        if len(self._senders) > _MAX_SENDERS:
            self._senders.popitem(last=False)
        return 0.0
