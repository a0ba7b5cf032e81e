"""Where attention works: one row for each text of a batch, filled from its pages."""

from collections.abc import Sequence
from itertools import chain, repeat

import numpy as np
from ml_dtypes import bfloat16

from stages.text.local.tuned.layout import Layout
from stages.text.local.tuned.pages import Pages

SPARE_POSITIONS = 192


class Workspace:
    def __init__(self, layout: Layout, rows: int, room: int) -> None:
        self.room = room
        shape = (2 * layout.layers, rows, layout.cache_heads, room, layout.head_size)
        self.buffer = np.zeros(shape, np.float32)
        frequencies = np.array(layout.frequencies, np.float32)
        angles = np.outer(np.arange(room, dtype=np.float32), frequencies)
        self.cosines = np.cos(angles) * layout.amplitude
        self.sines = np.sin(angles) * layout.amplitude
        self._held: list[Pages | None] = [None] * rows

    def suits(self, rows: int, longest: int) -> bool:
        """Not when far too large either: the canary after each job then frees the memory."""
        return rows <= len(self._held) and longest <= self.room <= 2 * longest + SPARE_POSITIONS

    def seat(self, caches: Sequence[Pages]) -> list[int]:
        """Give each cache one of the first rows, copying only those that are not there yet."""
        rows = {self._held[row]: row for row in range(len(caches))}
        found = [rows.pop(cache, None) for cache in caches]
        free = (row for row in range(len(caches)) if row not in found)
        seats = []
        for cache, row in zip(caches, found, strict=True):
            if row is None:
                row = next(free)
                self._fill(row, cache)
            seats.append(row)
        return seats

    def _fill(self, row: int, cache: Pages) -> None:
        """The pages that it shares with the row's last text are there already."""
        held, self._held[row], start = self._held[row] or Pages(), None, 0
        for page, old in zip(cache.pages, chain(held.pages, repeat(None)), strict=False):
            if page is not old:
                self.buffer[:, row, :, start : start + page.shape[2]] = page
            start += page.shape[2]
        self._held[row] = cache

    def collect(self, row: int, cache: Pages, count: int) -> Pages:
        """Add what the last pass wrote to a row to the cache that was seated there."""
        written = self.buffer[:, row, :, cache.length : cache.length + count]
        page = written.astype(bfloat16)
        # A row must be the same whether it was kept or filled again.
        written[...] = page
        self._held[row] = extended = cache.extended(page)
        return extended
