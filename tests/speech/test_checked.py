import io
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rigs.sounds import RATE, noise, syllables, tone
from stages.backend import Context
from stages.faults import Cause
from stages.segment import SAMPLE_RATE, Line, Word
from stages.speech.checked import Checked
from stages.speech.pieces import MAX_CHARACTERS, speakable_pieces
from stages.speech.protocol import SpeechJob, SpeechSpec, Waveform
from tests.remote.servers import fault_of

SENTENCE = "The fox came to the door."


class Recording:
    def __init__(self, samples, rate=RATE, words=()):
        self.waveform = Waveform(samples, rate, words)
        self.asked = []

    def speak(self, text, voice, speed):
        self.asked.append(text)
        return self.waveform


def say(backend, *texts, pause_s=0.0):
    job = SpeechJob(tuple(map(Line, texts)), pause_s=pause_s)
    return Checked(backend, SpeechSpec(backend="fake"), Context()).run(job)


def floats(speech):
    return np.frombuffer(speech.pcm, "<i2") / 32768


@pytest.mark.parametrize("texts", [(), ("",), ("   ",), ("...",), ("🐉",), ("— * —", "\0")])
def test_nothing_speakable_gives_the_pause_and_no_call(texts):
    backend = Recording(tone())
    speech = say(backend, *texts, pause_s=0.5)
    assert (speech.pcm, speech.words, backend.asked) == (bytes(SAMPLE_RATE), (), [])


def test_a_long_sentence_is_spoken_in_bounded_pieces():
    backend = Recording(syllables(6, 8000), 8000)
    text = "and on it went, " * 313
    speech = say(backend, text)
    assert max(map(len, backend.asked)) <= MAX_CHARACTERS
    assert all(piece.endswith(",") for piece in backend.asked)
    assert [word.text for word in speech.words] == text.split()
    assert speech.duration_s >= 6 * len(backend.asked)


@pytest.mark.parametrize("spoiled", [0.0, np.nan])
def test_a_refused_sound_comes_with_its_first_seconds(spoiled):
    samples = np.random.default_rng(1).uniform(-0.5, 0.5, 6 * RATE).astype(np.float32)
    samples[0] = spoiled
    rejected = fault_of(say, Recording(samples), SENTENCE * 4).rejected
    with wave.open(io.BytesIO(rejected.content)) as wav:
        assert (rejected.media_type, wav.getframerate()) == ("audio/wav", RATE)
        heard = np.frombuffer(wav.readframes(10 * RATE), np.int16) / 32767
    assert heard == pytest.approx(np.nan_to_num(samples[: 4 * RATE]), abs=1e-4)


def test_oversize_text_is_refused_at_once():
    backend = Recording(tone())
    assert fault_of(say, backend, "a" * 20_001).cause is Cause.INPUT
    assert not backend.asked


@given(st.text(min_size=1, max_size=40), st.integers(1, 60))
def test_cutting_loses_no_letter(part, times):
    pieces = speakable_pieces(part * times)
    assert all(0 < len(piece) <= MAX_CHARACTERS for piece in pieces)
    assert [*filter(str.isalpha, "".join(pieces))] == [*filter(str.isalpha, part * times)]


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 24_000, 44_100, 48_000, 96_000])
def test_length_and_pitch_hold_at_every_rate(rate):
    samples = floats(say(Recording(tone(1, rate), rate), "Hello."))
    assert len(samples) == pytest.approx(SAMPLE_RATE, abs=10)
    assert np.abs(np.fft.rfft(samples, SAMPLE_RATE)).argmax() == 440


def test_loudness_is_even_and_peaks_are_not_cut_off():
    spiky = syllables() * 0.05
    spiky[5000:5003] = 0.9
    quiet, loud, limited = (
        floats(say(Recording(each), SENTENCE)) for each in (syllables() / 20, syllables(), spiky)
    )
    assert quiet.std() == pytest.approx(loud.std(), rel=0.01)
    assert 0.8 < np.abs(limited).max() < 0.85


def test_word_times_follow_the_join():
    speech = say(Recording(tone(), words=(Word("Yes", 0.2, 0.7),)), "Yes", "Yes", pause_s=1)
    first, second = speech.words
    assert (first.start_s, first.end_s) == (0.2, 0.7)
    assert second.start_s == pytest.approx(speech.duration_s - 2 + 0.2, abs=0.001)


@pytest.mark.parametrize("given_words", [(), (Word("One", 5, 99),), (Word("One", np.nan, 1),)])
def test_missing_or_impossible_word_times_are_estimated_around_pauses(given_words):
    gap = np.zeros(RATE // 2, "f4")
    sound = np.concatenate([gap, tone(0.5), gap, tone(0.5), gap])
    one, two = say(Recording(sound, words=given_words), "One two").words
    times = (one.start_s, one.end_s, two.start_s, two.end_s)
    assert times == pytest.approx((0.5, 1, 1.5, 2), abs=0.05)


BROKEN = {
    "nan": ("nan_audio", np.append(syllables(), np.nan)),
    "empty": ("silence", np.zeros(0)),
    "zeros": ("silence", np.zeros(RATE)),
    "offset": ("silence", np.full(RATE, 0.4)),
    "hiss": ("silence", noise() / 500),
    "click": ("silence", np.eye(1, RATE, 100)[0]),
    "clipped": ("clipping", (syllables() * 8).clip(-1, 1)),
    "clipped, then lowered": ("clipping", (syllables() * 30).clip(-1, 1) / 2),
    "overshooting": ("clipping", syllables() * 8),
    "white": ("noise", noise()),
    "pink": ("noise", noise(slope=0.5)),
    "brown": ("noise", noise(slope=1)),
    "bursts": ("noise", noise() * np.abs(syllables()) * 3),
    "buried": ("noise", syllables() / 2 + noise()),
    "cut short": ("too_short", tone(0.1)),
    "endless": ("too_long", syllables(30)),
    "stereo": ("bad_format", np.zeros((RATE, 2))),
}


@pytest.mark.parametrize("case", BROKEN)
def test_broken_sound_is_refused(case):
    name, samples = BROKEN[case]
    fault = fault_of(say, Recording(samples), SENTENCE)
    assert fault.name == name
    assert fault.cause is (Cause.NUMERIC if case == "nan" else Cause.OUTPUT)


def test_length_is_judged_in_a_script_without_spaces():
    text = "雨停了猫出门了它去哪儿" * 4
    assert say(Recording(syllables(10)), text).words[0].text == text
    assert fault_of(say, Recording(tone(0.3)), text).name == "too_short"


def test_a_swallowed_short_word_is_no_fault_but_dead_silence_is():
    assert say(Recording(tone(0.2, level=0.001)), "It").pcm == b""
    assert fault_of(say, Recording(np.zeros(RATE)), "It").name == "silence"
