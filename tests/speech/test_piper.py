import copy
import dataclasses
import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import pytest

from rigs.sounds import noise
from stages.backend import Context
from stages.faults import Cause
from stages.runtime.canary import check_canary
from stages.segment import Line
from stages.speech import piper, piper_troupe
from stages.speech.checked import Checked
from stages.speech.checks import check_sound
from stages.speech.piper import Piper
from stages.speech.piper_damage import DAMAGE
from stages.speech.piper_files import find_voice
from stages.speech.protocol import SpeechJob, SpeechSpec
from tests.remote.servers import fault_of
from tests.speech.damage import assert_damage_outlives_a_reclone
from tests.speech.pitch import pitch_of

OWN, JOHN, CORI = "en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"
SPEC = SpeechSpec(backend="piper", model=OWN)


@pytest.fixture(scope="module")
def backend():
    return Piper(SPEC, Context())


def say(backend, text, voice=None, speed=1.0):
    return Checked(backend, SPEC, Context()).run(SpeechJob((Line(text, voice),), speed, 0))


def test_words_are_timed_as_written(backend):
    text = 'In 1742 the top of the mill — fell. "Run!"'
    speech = say(backend, text)
    words = speech.words
    assert [word.text for word in words] == text.split()
    assert all(a.start_s <= a.end_s <= b.start_s for a, b in pairwise(words))
    assert max(words, key=lambda word: word.end_s - word.start_s).text == "1742"
    samples = np.frombuffer(speech.pcm, "<i2")
    pause = samples[int(words[-2].end_s * 48_000) : int(words[-1].start_s * 48_000)]
    last = samples[int(words[-1].start_s * 48_000) : int(words[-1].end_s * 48_000)]
    assert len(pause) > 9000
    assert pause.std() < last.std() / 3


@pytest.mark.parametrize("voice", [OWN, JOHN, CORI])
def test_real_voices_pass_on_odd_text(backend, voice):
    for text in ("A", "It", "Shh!", "7", "森", "[[x", "Hm\0\ud83d"):
        assert say(backend, text, voice).duration_s < 5
    speech = say(backend, "The lamp was low.", voice)
    samples = np.frombuffer(speech.pcm, "<i2") / 32768
    assert 0.06 < samples.std() < 0.14
    assert np.abs(samples).max() < 0.85


def test_real_speech_is_refused_once_spoilt(backend):
    sound = backend.speak("The fox came to the door at dawn.", None, 1.0)
    clean, hiss = sound.samples / np.abs(sound.samples).max(), noise(9)[: len(sound.samples)]
    check_sound(clean, sound.rate)
    check_sound(clean + hiss / 30, sound.rate)
    assert fault_of(check_sound, (clean * 6).clip(-1, 1), sound.rate).name == "clipping"
    assert fault_of(check_sound, clean / 2 + hiss, sound.rate).name == "noise"


def test_speed_changes_the_length(backend):
    slow, quick = (say(backend, "The lamp was low.", speed=s).duration_s for s in (0.5, 2))
    assert slow > 1.5 * quick


def test_brackets_are_text_and_not_phonemes(backend):
    assert backend._own._phonemize("[[fox]]") == backend._own._phonemize("fox")


def test_voices_in_two_threads_do_not_mix_their_languages(backend):
    german = copy.copy(backend._own)
    german._config = dataclasses.replace(german._config, espeak_voice="de")
    german.reclone()
    voices = [backend._own, german]
    alone = [voice._phonemize("a glass of water") for voice in voices]
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda voice: voice._phonemize("a glass of water"), voices * 100))
    assert alone[0] != alone[1]
    assert together == alone * 100


def test_a_missing_voice_falls_back_with_one_try_and_one_warning(backend, caplog, monkeypatch):
    tried = []
    monkeypatch.setattr(piper, "find_voice", lambda *args: tried.append(1) or find_voice(*args))
    for _ in range(3):
        assert say(backend, "Hello there.", "en_US-nobody-low").words
    assert len(tried) == 1
    assert ["en_US-nobody-low" in record.getMessage() for record in caplog.records] == [True]


