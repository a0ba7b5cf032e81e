"""Lists the files that a user has put in a folder."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path


def files_under(folder: Path, suffixes: Collection[str]) -> Iterator[Path]:
    """Hidden files are left out. Links are followed, but no folder is entered twice."""
    entered = set()
    for root, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(root)) in entered:
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if name[0] != ".")
        for name in names:
            path = Path(root, name)
            if path.suffix.lower() in suffixes and name[0] != "." and os.path.isfile(path):
                yield path
