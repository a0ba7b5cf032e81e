"""The `piper` backend: local voices, on the CPU."""

import logging
import os
import time
from typing import TYPE_CHECKING

from stages.backend import Context, Floats, ModelSpec
from stages.faults import Fault
from stages.runtime.canary import check_canary
from stages.runtime.hub import Progress
from stages.runtime.languages import same_language
from stages.speech.piper_files import find_voice, split_speaker
from stages.speech.piper_languages import misfit, needs_other_voice, voice_for
from stages.speech.piper_troupe import FEMALE, MALE, Downloads
from stages.speech.protocol import Waveform
from stages.speech.troupe import Troupe

if TYPE_CHECKING:
    from stages.speech.piper_voice import Voice

log = logging.getLogger(__name__)

DEFAULT_VOICE = "en_US-ljspeech-medium"
_MAX_EXTRA_VOICES = 4
_MAX_MISSING = 256
_RETRY_MISSING_S = 1800.0


def _load(name: str, context: Context) -> "Voice":
    path = find_voice(name, context.progress)
    context.progress(f"loading {path.stem}")
    # onnxruntime reads this as it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from stages.speech.piper_voice import Voice

    return Voice(path, context)


class Piper:
    def __init__(self, spec: ModelSpec, context: Context) -> None:
        self._context = context
        self._name = spec.model or DEFAULT_VOICE
        self._own = _load(self._name, context)
        self._extras: dict[str, Voice] = {}  # The least recently used comes first.
        self._unchecked: set[str] = set()
        self._retry_at: dict[str, float] = {}
        self._chosen: dict[str, str | None] = {}
        self._downloads = Downloads()

    @staticmethod
    def fetch(spec: ModelSpec, progress: Progress) -> None:
        find_voice(spec.model or DEFAULT_VOICE, progress)

    def troupe(self, language: str) -> Troupe:
        narrator = self.voice_for(language) or self._name
        if same_language(language, "en") and not misfit(narrator, "en"):
            return Troupe(narrator, FEMALE, MALE)
        return Troupe(narrator)

    def is_at_hand(self, voice: str) -> bool:
        return voice == self._name or voice in self._extras or self._downloads.is_done(voice)

    def has_voice(self, voice: str) -> bool:
        return self._speaker(voice) is not None

    def language_of(self, voice: str | None) -> str:
        return misfit(voice or self._name, "en")

    def voice_for(self, language: str) -> str | None:
        """`None` is the spec's own voice, which also speaks while no other can be had."""
        if language not in self._chosen and self._may_try(language):
            try:
                other = needs_other_voice(self._name, language)
                chosen = voice_for(language, self._context.progress) if other else None
                self._chosen[language] = chosen
            except Fault as fault:
                self._note_missing(language, fault)
        return self._chosen.get(language)

    def speak(self, text: str, voice: str | None, speed: float) -> Waveform:
        own = (self._own, split_speaker(self._name)[1])
        loaded, speaker = (self._speaker(voice) if voice else None) or own
        return loaded.speak(text, speed, speaker)

    def canary(self) -> Floats:
        """The answer of the spec's own voice. Others that spoke since are compared here."""
        for name in sorted(self._unchecked):
            self._check(name)
        return self._own.canary()

    def reclone(self) -> None:
        """An extra voice that has not passed its canary is dropped, and loads again when used."""
        for name in self._unchecked:
            del self._extras[name]
        self._unchecked.clear()
        for voice in (self._own, *self._extras.values()):
            voice.reclone()

    def damage(self, fault: str) -> None:
        from stages.speech.piper_damage import DAMAGE

        if fault not in DAMAGE:
            raise ValueError(f"piper has no drill {fault!r}; it has {', '.join(DAMAGE)}")
        for voice in (self._own, *self._extras.values()):
            voice.damage(DAMAGE[fault])
            self._context.progress("changed a voice")

    def _check(self, name: str) -> None:
        voice = self._extras[name]
        try:
            check_canary(voice.canary(), voice.recorded)
        except Fault as fault:
            raise Fault(fault.name, f"voice {name}: {fault.detail}", fault.cause) from None
        self._unchecked.discard(name)

    def _speaker(self, name: str) -> "tuple[Voice, str] | None":
        """The speakers of one voice share its model."""
        model, speaker = split_speaker(name)
        voice = self._own if model == split_speaker(self._name)[0] else self._extra(model)
        if voice is None or not self._may_try(name):
            return None
        try:
            voice.speaker(speaker)
        except Fault as fault:
            self._note_missing(name, fault)
            return None
        return voice, speaker

    def _extra(self, name: str) -> "Voice | None":
        voice = self._extras.pop(name, None) or self._try_loading(name)
        if voice is None:
            return None
        self._extras[name] = voice
        self._unchecked.add(name)
        while len(self._extras) > _MAX_EXTRA_VOICES:
            oldest = next(iter(self._extras))
            if oldest in self._unchecked:
                self._check(oldest)
            del self._extras[oldest]
        return voice

    def _try_loading(self, name: str) -> "Voice | None":
        if not self._may_try(name):
            return None
        try:
            return _load(name, self._context)
        except Fault as fault:
            self._note_missing(name, fault)
            return None

    def _may_try(self, name: str) -> bool:
        return name not in self._retry_at or time.monotonic() >= self._retry_at[name]

    def _note_missing(self, name: str, fault: Fault) -> None:
        if name not in self._retry_at:
            log.warning("%s speaks in place of %r: %s", self._name, name, fault.detail)
        self._retry_at[name] = time.monotonic() + _RETRY_MISSING_S
        if len(self._retry_at) > _MAX_MISSING:
            del self._retry_at[next(iter(self._retry_at))]
