"""The outputs that checks refused, as files named for their incidents."""

import logging
import re
from collections import deque
from contextlib import suppress
from pathlib import Path

from daemon.store.store import Store
from daemon.store.writes import Worth, Write
from stages.faults import Rejected

log = logging.getLogger(__name__)

FOLDER = "rejected"
MAX_BYTES = 1_000_000
MAX_FILES = 500
MAX_TOTAL_BYTES = 32_000_000
_SUFFIXES = {"text/plain": "txt", "image/jpeg": "jpg", "audio/wav": "wav"}
NAME = re.compile(rf"[0-9a-f]{{12}}\.({'|'.join(_SUFFIXES.values())})")
# The newest also stay in memory, so that they can be seen with a full disk too.
_IN_MEMORY = 8


class RejectedOutputs:
    """The files are touched on the store's thread, so that a slow disk delays nothing."""

    def __init__(self, state_dir: Path, store: Store) -> None:
        self._folder = state_dir / FOLDER
        self._store = store
        self._newest: deque[tuple[str, Rejected]] = deque(maxlen=_IN_MEMORY)

    def keep(self, incident: str, rejected: Rejected) -> bool:
        """False for an oversize output or another type, which a user's backend may give."""
        path = self._path(incident, rejected.media_type)
        if path is None or len(rejected.content) > MAX_BYTES:
            return False
        self._newest.append((incident, rejected))
        content = rejected.content
        self._store.write(Write(lambda _: self._write(path, content), Worth.MEDIA, len(content)))
        return True

    async def find(self, incident: str, media_type: str) -> Rejected | None:
        if rejected := dict(self._newest).get(incident):
            return rejected
        path = self._path(incident, media_type)

        def read() -> Rejected | None:
            with suppress(OSError):
                return Rejected(media_type, path.read_bytes()) if path else None
            return None

        return await self._store.ask(lambda _: read())

    def _path(self, incident: str, media_type: str) -> Path | None:
        name = f"{incident}.{_SUFFIXES.get(media_type)}"
        return self._folder / name if NAME.fullmatch(name) else None

    def _write(self, path: Path, content: bytes) -> None:
        draft = self._folder / "draft"
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._make_room(len(content))
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            log.info("%s is not saved: %s", path, error.strerror)
            with suppress(OSError):
                draft.unlink()

    def _make_room(self, size: int) -> None:
        ours = {path: path.stat() for path in self._folder.iterdir() if NAME.fullmatch(path.name)}
        newest_first = sorted(ours, key=lambda path: -ours[path].st_mtime_ns)
        for count, path in enumerate(newest_first, start=2):
            size += ours[path].st_size
            if count > MAX_FILES or size > MAX_TOTAL_BYTES:
                path.unlink()
