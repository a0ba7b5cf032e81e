"""Plays a folder of audio files for ever, shuffled, a block at a time."""

import logging
import queue
import random
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from stages.playout.programme import BLOCK
from stages.playout.tracks import play_track
from stages.runtime.folders import files_under
from stages.segment import SAMPLE_RATE

log = logging.getLogger(__name__)

Samples = NDArray[np.int16]

SILENCE: Samples = np.zeros(BLOCK, np.int16)
_EXTENSIONS = frozenset(
    {".aac", ".aif", ".aiff", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".wma"}
)
_RETRY_BLOCKS = 30 * SAMPLE_RATE // BLOCK
_AHEAD_BLOCKS = 2 * SAMPLE_RATE // BLOCK


def play_folder(folder: Path) -> Generator[Samples, None, None]:
    """The folder is listed again for each round, so files may come and go."""
    folder = folder.expanduser()
    warned: set[Path] = set()
    last = None
    while True:
        tracks = list(files_under(folder, _EXTENSIONS))
        warned &= {folder, *tracks}
        random.shuffle(tracks)
        silent = True
        for path in tracks:
            if silent and path == last and path != tracks[-1]:
                tracks.append(path)  # Not twice running.
                continue
            try:
                for block in play_track(path):
                    silent, last = False, path
                    yield block
            except (av.FFmpegError, OSError, ValueError) as error:
                if path not in warned:
                    log.warning("skipping the music file %s: %s", path, error)
                warned.add(path)
        if silent:
            if folder not in warned:
                log.warning("no playable music in %s; add files or correct `music.folder`", folder)
            warned.add(folder)
            yield from [SILENCE] * _RETRY_BLOCKS


class ReadAhead:
    """Decodes in a thread of its own, so that a slow disk costs music and never the voice."""

    def __init__(self, folder: Path) -> None:
        self._blocks: queue.Queue[Samples] = queue.Queue(_AHEAD_BLOCKS)
        self._closed = threading.Event()
        threading.Thread(target=self._read, args=(folder,), name="music", daemon=True).start()

    def _read(self, folder: Path) -> None:
        with closing(play_folder(folder)) as blocks:
            for block in blocks:
                self._blocks.put(block)
                if self._closed.is_set():
                    return

    def __iter__(self) -> "ReadAhead":
        return self

    def __next__(self) -> Samples:
        with suppress(queue.Empty):
            return self._blocks.get_nowait()
        return SILENCE

    def close(self) -> None:
        self._closed.set()
        next(self)  # Makes room, which wakes the reader.
