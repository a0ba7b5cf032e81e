"""The `openai` speech backend: any server that has /v1/audio/speech."""

import logging
import re

from stages.backend import Context
from stages.faults import Fault
from stages.runtime.remote import Refusal, Server
from stages.speech.decoding import decode_sound
from stages.speech.kokoro_voices import kokoro_troupe
from stages.speech.protocol import SpeechSpec, Waveform
from stages.speech.troupe import Troupe

log = logging.getLogger(__name__)

_LIMIT_BYTES = 64_000_000
_MAX_MISSING = 256
_OPENAI = re.compile(r"tts-1|gpt-")
_OPENAI_VOICES = (("nova", "shimmer", "coral", "sage"), ("onyx", "echo", "ash", "fable"))


class OpenAiSpeech:
    def __init__(self, spec: SpeechSpec, context: Context) -> None:
        self._server = Server(spec, default_stall_s=60.0)
        self._model = spec.model or "tts-1"
        self._is_openais = bool(_OPENAI.match(spec.model or ""))
        self._voice = spec.voice or "alloy"
        self._options = spec.options
        self._missing: set[str] = set()

    def troupe(self, language: str) -> Troupe:
        """A server does not say which voices it has, so they are known by the model's name."""
        if "kokoro" in self._model.lower():
            return kokoro_troupe(self._voice, language)
        return Troupe(self._voice, *_OPENAI_VOICES) if self._is_openais else Troupe(self._voice)

    def has_voice(self, voice: str) -> bool:
        return voice not in self._missing

    def speak(self, text: str, voice: str | None, speed: float) -> Waveform:
        if not voice or voice == self._voice or voice in self._missing:
            return self._ask(text, self._voice, speed)
        try:
            return self._ask(text, voice, speed)
        except Refusal as refusal:
            if refusal.status not in (400, 404, 422):
                raise
            # The same text in another voice shows whether the voice was what it refused.
            waveform = self._ask(text, self._voice, speed)
            log.warning("%s speaks in place of %r: %s", self._voice, voice, refusal.detail)
            if len(self._missing) >= _MAX_MISSING:
                self._missing.clear()
            self._missing.add(voice)
            return waveform

    def close(self) -> None:
        self._server.close()

    def _ask(self, text: str, voice: str, speed: float) -> Waveform:
        request = {
            "response_format": "wav",
            **self._options,
            "model": self._model,
            "input": text,
            "voice": voice,
            "speed": speed,
        }
        data = self._server.post("audio/speech", request, _LIMIT_BYTES)
        try:
            channels, rate = decode_sound(data)
        except ValueError as error:
            detail = f"{self._server.origin} sent no usable sound: {error}"
            if data.lstrip().startswith(b"{"):
                detail += f": {self._server.quote(data[:16_384].decode(errors='replace'))}"
            raise Fault("bad_reply", detail) from None
        return Waveform(channels.mean(axis=0), rate)
