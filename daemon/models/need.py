"""Whether a model has to be in memory."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Need:
    """A model is needed by a channel on air, and by any work. `returned` is called when a need
    that had lapsed is back."""

    def __init__(self, returned: Callable[[], None]) -> None:
        self.on_air = True
        """A channel is playing what this model makes, so jobs will come."""
        self.lapsed = False
        self._returned = returned
        self._holds = 0
        self._unneeded_since: float | None = None

    def prolong(self) -> None:
        """One that has lapsed stays so."""
        self._unneeded_since = None

    def renew(self) -> None:
        self.prolong()
        if self.lapsed:
            self.lapsed = False
            self._returned()

    @contextmanager
    def held(self) -> Iterator[None]:
        self.renew()
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1

    def unneeded_s(self, on_air: bool) -> float:
        """For how long nothing has needed it. Ask often, since the time starts with a call."""
        self.on_air = on_air
        if on_air or self._holds:
            self.renew()
            return 0.0
        now = asyncio.get_running_loop().time()
        if self._unneeded_since is None:
            self._unneeded_since = now
        return now - self._unneeded_since
