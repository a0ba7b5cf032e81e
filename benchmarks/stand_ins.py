"""Backends that cost next to nothing and pass the checks, for measuring the daemon around them."""

import random
import re
from functools import lru_cache

import numpy as np

from rigs.network import ROOT
from rigs.sounds import syllables
from stages.speech.protocol import Waveform

_RATE = 48_000


@lru_cache(maxsize=64)
def _buzz(tenths: int):
    return syllables(tenths / 10, _RATE)


class Babbler:
    def __init__(self, spec, context):
        stock = (ROOT / "stages/story/stock.yaml").read_text()
        self._words = sorted(set(re.findall(r" ([a-z]{3,8})\b", stock)))

    def generate(self, job):
        choices = random.Random(job.seed).choices
        for _ in range(4):
            yield f"Mira {' '.join(choices(self._words, k=9))}. "


class Buzzer:
    """Five times as quick as a voice."""

    def __init__(self, spec, context):
        pass

    def speak(self, text, voice, speed):
        return Waveform(_buzz(max(3, len(text) // 7)), _RATE)


class SlowVoice(Buzzer):
    def speak(self, text, voice, speed):
        return super().speak(4 * text, voice, speed)


class Gradients:
    def __init__(self, spec, context):
        self._y, self._x = np.mgrid[0:1:96j, 0:1:96j]

    def paint(self, job):
        waves = np.random.default_rng(job.seed).uniform(2, 7, (3, 3))
        planes = [np.sin(a * self._x + b * self._y + c) for a, b, c in waves]
        return 0.5 + 0.4 * np.stack(planes, axis=-1)
