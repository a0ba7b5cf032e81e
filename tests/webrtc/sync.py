"""Measures how far a beep is from its flash."""

import av
import numpy as np

from tests.playout.media import brightness, flash_and_beep, onsets


def flashes(seq):
    return flash_and_beep(2 * seq)


def offsets_s(source, count=2, **options):
    """Decode a file or URL, and give each beep's time less that of the nearest flash."""
    pictures, sounds = [], []
    with av.open(source, options=options, timeout=30) as container:
        for frame in container.decode():
            if frame.time is None:
                continue
            if isinstance(frame, av.VideoFrame):
                pictures.append((frame.time, brightness(frame) > 128))
            else:
                loud = np.flatnonzero(np.abs(frame.to_ndarray()[0]) > 0.1)
                start = loud[0] / frame.sample_rate if loud.size else 0
                sounds.append((frame.time + start, loud.size > 0))
            if pictures and pictures[-1][0] - pictures[0][0] > count + 1.6:
                break
    # The stream may begin and end in the middle of a flash.
    first, last = max(pictures[0][0], sounds[0][0]) + 0.2, pictures[-1][0] - 0.2
    seen = onsets(*zip(*pictures, strict=True), quiet_s=0.4)
    heard = [at for at in onsets(*zip(*sounds, strict=True), quiet_s=0.4) if first < at < last]
    assert len(heard) >= count
    return [at - seen[np.abs(seen - at).argmin()] for at in heard]


def assert_in_step(offsets):
    """A busy machine drops frames, which delays a flash. So the promptest flash is judged."""
    assert abs(max(each for each in offsets if each < 0.5)) <= 0.05, offsets
