"""The tuned path: its gate, its cache on disk, and the checks and drills on it."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import psutil
import pytest

from rigs.tiny_text import DRILLS, SMALL_MODEL, TUNABLE_SPREAD, build, checked, job, tell, tuned
from stages.backend import Context, Runtime
from stages.faults import Cause, Fault
from stages.runtime import tuning
from stages.runtime.canary import check_canary
from stages.text.checked import PROBE
from stages.text.local.backend import TransformersBackend
from stages.text.local.tuned import convert, graph, trial
from stages.text.local.tuned.layout import Layout
from stages.text.protocol import TextSpec


def checksum(folder):
    return tuning.checksum(tuning.converted_files(folder))


@pytest.fixture
def model(tiny):
    return tiny(spread=TUNABLE_SPREAD)


@pytest.fixture
def spec(model):
    return TextSpec(backend="transformers", model=str(model), device="cpu")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty one."""
    folder = tmp_path / "storycast" / "tuned"
    monkeypatch.setattr(tuning, "cache_folder", lambda: folder)
    return folder


def load(spec, **context):
    return TransformersBackend(spec, Context(**context))


def entry(cache):
    [folder] = cache.glob("[!.]*")
    return folder


def test_a_real_model_passes_its_trial_and_every_drill_is_caught():
    backend = tuned(SMALL_MODEL)
    facts = TransformersBackend.verdict(backend._spec).facts
    assert 0.97 < facts["perplexity_ratio"] <= 1.03
    assert 0 < facts["divergence"] < 0.03
    recorded = backend.canary()
    assert "fox" in checked(backend).run(PROBE).lower()
    for drill, name in (DRILLS | {"repeat": "repetition"}).items():
        backend.damage(drill)
        with pytest.raises(Fault, match=name):
            checked(backend).run(job(tokens=100 if drill == "repeat" else 4))
            check_canary(backend.canary(), recorded)
        backend.reclone() if drill in ("stale_cache", "repeat") else backend.reload()
        check_canary(backend.canary(), recorded)


@pytest.mark.parametrize("architecture", ["llama", "mistral", "qwen2", "qwen3"])
def test_each_family_predicts_as_it_does_in_torch(tiny, architecture):
    folder = tiny(architecture, spread=TUNABLE_SPREAD)
    tokens = np.random.default_rng(0).integers(0, 256, 300).tolist()
    found = []
    for backend in (build(folder), tuned(folder)):
        engine = backend._clone.engine
        _, state = engine.forward(tokens[:20], None)
        _, state = engine.forward(tokens[20:60], state)
        found.append([])
        # Long enough for the workspace to be outgrown.
        for token in tokens[60:]:
            logits, state = engine.forward([token], state)
            found[-1].append(logits)
    plain, quick = np.array(found)
    # Rounding gives up to 0.06, and a sliding window that is off by one gives 0.27.
    assert np.std(quick - plain) < 0.12 * np.std(plain)


def test_loading_never_converts_and_takes_a_good_verdict(spec, cache):
    before = load(spec)
    assert (before.runtime.tuned, before.runtime.untried, before.batch_size) == (False, True, 1)
    assert TransformersBackend.verdict(spec) is None
    assert not cache.exists()
    messages = []
    verdict = TransformersBackend.tune(spec, Context(progress=messages.append))
    assert "converting layer 2 of 2" in messages
    assert "perplexity" in verdict.detail
    after = load(spec)
    assert (after.runtime, after.batch_size) == (Runtime("onnxruntime int8", tuned=True), 4)
    messages.clear()
    assert TransformersBackend.tune(spec, Context(progress=messages.append)) == verdict
    assert not messages


def test_the_plain_model_is_there_when_asked_for(model, spec):
    tuned(model)
    for backend in (
        load(spec, reference=True),
        load(spec, safe_precision=True),
        load(spec.model_copy(update={"tuning": "off"})),
        load(spec.model_copy(update={"precision": "float32"})),
    ):
        assert backend.runtime.name.startswith("torch")
        assert not (backend.runtime.tuned or backend.runtime.untried)


@pytest.mark.parametrize(
    ("module", "name", "value", "reason"),
    [
        (convert, "weight_levels", lambda: 2, "int8 spoils this model: perplexity"),
        (trial, "_LEAST_SPEEDUP", 1e6, "int8 gains nothing"),
        (graph, "_EXTRA", "no.such.domain", "could not be converted"),
    ],
)
def test_a_conversion_that_fails_is_dropped_with_the_reason(
    spec, cache, monkeypatch, module, name, value, reason
):
    monkeypatch.setattr(module, name, value)
    assert TransformersBackend.tune(spec, Context()).runtime is None
    assert [path.name for path in entry(cache).iterdir()] == ["verdict.json"]
    backend = load(spec)
    assert not (backend.runtime.tuned or backend.runtime.untried)
    assert reason in backend.runtime.detail
    assert tell(backend, job())


def test_seven_bit_weights_pass_and_cannot_overflow_sixteen_bits(model, cache, monkeypatch):
    monkeypatch.setattr(convert, "weight_levels", lambda: 63)
    tuned(model)
    matrix = Layout.read(entry(cache)).inner
    size = matrix.rows * matrix.columns
    weights = np.fromfile(entry(cache) / "weights.bin", np.int8, size, offset=matrix.offset)
    assert 2**14 < 2 * 255 * int(np.abs(weights).max()) < 2**15


