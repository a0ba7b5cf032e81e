"""Turns a speech job into checked sound that is ready to air."""

import io
import wave
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from stages.backend import Context, Floats, ModelSpec
from stages.faults import Cause, Fault, Rejected
from stages.segment import SAMPLE_RATE, Line, Speech, Word
from stages.speech.checks import check_sound
from stages.speech.mastering import master
from stages.speech.pieces import speakable_pieces
from stages.speech.protocol import UNSPEAKABLE, SpeechBackend, SpeechJob, Waveform
from stages.speech.spoken_form.form import SpokenForm, spoken_form
from stages.speech.timing import estimate_words
from stages.speech.troupe import Choice, Troupe, choose

PROBE = SpeechJob((Line("The lamp is lit."),), pause_s=0.0)

_MAX_CHARACTERS = 20_000
_GAP_S = 0.15
_SWALLOWED_LETTERS = 4
_REJECTED_S = 4
_TRIES_FOR_A_PIECE = 4
_KEPT_JOBS = 4
_PASSING_FAULTS = ("server_error", "server_busy", "connection_lost", "bad_reply")


class _CastLine(NamedTuple):
    voice: Choice
    form: SpokenForm
    pieces: list[str]


def _silence(seconds: float) -> bytes:
    return bytes(2 * round(max(seconds, 0) * SAMPLE_RATE))


def _rejected(samples: Floats, rate: int) -> Rejected | None:
    """The start of a refused sound, at the level that it had."""
    if samples.ndim != 1 or not samples.size or not 0 < rate <= 96_000:
        return None
    start = np.nan_to_num(samples[: _REJECTED_S * rate]).clip(-1, 1)
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        wav.writeframes((start * 32767).astype(np.int16).tobytes())
    return Rejected("audio/wav", file.getvalue())


def _in_order(words: Sequence[Word], duration_s: float) -> bool:
    starts = [0.0, *(word.start_s for word in words)]
    inside = all(word.start_s <= word.end_s <= duration_s + 0.01 for word in words)
    return bool(words) and inside and all(a <= b for a, b in pairwise(starts))


class Checked:
    def __init__(self, backend: SpeechBackend, spec: ModelSpec, context: Context) -> None:
        self._backend = backend
        self._context = context
        self._remote = spec.url is not None
        self._unfinished: dict[SpeechJob, list[Waveform | None]] = {}

    def run(self, job: SpeechJob) -> Speech:
        if (length := sum(len(line.text) for line in job.lines)) > _MAX_CHARACTERS:
            detail = f"{length:,} characters are over the limit of {_MAX_CHARACTERS:,}"
            raise Fault("oversize_text", detail, Cause.INPUT)
        pcm = bytearray()
        words: list[Word] = []
        lines = [self._cast(line, job) for line in job.lines]
        waveforms = iter(self._waveforms(job, lines))
        for line in lines:
            heard: list[Word] = []
            for waveform in filter(None, islice(waveforms, len(line.pieces))):
                if pcm:
                    pcm += _silence(_GAP_S / job.speed)
                offset_s = len(pcm) / 2 / SAMPLE_RATE
                heard += (
                    Word(word.text, offset_s + word.start_s, offset_s + word.end_s)
                    for word in waveform.words
                )
                pcm += master(waveform.samples, waveform.rate)
            words += line.form.as_written(heard)
        return Speech(bytes(pcm) + _silence(job.pause_s), tuple(words))

    def _cast(self, line: Line, job: SpeechJob) -> _CastLine:
        backend, language = self._backend, job.language
        troupe = getattr(backend, "troupe", lambda language: Troupe())(language)
        has_voice = getattr(backend, "has_voice", lambda voice: True)
        at_hand = getattr(backend, "is_at_hand", lambda voice: True)
        voice = choose(troupe, has_voice, line.voice, line.role, job.narrator, job.taken, at_hand)
        # English is the default, so a channel with a German voice may have named no language.
        if language == "en":
            language = getattr(backend, "language_of", lambda voice: "")(voice.voice) or language
        form = spoken_form(line.text, language, job.pronounce)
        return _CastLine(voice, form, speakable_pieces(form.text))

    def _waveforms(self, job: SpeechJob, lines: Sequence[_CastLine]) -> list[Waveform | None]:
        """A job takes several requests, and a server that fails by turns would never answer all.

        So what it has spoken is kept for the job's next try.
        """
        pieces = [(text, line.voice) for line in lines for text in line.pieces]
        spoken = self._unfinished.pop(job, [])
        try:
            for text, voice in pieces[len(spoken) :]:
                tries = _TRIES_FOR_A_PIECE if self._remote and spoken else 1
                spoken.append(self._insist(text, voice, job.speed, tries))
                self._context.progress("spoke a piece")
        except Fault:
            if self._remote and spoken:
                self._unfinished[job] = spoken
                if len(self._unfinished) > _KEPT_JOBS:
                    del self._unfinished[next(iter(self._unfinished))]
            raise
        return spoken

    def _insist(self, text: str, voice: Choice, speed: float, tries: int) -> Waveform | None:
        for _ in range(tries - 1):
            try:
                return self._speak(text, voice, speed)
            except Fault as fault:
                if fault.name not in _PASSING_FAULTS or fault.retry_after_s:
                    raise
        return self._speak(text, voice, speed)

    def _speak(self, text: str, voice: Choice, speed: float) -> Waveform | None:
        # Sound that is played faster is higher, so it is asked for slower by as much.
        pitch = voice.pitch
        try:
            waveform = self._backend.speak(text, voice.voice, speed / pitch)
        except Fault as fault:
            if fault.name == UNSPEAKABLE:
                return None
            raise
        samples, rate = np.asarray(waveform.samples, np.float32), int(waveform.rate)
        try:
            check_sound(samples, rate, text, speed / pitch)
        except Fault as fault:
            # Healthy voices sometimes swallow a lone "It". Broken ones are silent on more.
            swallowed = sum(map(str.isalnum, text)) <= _SWALLOWED_LETTERS and samples.any()
            if swallowed and fault.name in ("silence", "too_short"):
                return None
            fault.rejected = _rejected(samples, rate)
            raise
        words = waveform.words
        if not _in_order(words, len(samples) / rate):
            words = estimate_words(text, samples, rate)
        played = round(rate * pitch)
        scale = rate / played
        timed = (Word(word.text, word.start_s * scale, word.end_s * scale) for word in words)
        return Waveform(samples, played, tuple(timed))
