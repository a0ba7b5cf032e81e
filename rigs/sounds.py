"""Synthetic sounds, and WAV files in every sample format."""

import struct

import numpy as np

RATE = 22_050


def tone(seconds=1.0, rate=RATE, level=0.3):
    return (level * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)).astype("f4")


def syllables(seconds=2.0, rate=RATE):
    """A buzz with a gliding pitch, four times a second."""
    time = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * np.cumsum(140 + 20 * np.sin(3 * time)) / rate
    buzz = sum(np.sin(n * phase) / n for n in range(1, 12))
    return (0.25 * buzz * np.sin(4 * np.pi * time) ** 2).astype("f4")


def noise(seconds=2.0, slope=0.0):
    """White at slope 0, pink at 0.5, brown at 1."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=round(seconds * RATE)))
    samples = np.fft.irfft(spectrum / np.arange(20, len(spectrum) + 20) ** slope)
    return (0.15 * samples / samples.std()).astype("f4")


def wav(samples, rate=RATE, kind="s16"):
    """`samples` is mono, or samples × channels."""
    channels, width = samples.size // max(len(samples), 1) or 1, int(kind[1:]) // 8
    if kind[0] == "f":
        data = samples.astype(f"<f{width}").tobytes()
    else:
        whole = np.round(samples.astype("f8").clip(-1, 1) * (2 ** (8 * width - 1) - 1))
        whole = (whole + 128 * (kind == "u8")).astype("<i4").reshape(-1, 1)
        data = whole.view("u1")[:, :width].tobytes()
    block = channels * width
    layout = (3 if kind[0] == "f" else 1, channels, rate, rate * block, block, 8 * width)
    head = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, *layout) + b"data"
    return b"RIFF" + struct.pack("<I", 36 + len(data)) + head + struct.pack("<I", len(data)) + data
