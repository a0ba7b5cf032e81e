"""Brings every voice to one sample rate and one loudness."""

import av
import numpy as np

from stages.backend import Floats
from stages.segment import SAMPLE_RATE

_TARGET = 0.12  # About -19 LUFS in mono, and -16 when both speakers play it.
_CEILING = 0.84  # -1.5 dBFS leaves room for a codec's overshoot.
_BLOCK = SAMPLE_RATE // 100
_LOUDNESS_BLOCK = 4096


def _resample(samples: Floats, rate: int) -> Floats:
    if rate == SAMPLE_RATE:
        return samples
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler(format="flt", layout="mono", rate=SAMPLE_RATE)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([each.to_ndarray()[0] for each in frames], dtype=np.float32)


def _loudness(samples: Floats) -> float:
    """The level without pauses, weighted for the ear roughly as BS.1770 does."""
    blocks = np.pad(samples, (0, -len(samples) % _LOUDNESS_BLOCK)).reshape(-1, _LOUDNESS_BLOCK)
    squared = np.fft.rfftfreq(_LOUDNESS_BLOCK, 1 / SAMPLE_RATE) ** 2
    weight = squared / (squared + 60**2) * (1 + 1.5 * squared**2 / (squared**2 + 1700.0**4))
    power = 2 * (np.abs(np.fft.rfft(blocks)) ** 2 @ weight) / _LOUDNESS_BLOCK**2
    return float(np.sqrt(power[power >= 0.05 * power.mean()].mean()))


def _limit(samples: Floats) -> Floats:
    """Turn the level down around peaks, smoothly, so that none is cut off."""
    peaks = np.pad(np.abs(samples), (0, -len(samples) % _BLOCK)).reshape(-1, _BLOCK).max(axis=1)
    room = np.pad(_CEILING / np.maximum(peaks, _CEILING), 1, mode="edge")
    at_edges = np.minimum(room[:-1], room[1:])
    gain = np.interp(np.arange(len(samples)), np.arange(len(at_edges)) * _BLOCK, at_edges)
    return np.asarray(samples * gain, np.float32)


def master(samples: Floats, rate: int) -> bytes:
    """Turn checked sound into the format of `Speech.pcm`."""
    sound = _resample(samples - samples.mean(), rate)
    sound = _limit(sound * np.float32(_TARGET / max(_loudness(sound), 1e-4)))
    # A piece that starts or stops away from zero would click at the join.
    ramp = np.linspace(0, 1, SAMPLE_RATE // 500, dtype=np.float32)
    sound[: len(ramp)] *= ramp
    sound[-len(ramp) :] *= ramp[::-1]
    return np.round(sound * 32767).astype("<i2").tobytes()
