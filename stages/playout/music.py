"""Plays a folder of audio files for ever, shuffled, a block at a time."""

import logging
import os
import queue
import random
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from stages.playout.programme import BLOCK
from stages.segment import SAMPLE_RATE

log = logging.getLogger(__name__)

Samples = NDArray[np.int16]

SILENCE: Samples = np.zeros(BLOCK, np.int16)
_EXTENSIONS = frozenset(
    {".aac", ".aif", ".aiff", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".wma"}
)
_RETRY_BLOCKS = 30 * SAMPLE_RATE // BLOCK
_AHEAD_BLOCKS = 2 * SAMPLE_RATE // BLOCK


def _tracks(folder: Path) -> list[Path]:
    paths = (Path(root, name) for root, _, names in os.walk(folder) for name in names)
    return sorted(
        path
        for path in paths
        if path.suffix.lower() in _EXTENSIONS and path.name[0] != "." and os.path.isfile(path)
    )


def _decode(path: Path) -> Iterator[Samples]:
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE, frame_size=BLOCK)
    # Whatever a file turns out to hold, it may not make FFmpeg open a connection.
    options = {"protocol_whitelist": "file"}
    with av.open(f"file:{path}", options=options, metadata_errors="ignore") as container:
        if not container.streams.audio:
            raise ValueError("it holds no sound")
        for frame in chain(container.decode(audio=0), [None]):
            for block in resampler.resample(frame):
                samples = block.to_ndarray()[0].astype(np.int16)
                yield (
                    samples if len(samples) == BLOCK else np.pad(samples, (0, BLOCK - len(samples)))
                )


def play_folder(folder: Path) -> Generator[Samples, None, None]:
    """The folder is listed again for each round, so files may come and go."""
    folder = folder.expanduser()
    warned: set[Path] = set()
    last = None
    while True:
        tracks = _tracks(folder)
        warned &= {folder, *tracks}
        random.shuffle(tracks)
        silent = True
        for path in tracks:
            if silent and path == last and path != tracks[-1]:
                tracks.append(path)  # Not twice running.
                continue
            try:
                for block in _decode(path):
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
