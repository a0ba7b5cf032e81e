"""The `kokoro` backend: one local model with many voices, on the CPU."""

import logging
import os
from functools import lru_cache
from pathlib import Path

import numpy as np

from stages.backend import Context, Floats
from stages.faults import Cause, Fault
from stages.runtime.hub import Progress
from stages.speech.kokoro_files import DEFAULT_MODEL, DEFAULT_VOICE, find_folder, voice_file
from stages.speech.kokoro_voices import kokoro_troupe, language_of
from stages.speech.protocol import SpeechSpec, Waveform
from stages.speech.troupe import Troupe

log = logging.getLogger(__name__)

_STYLES = (510, 256)
_KEPT_VOICES = 64


def _read_styles(path: Path) -> Floats:
    try:
        styles = np.fromfile(path, "<f4", _STYLES[0] * _STYLES[1] + 1).reshape(_STYLES)
    except (OSError, ValueError):
        styles = None
    if styles is None or not np.isfinite(styles).all():
        detail = f"{path} is not a Kokoro voice, which is 510 by 256 floats of 32 bits"
        raise Fault("load_failed", detail, Cause.UNAVAILABLE)
    styles.flags.writeable = False
    return styles


def _language(voice: str) -> str:
    return language_of(Path(voice).stem)


class Kokoro:
    def __init__(self, spec: SpeechSpec, context: Context) -> None:
        self._context = context
        self._name = spec.voice or DEFAULT_VOICE
        self._folder = find_folder(spec.model or DEFAULT_MODEL, self._name, context.progress)
        self._own = _read_styles(voice_file(self._folder, self._name))
        self._styles = lru_cache(_KEPT_VOICES)(self._try_reading)
        context.progress("loading Kokoro")
        # onnxruntime reads this as it is imported.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from stages.speech.kokoro_model import KokoroModel

        self._model = KokoroModel(self._folder, context)

    @staticmethod
    def fetch(spec: SpeechSpec, progress: Progress) -> None:
        find_folder(spec.model or DEFAULT_MODEL, spec.voice or DEFAULT_VOICE, progress)

    def troupe(self, language: str) -> Troupe:
        return kokoro_troupe(self._name, language)

    def has_voice(self, voice: str) -> bool:
        return self._styles(voice) is not None

    def language_of(self, voice: str | None) -> str:
        return _language(voice or self._name)

    def speak(self, text: str, voice: str | None, speed: float) -> Waveform:
        if not voice or (styles := self._styles(voice)) is None:
            voice, styles = self._name, self._own
        return self._model.speak(text, styles, _language(voice) or "en-US", speed)

    def canary(self) -> Floats:
        return self._model.canary(self._own)

    def reclone(self) -> None:
        """The model keeps nothing between calls. The other voices are read again."""
        self._styles.cache_clear()

    def damage(self, fault: str) -> None:
        from stages.speech.kokoro_damage import DAMAGE

        if fault not in DAMAGE:
            raise ValueError(f"kokoro has no drill {fault!r}; it has {', '.join(DAMAGE)}")
        self._context.progress("changing the model")
        self._model.load(DAMAGE[fault])

    def _try_reading(self, voice: str) -> Floats | None:
        try:
            return _read_styles(voice_file(self._folder, voice))
        except Fault as fault:
            log.warning("another voice speaks in place of %r: %s", voice, fault.detail)
            return None
