"""What can go wrong with a model, and what that tells the healer."""

from dataclasses import dataclass, field
from enum import StrEnum


class Cause(StrEnum):
    """Where the evidence points. The healer skips remedies that cannot help."""

    OUTPUT = "output"
    """A bad result, from a broken model or an unlucky prompt. A canary tells which."""
    NUMERIC = "numeric"
    """NaN, infinite or degenerate numbers. Safer precision may help."""
    PROCESS = "process"
    """The worker is dead or poisoned: exit, hang, CUDA assert, out of memory."""
    UNAVAILABLE = "unavailable"
    """The model cannot be loaded or reached. Only time or another backend helps."""
    INPUT = "input"
    """This job can never succeed, as with an oversize prompt. The model is well."""
    FILTERED = "filtered"
    """A safety checker withheld the result. The model is well."""


@dataclass(frozen=True)
class Rejected:
    """An output that a check refused, for the operator to look at."""

    media_type: str
    """`text/plain` in UTF-8, `image/jpeg` or `audio/wav`."""
    content: bytes = field(repr=False)


class Fault(Exception):
    """A failed model call. `name` is a short snake_case label; `detail` holds no secret."""

    def __init__(
        self, name: str, detail: str, cause: Cause = Cause.OUTPUT, retry_after_s: float = 0.0
    ) -> None:
        super().__init__(name, detail, cause, retry_after_s)
        self.name = name
        self.detail = detail
        self.cause = cause
        self.retry_after_s = retry_after_s
        self.rejected: Rejected | None = None

    def __str__(self) -> str:
        return f"{self.name}: {self.detail}"
