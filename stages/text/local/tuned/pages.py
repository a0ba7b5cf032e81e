"""The tuned model's cache: pages that never change, so that texts share their common start."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Page = NDArray[Any]
"""In bfloat16. Its axes are layer (keys and values by turns), head, position and feature."""

# A page is copied as it grows, so it is kept small.
_FULL_PAGE = 16


@dataclass(frozen=True, eq=False)
class Pages:
    pages: tuple[Page, ...] = ()
    length: int = 0
    can_crop = True

    def extended(self, page: Page) -> "Pages":
        kept, length = self.pages, self.length + page.shape[2]
        if kept and kept[-1].shape[2] < _FULL_PAGE:
            kept, page = kept[:-1], np.concatenate([kept[-1], page], axis=2)
        return Pages((*kept, page), length)

    def fork(self, forget: int = 0) -> "Pages":
        if not forget:
            return self
        kept, length = list(self.pages), self.length - forget
        while kept and forget >= kept[-1].shape[2]:
            forget -= kept.pop().shape[2]
        if kept and forget:
            # A view would keep the forgotten tokens in memory.
            kept[-1] = kept[-1][:, :, :-forget].copy()
        return Pages(tuple(kept), length)

    def fingerprint(self) -> int:
        checksum = 0
        for page in self.pages:
            checksum = zlib.crc32(page.view(np.uint16)[..., -1].copy().data, checksum)
        return checksum
