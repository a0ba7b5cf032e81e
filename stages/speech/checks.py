"""Tells speech from what a broken voice gives. It sees the sound before any change of level."""

import numpy as np
import regex

from stages.backend import Floats
from stages.faults import Cause, Fault

_FRAME_S = 0.04
_SILENCE = 0.002  # -54 dBFS
_MOST_FRAMES = 400
_PLAIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}&&\p{Ll}]+", regex.V1)


def _frames(samples: Floats, rate: int) -> Floats:
    size = min(round(rate * _FRAME_S), len(samples))
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    centred: Floats = frames - frames.mean(axis=1, keepdims=True)
    return centred


def _check_clipping(samples: Floats) -> None:
    level = np.abs(samples)
    peak = float(level.max())
    plateau = (level[1:] > 0.98 * peak) & (np.abs(np.diff(samples)) < 1e-4 * peak)
    share = float((plateau | (level[1:] > 1.001)).mean())
    # Below full scale, coarse quantisation makes short plateaus too.
    if share > (0.01 if peak > 0.97 else 0.12):
        raise Fault("clipping", f"{share:.0%} of the samples are clipped")


def _voiced_share(frames: Floats, rate: int) -> float:
    """How many frames have a pitch, by the normalised difference function of YIN."""
    size = frames.shape[1]
    lags = np.arange(1, min(rate // 55, size // 2))
    power = np.abs(np.fft.rfft(frames, 2 * size)) ** 2
    products = np.fft.irfft(power)[:, lags]
    energy = np.cumsum(frames.astype(np.float64) ** 2, axis=1)
    overlap = energy[:, size - 1 - lags] + energy[:, -1:] - energy[:, lags - 1]
    difference = (overlap - 2 * products) / (size - lags)
    relative = difference * lags / np.maximum(np.cumsum(difference, axis=1), 1e-20)
    return float((relative[:, rate // 600 :].min(axis=1) < 0.35).mean())


def _flatness(frames: Floats, rate: int) -> float:
    """About 0.56 for white noise, and near zero for vowels."""
    power = np.abs(np.fft.rfft(frames * np.hanning(frames.shape[1]))) ** 2 + 1e-20
    hertz = np.fft.rfftfreq(frames.shape[1], 1 / rate)
    band = power[:, (hertz > 100) & (hertz < min(7000, 0.45 * rate))]
    return float(np.median(np.exp(np.log(band).mean(axis=1)) / band.mean(axis=1)))


def _check_noise(frames: Floats, rate: int) -> None:
    if len(frames) * _FRAME_S < 0.2:
        return
    lasting = len(frames) * _FRAME_S > 0.9  # "Shh" is steady noise too, but it is short.
    frames = frames[:: 1 + len(frames) // _MOST_FRAMES]
    # The slope leaves out rumble, whose level swings as that of speech does.
    slopes = np.diff(frames, axis=1).std(axis=1)
    levels = frames.std(axis=1)
    loud = frames[levels >= 0.25 * np.percentile(levels, 95)]
    steady = np.percentile(slopes, 15) > 0.5 * np.percentile(slopes, 90)
    if _voiced_share(loud, rate) < 0.1:
        if _flatness(loud, rate) > 0.45 or (lasting and steady):
            raise Fault("noise", "the sound is noise, with no pitch and no syllables")
    elif lasting and len(loud) > 0.95 * len(frames) and _flatness(loud, rate) > 0.25:
        raise Fault("noise", "the voice is buried in noise")


def _plausible_s(text: str) -> tuple[float, float]:
    """The least and the most that a voice at normal speed could take.

    The most is generous because a voice spells out capitals, expands numbers, and names each
    symbol and each letter of a script that it does not know.
    """
    least, most = 0.0, 2.5
    for token in regex.findall(r"\p{Latin}+|\S", text):
        if _PLAIN_WORD.fullmatch(token) and regex.search(r"(?i)[aeiou]", token):
            most += 0.25 + 0.2 * len(token) + 2 * sum(not c.isascii() for c in token)
        elif token.isascii():
            most += (1.2 if token.isdigit() else 0.8) * len(token)
        else:
            most += 3.5 * len(token)
        if token.isalpha():
            # "Aaaaah" takes no longer than "ah".
            least += 0.02 * len(set(token))
    return least, most


def check_sound(samples: Floats, rate: int, text: str | None = None, speed: float = 1.0) -> None:
    """Raise `Fault` unless this could be speech, and a reading of `text` if that is given."""
    if samples.ndim != 1 or not 4000 <= rate <= 384_000:
        detail = f"expected mono sound at 4 to 384 kHz, got shape {samples.shape} at {rate} Hz"
        raise Fault("bad_format", detail)
    if not np.isfinite(samples).all():
        raise Fault("nan_audio", "the sound has NaN or infinite samples", Cause.NUMERIC)
    if len(samples) < rate * _FRAME_S:
        raise Fault("silence", f"the sound is empty or nearly so: {len(samples)} samples")
    if (peak := float(np.abs(samples).max())) > 100:
        raise Fault("clipping", f"the peak is {peak:.3g} times full scale")
    frames = _frames(samples, rate)
    levels = frames.std(axis=1)
    heard = np.flatnonzero(levels > max(_SILENCE, 0.02 * float(levels.max())))
    # A click is not speech.
    if len(heard) < 2 or len(heard) < 0.02 * len(frames):
        raise Fault("silence", "the sound is silent")
    size = frames.shape[1]
    _check_clipping(samples[heard[0] * size : (heard[-1] + 1) * size])
    _check_noise(frames[heard[0] : heard[-1] + 1], rate)
    if text is not None:
        least, most = (seconds / speed for seconds in _plausible_s(text))
        heard_s, whole_s = len(heard) * _FRAME_S, len(samples) / rate
        if heard_s < least:
            raise Fault("too_short", f"{heard_s:.1f} s of sound cannot say {len(text)} characters")
        if whole_s > most:
            raise Fault("too_long", f"{whole_s:.1f} s is too long for {len(text)} characters")
