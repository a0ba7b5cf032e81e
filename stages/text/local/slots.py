"""Every channel's snapshots, within one budget."""

from collections.abc import Sequence

from stages.text.local.prompt import Tokens
from stages.text.local.snapshot import Snapshot


class Slots:
    def __init__(self, most_slots: int, most_tokens: int) -> None:
        self._most_slots = most_slots
        self._most_tokens = most_tokens
        self.held: dict[str, list[Snapshot]] = {}
        """The idlest slot first, and in each the shortest snapshot first."""

    def snapshots(self) -> list[Snapshot]:
        return list(dict.fromkeys(snapshot for slot in self.held.values() for snapshot in slot))

    @property
    def tokens(self) -> int:
        return sum(len(snapshot.tokens) for snapshot in self.snapshots())

    def best(self, prompt: Tokens) -> tuple[Snapshot | None, int]:
        """The snapshot that covers most of a prompt, whichever channel made it, and how much."""
        found = ((snapshot, snapshot.usable(prompt)) for snapshot in self.snapshots())
        snapshot, length = max(found, key=lambda pair: pair[1], default=(None, 0))
        return (snapshot, length) if length else (None, 0)

    def commit(self, slot: str, snapshots: Sequence[Snapshot]) -> None:
        if not slot:
            return
        self.held.pop(slot, None)
        kept = list(snapshots)
        # What cannot fit even alone must not push the others out.
        while sum(len(snapshot.tokens) for snapshot in kept) > self._most_tokens:
            kept.pop()
        if kept:
            self.held[slot] = kept
        while len(self.held) > self._most_slots or self.tokens > self._most_tokens:
            del self.held[next(iter(self.held))]
