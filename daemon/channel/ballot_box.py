"""The votes of one poll, one for each voter. No I/O, and it reads no clock."""

import secrets
from collections import Counter
from collections.abc import Sequence

from daemon.api.commands import CHAT, Refused, Vote

MAX_VOTERS = 50_000


class BallotBox:
    def __init__(self, ways: Sequence[str]) -> None:
        self.id = secrets.token_hex(4)
        self.ways = tuple(ways)
        self.counts = [0] * len(ways)
        self._voters: set[tuple[str, str]] = set()
        self._by_sender: Counter[str] = Counter()

    @property
    def leading(self) -> list[str]:
        most = max(self.counts)
        return [way for way, count in zip(self.ways, self.counts, strict=True) if count == most]

    def cast(self, vote: Vote, sender: str, voters_per_sender: int) -> None:
        """Count it, or raise `Refused`, after which the voter may try again."""
        if vote.poll not in ("", self.id):
            raise Refused("that poll has closed", 409)
        if vote.option > len(self.ways):
            raise Refused(f"option: this poll has options 1 to {len(self.ways)}")
        voter = (sender, "" if sender.startswith(CHAT) else vote.voter)
        if voter in self._voters:
            raise Refused("you have voted in this poll already", 409)
        if self._by_sender[sender] >= voters_per_sender:
            raise Refused(f"this address has had its {voters_per_sender} votes in this poll", 429)
        if len(self._voters) >= MAX_VOTERS:
            raise Refused(f"this poll is full, with {MAX_VOTERS:,} votes", 429)
        self._voters.add(voter)
        self._by_sender[sender] += 1
        self.counts[vote.option - 1] += 1
