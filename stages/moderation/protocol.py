"""What a classifier backend does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class ScreenJob:
    texts: tuple[str, ...]


class ClassifierBackend(Protocol):
    def score(self, job: ScreenJob) -> Sequence[float]:
        """For each text, from 0 (harmless) to 1 (to be refused)."""
