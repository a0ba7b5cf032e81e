import numpy as np


def pitch_of(speech):
    """The median over the loud frames, by autocorrelation."""
    samples = np.frombuffer(speech.pcm, "<i2") / 32768
    frames = samples[: len(samples) // 2400 * 2400].reshape(-1, 2400)
    spectra = np.fft.rfft(frames[frames.std(axis=1) > 0.08], 4800)
    return 48_000 / np.median(120 + np.fft.irfft(np.abs(spectra) ** 2)[:, 120:700].argmax(axis=1))
