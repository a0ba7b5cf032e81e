"""Judges what has aired by simple measures of its own, without the product's checks."""

import io
import zlib

import av
import numpy as np
from PIL import Image


def text_flaw(text):
    data = text.encode()
    if len(data) > 80 and len(zlib.compress(data)) < 0.4 * len(data):
        return "the text loops"
    if sum(each.isalpha() or each.isspace() for each in text) < 0.7 * len(text):
        return "the text is not words"
    return None


def picture_flaw(jpeg):
    grey = np.asarray(Image.open(io.BytesIO(jpeg)).convert("L").resize((64, 64)), dtype=float)
    if grey.std() < 1.5:
        return "the picture is blank"
    if np.abs(np.diff(grey, axis=1)).mean() > 0.5 * grey.std():
        return "the picture is noise"
    return None


def sound_flaw(ogg):
    with av.open(io.BytesIO(ogg)) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    levels = np.sqrt((samples[: len(samples) // 960 * 960].reshape(-1, 960) ** 2).mean(axis=1))
    spoken = levels[: max(np.flatnonzero(levels > 0.01), default=0) + 1]
    if levels.max() < 0.01:
        return "the sound is silence"
    if spoken.std() < 0.25 * spoken.mean():
        return "the sound has no syllables"
    return None


def flaws(daemon, segment):
    """What is wrong with a segment that MQTT has announced."""
    found = [text_flaw(segment["text"]), sound_flaw(daemon.get(segment["audio_url"])[1])]
    if segment["image_url"]:
        found.append(picture_flaw(daemon.get(segment["image_url"])[1]))
    return [f"{segment['channel']} {segment['seq']}: {flaw}" for flaw in found if flaw]
