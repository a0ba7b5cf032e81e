"""What a speech backend is asked, and what it gives."""

from dataclasses import dataclass
from typing import Protocol

from stages.backend import Floats, ModelSpec
from stages.segment import Line, Word
from stages.speech.troupe import Troupe

UNSPEAKABLE = "unspeakable"
"""The name of the fault for text that a voice has no sounds for. That piece is left out."""


class SpeechSpec(ModelSpec):
    """One entry of `models.speech`."""

    voice: str | None = None
    """The voice of Kokoro or of a speech server. A Piper voice is named by `model`."""


@dataclass(frozen=True)
class SpeechJob:
    lines: tuple[Line, ...]
    speed: float = 1.0
    pause_s: float = 0.35
    """Silence added at the end."""
    language: str = "en"
    """A standard tag."""
    narrator: str | None = None
    """The channel's `voice`."""
    taken: tuple[str, ...] = ()
    """The voices that the config gives to characters, which no role is to sound like."""
    pronounce: tuple[tuple[str, str], ...] = ()
    """Words as they are written, each with what to say for it."""


@dataclass(frozen=True)
class Waveform:
    """Unchecked mono sound at the voice's own rate, nominally from -1 to 1."""

    samples: Floats
    rate: int
    words: tuple[Word, ...] = ()


class SpeechBackend(Protocol):
    def speak(self, text: str, voice: str | None, speed: float) -> Waveform:
        """Speak a bounded piece of text. `None` is the spec's own voice."""


class CastingBackend(SpeechBackend, Protocol):
    """Optional. Without these, the spec's own voice plays every role, at different pitches."""

    def troupe(self, language: str) -> Troupe:
        """The same for a language every time, whether or not its voices can be had just now."""

    def has_voice(self, voice: str) -> bool:
        """Whether it can speak in this voice now. The name may be meant for another backend."""

    def is_at_hand(self, voice: str) -> bool:
        """Whether a voice of the troupe can speak with no wait for a download."""

    def language_of(self, voice: str | None) -> str:
        """The tag of a voice's language, or nothing if that is not known."""