@pytest.mark.parametrize(
    "error",
    [
        OSError(28, "No space left on device"),
        Exception("No space left on device (os error 28)"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory"),
    ],
)
def test_a_full_disk_or_heap_leaves_no_verdict(spec, cache, monkeypatch, error):
    def full(*_):
        raise error

    monkeypatch.setattr(graph.Graph, "_store", full)
    with pytest.raises(type(error), match=r"No space|allocate"):
        TransformersBackend.tune(spec, Context())
    assert load(spec).runtime.untried


def test_memory_that_is_in_use_puts_the_trial_off(spec, cache, monkeypatch):
    memory = psutil.virtual_memory()._replace(available=1000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    with pytest.raises(Fault, match=r"no_room_to_tune.*free memory"):
        TransformersBackend.tune(spec, Context())
    assert TransformersBackend.verdict(spec) is None


def test_a_model_too_large_for_its_trial_is_left_alone(spec, cache, monkeypatch):
    monkeypatch.setattr(trial, "_MEMORY_NEEDED", 10**12)
    verdict = TransformersBackend.tune(spec, Context())
    assert verdict.runtime is None
    assert "GiB of memory" in verdict.detail


def test_other_architectures_stay_on_torch_and_say_so(tiny, cache):
    backend = build(tiny("mamba"), precision="auto")
    assert not (backend.runtime.tuned or backend.runtime.untried)
    assert "mamba" in backend.runtime.detail
    assert TransformersBackend.tune(backend._spec, Context()).runtime is None


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("file", ["weights.bin", "embeddings.bin", "model.onnx", "tokenizer.json"])
def test_one_flipped_bit_on_disk_drops_the_entry(model, spec, cache, file):
    reply = tell(tuned(model), job())
    flip_a_bit(entry(cache) / file)
    runtime = load(spec).runtime
    assert (runtime.tuned, runtime.untried) == (False, True)
    assert "damaged" in runtime.detail
    assert tell(tuned(model), job()) == reply


def test_an_entry_that_will_not_load_is_dropped(model, spec, cache):
    tuned(model)
    folder = entry(cache)
    (folder / "model.onnx").write_bytes(bytes((folder / "model.onnx").stat().st_size))
    verdict = json.loads((folder / "verdict.json").read_text())
    verdict["facts"]["checksum"] = checksum(folder)
    (folder / "verdict.json").write_text(json.dumps(verdict))
    assert load(spec).runtime.untried
    assert not folder.exists()


def test_a_reload_stays_plain_when_a_verdict_has_appeared(model, spec, cache):
    backend = load(spec)
    recorded = backend.canary()
    with pytest.raises(Fault, match="canary_drift"):
        check_canary(tuned(model).canary(), recorded)
    backend.reload()
    check_canary(backend.canary(), recorded)


@pytest.mark.parametrize("harm", [shutil.rmtree, lambda folder: flip_a_bit(folder / "weights.bin")])
def test_a_reload_without_sound_files_asks_for_a_new_process(model, cache, harm):
    backend = tuned(model)
    harm(entry(cache))
    with pytest.raises(Fault) as caught:
        backend.reload()
    assert caught.value.cause is Cause.PROCESS


def test_a_model_on_air_outlives_its_files(model, cache):
    backend = tuned(model)
    reply = tell(backend, job(""))
    shutil.rmtree(cache)
    assert tell(backend, job("")) == reply


@pytest.mark.parametrize("fault", DRILLS)
def test_a_drill_is_caught_and_cured_and_leaves_the_files_alone(model, cache, fault):
    backend = tuned(model)
    files = checksum(entry(cache))
    recorded, reply = backend.canary(), tell(backend, job(""))
    tell(backend, job())
    backend.damage(fault)
    with pytest.raises(Fault, match=DRILLS[fault]):
        tell(backend, job())
        check_canary(backend.canary(), recorded)
    with pytest.raises(Fault):
        check_canary(backend.canary(), recorded)
    assert checksum(entry(cache)) == files
    backend.reclone()
    if fault not in ("stale_cache", "repeat"):
        with pytest.raises(Fault):
            check_canary(backend.canary(), recorded)
        backend.reload()
    check_canary(backend.canary(), recorded)
    assert tell(backend, job()) == reply


def test_caches_of_equal_length_that_change_places_are_caught(model):
    backend = tuned(model)
    tell(backend, job("a", "Foxes.")), tell(backend, job("b", "Robot."))
    held = backend._clone.slots.held
    held["a"][-1] = replace(held["a"][-1], cache=held["b"][-1].cache)
    with pytest.raises(Fault, match="stale_cache"):
        backend.canary()


def test_a_tuned_worker_never_imports_torch(model, spec, cache):
    reply = tell(tuned(model), job())
    program = """
import pickle, sys
from stages.backend import Context
from stages.text.local.backend import TransformersBackend
spec, job = pickle.load(sys.stdin.buffer)
print(ascii(["".join(TransformersBackend(spec, Context()).generate(job)), "torch" in sys.modules]))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", program],
        input=pickle.dumps((spec, job())),
        env={**os.environ, "XDG_CACHE_HOME": str(cache.parent.parent)},
        timeout=120,
    )
    assert output.decode().strip() == ascii([reply, False])
