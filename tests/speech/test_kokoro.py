from itertools import pairwise

import numpy as np
import pytest

from rigs import kokoro
from stages.backend import Context
from stages.faults import Cause
from stages.runtime.canary import check_canary
from stages.segment import SAMPLE_RATE, Line
from stages.speech.checked import Checked
from stages.speech.kokoro import Kokoro
from stages.speech.kokoro_voices import kokoro_troupe, language_of
from stages.speech.protocol import SpeechJob, SpeechSpec
from tests.remote.servers import fault_of
from tests.speech.damage import assert_damage_outlives_a_reclone
from tests.speech.pitch import pitch_of

SPEC = SpeechSpec(backend="kokoro", model=str(kokoro.folder()))


@pytest.fixture(scope="module")
def backend():
    if not (kokoro.folder() / "voices").is_dir():
        pytest.skip("Kokoro is missing: install npm, and run `make test-models`")
    return Kokoro(SPEC, Context())


def say(backend, *lines, **job):
    return Checked(backend, SPEC, Context()).run(SpeechJob(lines, pause_s=0, **job))


def test_words_are_timed_as_written(backend):
    text = "In 1742 it fell. Run!"
    speech = say(backend, Line(text))
    words, samples = speech.words, np.frombuffer(speech.pcm, "<i2")
    assert [word.text for word in words] == text.split()
    assert all(a.start_s < a.end_s <= b.start_s for a, b in pairwise(words))
    assert max(words, key=lambda word: word.end_s - word.start_s).text == "1742"
    heard = np.flatnonzero(np.abs(samples) > 1000) / SAMPLE_RATE
    assert words[0].start_s == pytest.approx(heard[0], abs=0.1)
    assert words[-1].end_s == pytest.approx(heard[-1], abs=0.2)
    assert speech.duration_s < heard[-1] - heard[0] + 0.4


def test_a_role_gets_a_fitting_voice_and_a_strange_name_the_narrators(backend, caplog):
    lines = (Line("We were alone.", role="male-1"), Line("We were alone.", "en_US-john-medium"))
    man, narrator = (pitch_of(say(backend, line)) for line in lines)
    assert man < 0.8 * narrator
    assert "no Kokoro voice" in caplog.text


@pytest.mark.parametrize("language", ["en-GB", "es", "fr", "hi", "it", "pt-PT"])
def test_a_language_has_voices_that_exist_and_phonemes_that_the_model_knows(backend, language):
    troupe = kokoro_troupe("bf_emma", language)
    assert language_of(troupe.narrator)[:2] == language[:2]
    assert all(map(backend.has_voice, (troupe.narrator, *troupe.female, *troupe.male)))
    assert len(backend._model._phonemize("12", language_of(troupe.narrator))) > 3


def test_odd_text_is_no_fault(backend):
    for text in ("A", "[[x\0"):
        assert 0 < say(backend, Line(text)).duration_s < 2


def test_damage_is_real_and_outlives_a_reclone(backend):
    recorded = backend.canary()
    check_canary(backend.canary(), recorded)
    broken = Kokoro(SPEC, Context())
    assert_damage_outlives_a_reclone(broken, SPEC, recorded)


@pytest.mark.parametrize(
    ("voice", "files", "named"),
    [
        ("af_heart", {}, "af_heart.bin does not exist"),
        ("alloy", {}, "'alloy' is no Kokoro voice"),
        ("af_heart", {"voices/af_heart.bin": 4}, "has no onnx/model.onnx"),
        ("af_heart", {"voices/af_heart.bin": 4, "onnx/model.onnx": 9}, "is not a Kokoro voice"),
        ("af_heart", {"voices/af_heart.bin": 522_240, "onnx/model.onnx": 9}, "did not load"),
    ],
)
def test_what_is_missing_or_damaged_is_named(tmp_path, voice, files, named):
    for name, size in {**files, "tokenizer.json": 2}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(bytes(size))
    spec = SpeechSpec(backend="kokoro", model=str(tmp_path), voice=voice)
    fault = fault_of(Kokoro, spec, Context())
    assert named in fault.detail and fault.cause is Cause.UNAVAILABLE