def test_extra_voices_are_bounded_and_have_canaries_too(backend, monkeypatch):
    recorded = backend.canary()
    backend.speak("Yes.", JOHN, 1.0)
    backend._extras[JOHN].damage(DAMAGE["weight_drift"])
    assert JOHN in fault_of(backend.canary).detail
    backend.reclone()
    monkeypatch.setattr(piper, "_MAX_EXTRA_VOICES", 1)
    backend.speak("Yes.", JOHN, 1.0)
    check_canary(backend.canary(), recorded)
    assert list(backend._extras) == [JOHN]


def test_damage_is_real_outlives_a_reclone_and_spares_other_builds(backend):
    recorded = backend.canary()
    broken = Piper(SpeechSpec(backend="piper", model=str(find_voice(OWN, print))), Context())
    check_canary(broken.canary(), recorded)
    assert_damage_outlives_a_reclone(broken, SPEC, recorded)
    check_canary(backend.canary(), recorded)


@pytest.mark.parametrize("model", ["nobody", "en_US-nobody-low", "missing.onnx"])
def test_a_missing_model_is_named(model):
    fault = fault_of(Piper.fetch, SpeechSpec(backend="piper", model=model), print)
    assert (fault.name, fault.cause) == ("model_missing", Cause.UNAVAILABLE)
    assert model in fault.detail


def test_a_damaged_file_is_named(tmp_path):
    path = tmp_path / "voice.onnx"
    path.write_bytes(b"not a model")
    shutil.copy(f"{find_voice(OWN, print)}.json", f"{path}.json")
    fault = fault_of(Piper, SpeechSpec(backend="piper", model=str(path)), Context())
    assert (fault.name, fault.cause) == ("load_failed", Cause.UNAVAILABLE)
    assert "voice.onnx" in fault.detail


def test_a_man_speaks_lower_than_the_narrator_and_no_line_waits_for_a_download(
    backend, monkeypatch
):
    begun, release = [], threading.Event()
    monkeypatch.setattr(piper_troupe, "is_downloaded", JOHN.__eq__)
    monkeypatch.setattr(
        piper_troupe, "find_voice", lambda name, _: begun.append(name) or release.wait(60)
    )
    checked, text = Checked(backend, SPEC, Context()), "We were all alone on the long road home."
    man, narrator, woman = (
        pitch_of(checked.run(SpeechJob((Line(text, role=role),))))
        for role in ("male-1", "", "female-1")
    )
    release.set()
    assert man < 0.8 * min(narrator, woman)
    assert begun == ["en_US-kristin-medium"]


def test_the_speakers_of_one_voice_can_be_named(tmp_path, caplog):
    """The second speaker is the first at a tenth of the level."""
    source, path = find_voice(OWN, print), tmp_path / "two.onnx"
    model, make = onnx.load(source), onnx.helper
    graph = model.graph
    for tensor in (each for each in graph.initializer if each.name == "sid"):
        tensor.name = "old_sid"
    for node in graph.node:
        node.input[:] = ["old_sid" if name == "sid" else name for name in node.input]
    graph.input.append(make.make_tensor_value_info("sid", onnx.TensorProto.INT64, [1]))
    graph.initializer.append(onnx.numpy_helper.from_array(np.float32([1, 0.1]), "levels"))
    next(node for node in graph.node if "output" in node.output).output[0] = "loud"
    graph.node.append(make.make_node("Gather", ["levels", "sid"], ["level"]))
    graph.node.append(make.make_node("Mul", ["loud", "level"], ["output"]))
    onnx.save(model, path)
    settings = json.loads(Path(f"{source}.json").read_text())
    settings |= {"num_speakers": 2, "speaker_id_map": {"ann": 0, "bo": 1}}
    Path(f"{path}.json").write_text(json.dumps(settings))

    backend = Piper(SpeechSpec(backend="piper", model=f"{path}#bo"), Context())
    voices = (None, f"{path}#ann", f"{path}#1", str(path), f"{path}#cy")
    levels = [backend.speak("The lamp was low.", voice, 1).samples.std() for voice in voices]
    assert [level > max(levels) / 3 for level in levels] == [False, True, False, True, False]
    assert not backend._extras
    assert "no speaker 'cy'; it has ann, bo" in caplog.text
    assert "no speaker '2'" in fault_of(find_voice, f"{path}#2", print).detail
