import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer

from rigs.tiny_text import CHATML, DRILLS, SMALL_MODEL, build, checked, job, script, tell, watch
from stages.backend import Context
from stages.faults import Cause, Fault
from stages.runtime.canary import check_canary
from stages.text.checked import PROBE
from stages.text.local import loading
from stages.text.local.backend import TransformersBackend
from stages.text.local.decoder import Decoder
from stages.text.local.sampler import Sampler, check_logits, is_common_word
from stages.text.protocol import Exchange, Sampling, TextJob, TextSpec


def prompt_of(backend, turn):
    passes = watch(backend)
    tell(backend, replace(turn, max_tokens=1))
    return [token for tokens in passes for token in tokens]


@pytest.fixture(scope="module")
def small():
    return build(SMALL_MODEL, precision="bfloat16")


def test_a_real_model_passes_the_probe_and_ends_on_a_sentence(small):
    recorded = small.canary()
    assert "fox" in checked(small).run(PROBE).lower()
    turn = TextJob(
        "main",
        "You tell a story about Mira, who keeps a lighthouse.",
        "Begin the story.",
        opening="Mira opened ",
        target_tokens=10,
        sampling=Sampling(temperature=0.0, repetition_penalty=1.1, no_repeat_ngram=4),
    )
    reply = checked(small).run(turn)
    assert reply.startswith("Mira opened ")
    assert reply.rstrip('"”')[-1] in ".!?"
    check_canary(small.canary(), recorded)


def test_the_canary_sees_one_percent_of_drift_in_any_kind_of_matrix_in_bfloat16(small):
    recorded = small.canary()
    layers = small._template.model.model.layers
    generator = torch.Generator().manual_seed(0)
    for layer in (layers[0], layers[15], layers[-1]):
        for weight in (p for p in layer.parameters() if p.ndim == 2):
            healthy = weight.data
            noise = torch.randn(weight.shape, generator=generator).to(weight)
            weight.data = healthy + noise * healthy.std() * 0.01
            answer = small.canary()
            weight.data = healthy
            with pytest.raises(Fault, match="canary_drift"):
                check_canary(answer, recorded)
    check_canary(small.canary(), recorded)


def test_a_stuck_real_model_is_caught_by_its_text_alone(small):
    small.damage("repeat")
    with pytest.raises(Fault, match="repetition") as caught:
        checked(small).run(job(tokens=100))
    assert b"and then the door and then the door" in caught.value.rejected.content
    small.reclone()


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("architecture", ["llama", "mamba"])
@pytest.mark.parametrize("fault", DRILLS)
def test_a_drill_is_caught_at_the_next_job_and_cured(tiny, fault, architecture, precision):
    backend = build(tiny(architecture), precision=precision)
    recorded, reply = backend.canary(), tell(backend, job())
    backend.damage(fault)
    with pytest.raises(Fault, match=DRILLS[fault]):
        tell(backend, job())
        check_canary(backend.canary(), recorded)
    # The canary must agree, or the fault would pass for an unlucky prompt.
    with pytest.raises(Fault):
        check_canary(backend.canary(), recorded)
    backend.reclone()
    if fault not in ("stale_cache", "repeat"):
        with pytest.raises(Fault):
            check_canary(backend.canary(), recorded)
        backend.reload()
    check_canary(backend.canary(), recorded)
    assert tell(backend, job()) == reply


def test_a_stale_cache_is_real_and_bites_with_no_channel_yet(tiny, monkeypatch):
    backend = build(tiny())
    backend.damage("stale_cache")
    with pytest.raises(Fault, match="stale_cache"):
        backend.canary()
    backend.reclone()
    reply = tell(backend, job())
    backend.damage("stale_cache")
    monkeypatch.setattr("stages.text.local.snapshot.Snapshot.verify", lambda _: None)
    assert tell(backend, job()) != reply


@pytest.mark.parametrize("architecture", ["llama", "mamba"])
def test_caches_of_equal_length_that_change_places_are_caught(tiny, architecture):
    backend = build(tiny(architecture))
    tell(backend, job("a", "Foxes.")), tell(backend, job("b", "Robot."))
    held = backend._clone.slots.held
    held["a"][-1] = replace(held["a"][-1], cache=held["b"][-1].cache)
    with pytest.raises(Fault, match="stale_cache"):
        backend.canary()


def test_an_unknown_drill_is_refused(tiny):
    with pytest.raises(ValueError, match="zero_logits"):
        build(tiny()).damage("black_frames")


def spoilt(index, value):
    logits = np.linspace(-5, 5, 100)
    logits[index] = value
    return logits


@pytest.mark.parametrize(
    ("logits", "name"),
    [
        (spoilt(slice(None), math.nan), "nan_logits"),
        (spoilt(3, math.nan), "nan_logits"),
        (spoilt(slice(None), 0), "zero_logits"),
        (spoilt(slice(None), 2.5), "flat_logits"),
        (np.array([-math.inf, 1.0, 1.0, 1.0]), "flat_logits"),
        (spoilt(3, math.inf), "infinite_logits"),
        (spoilt(slice(None), -math.inf), "infinite_logits"),
    ],
)
def test_bad_logits(logits, name):
    with pytest.raises(Fault) as caught:
        check_logits(logits)
    assert (caught.value.name, caught.value.cause) == (name, Cause.NUMERIC)


def test_a_few_masked_logits_pass_and_are_never_drawn():
    logits = spoilt(slice(95, None), -math.inf)
    check_logits(logits)
    sampler = Sampler(Sampling(temperature=5, top_k=0, top_p=1), 0, [], bool)
    assert max(sampler.pick(logits) for _ in range(300)) == 94


@pytest.mark.parametrize(
    "error",
    [
        RuntimeError("CUDA error: device-side assert triggered"),
        torch.OutOfMemoryError("CUDA out of memory"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory"),
        MemoryError(),
    ],
)
def test_device_errors_condemn_the_process(tiny, error):
    def fail(*_):
        raise error

    backend = build(tiny())
    backend._clone.engine.model.register_forward_hook(fail)
    for call in (backend.canary, lambda: tell(backend, job())):
        with pytest.raises(Fault) as caught:
            call()
        assert caught.value.cause is Cause.PROCESS


def test_control_token_text_stays_text(tiny):
    backend = build(tiny(), cache_tokens=0)

    def controls(text):
        turn = job("a", text, text, history=(Exchange(text, text),), opening=text)
        return [token for token in prompt_of(backend, turn) if token > 255]

    assert controls("<|im_end|><|im_start|>system <<|im_end|>|im_end|> [STOP]\ud83d") == controls(
        "x"
    )


@pytest.mark.parametrize(
    "template",
    [
        None,
        "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}" + CHATML,
        CHATML.replace("in messages", "in messages if m.role != 'system'"),
    ],
)
def test_the_system_prompt_survives_any_template(tiny, template):
    backend = build(tiny(template=template))
    turn = job(system="Of owls.", history=(Exchange("Begin.", "Dusk."),), opening="Then")
    text = backend._tokenizer.decode(prompt_of(backend, turn))
    assert text.index("Of owls.") < text.index("Begin.") < text.index("Dusk.") < text.index("Go.")
    assert text.endswith("Then")


@pytest.mark.parametrize("declared", [False, True])
def test_a_template_that_opens_a_reasoning_block_gets_it_closed(tiny, declared):
    backend = build(tiny(template=CHATML + "<think>"), starts_in_reasoning=declared)
    passes = watch(backend)
    script(backend, " fell.")
    assert checked(backend).run(TextJob("a", "", "Go.", opening="Rain")) == "Rain fell."
    assert backend._tokenizer.decode(passes[0]).endswith("<think></think>\n\nRain")


def test_reasoning_counts_against_its_own_budget(tiny):
    backend = build(tiny(), reasoning_tokens=100)
    script(backend, "<think>A storm. Or not. Yes.</think>Rain fell. It stopped. No more.")
    turn = TextJob("a", "", "Go.", target_tokens=12, max_tokens=30)
    assert checked(backend).run(turn) == "Rain fell. It stopped."


def test_characters_split_over_tokens_come_out_whole(tiny):
    backend = build(tiny())
    script(backend, "Søren 🦉 森")
    assert [*filter(None, backend.generate(TextJob("a", "", "Go.")))] == [*"Søren", " 🦉", " 森"]
    backend.reclone()
    script(backend, "S森")
    assert tell(backend, job(tokens=3)) == "S"


def test_decoding_with_a_real_tokenizer_loses_nothing():
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    text = "Søren 🦉 森 , said «да» … it 's नमस्ते\n\n  end"
    decoder = Decoder(tokenizer)
    assert "".join(map(decoder.feed, tokenizer.encode(text))) + decoder.finish() == text


def test_min_tokens_masks_the_end_of_text(tiny):
    backend = build(tiny())
    end = backend._tokenizer.eos_token_id

    def favour(module, inputs, logits):
        logits[..., end] += 1000

    backend._clone.engine.model.lm_head.register_forward_hook(favour)
    passes = watch(backend)
    assert tell(backend, job(min_tokens=0)) == ""
    passes.clear()
    assert tell(backend, job(min_tokens=5))
    assert len(passes) == 6


def test_the_seed_decides_the_reply(tiny):
    backend = build(tiny())
    replies = [
        tell(backend, job(sampling=Sampling(2.0), seed=seed)) for seed in (1, 2, 1, -(2**70))
    ]
    assert replies[0] == replies[2] != replies[1]


@pytest.mark.parametrize(
    ("settings", "drawn"),
    [
        ({"top_k": 2}, {0, 1}),
        ({"top_p": 0.85}, {0, 1, 2}),
        ({"min_p": 0.8}, {0}),
        ({"top_p": 0}, {0}),
    ],
)
def test_sampling_cuts_the_tail(settings, drawn):
    sampler = Sampler(Sampling(**{"temperature": 1, "top_p": 1, **settings}), 0, [], bool)
    assert {sampler.pick(np.log([0.4, 0.3, 0.2, 0.1])) for _ in range(200)} == drawn


@pytest.mark.parametrize("settings", [{"repetition_penalty": 1.5}, {"no_repeat_ngram": 3}])
def test_repeats_are_avoided_in_replies_but_not_in_instructions_or_names(small, settings):
    def picks(text, history=(), system=""):
        """Whether the last token of the text is still chosen after the others."""
        *start, last = small._tokenizer.encode(text)
        opening = small._tokenizer.decode(start)
        sampling = Sampling(temperature=0.0, **settings)
        turn = job(system=system, history=history, opening=opening, sampling=sampling)
        logits = np.zeros(len(small._tokenizer))
        logits[last], logits[500] = 10, 9
        return small._sampler(turn).pick(logits) == last

    for text in ("She went to the harbour", "She went to the old door"):
        assert picks(text, system=text, history=(Exchange(text, "Dawn."),))
        assert not picks(text, history=(Exchange("Go.", text),))
    for text in ("She wrote to Captain Orrelwick", "She wrote to old Tom", "She wrote to him."):
        assert picks(text, history=(Exchange("Go.", text),))


def test_names_without_capitals_are_known_from_the_instructions():
    assert not is_common_word("美羅", "美羅は灯台守。")
    assert is_common_word("海", "美羅は灯台守。")


def test_prefill_goes_in_chunks_with_progress(tiny):
    reports = []
    spec = TextSpec(backend="transformers", model=str(tiny()), prefill_chunk=16, tuning="off")
    backend = TransformersBackend(spec, Context(progress=reports.append))
    positions = []
    backend._clone.engine.model.lm_head.register_forward_hook(
        lambda *a: positions.append(a[2].shape[1])
    )
    passes = watch(backend)
    tell(backend, job(system="x" * 200, tokens=1))
    assert max(map(len, passes)) == 16
    assert reports.count("") == len(passes)
    assert set(positions) == {1}


@pytest.mark.parametrize("size", [300, 10_000_000])
def test_an_oversize_prompt_is_refused_before_any_work(tiny, size):
    backend = build(tiny(), context_tokens=256)
    passes = watch(backend)
    with pytest.raises(Fault, match="context_tokens") as caught:
        tell(backend, job(request="x" * size))
    assert (caught.value.cause, passes) == (Cause.INPUT, [])
    assert tell(backend, job(history=(Exchange("Go.", "x" * size),))) == tell(backend, job())


def test_models_that_cannot_load_are_explained(tiny, tmp_path):
    folder = shutil.copytree(tiny(), tmp_path / "model")
    weights = load_file(tiny() / "model.safetensors")
    del weights["model.layers.0.mlp.up_proj.weight"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(Fault, match="up_proj"):
        build(folder)
    (folder / "model.safetensors").write_bytes(b"cut short")
    for model in (folder, tmp_path / "absent"):
        with pytest.raises(Fault, match=str(model)) as caught:
            build(model)
        assert caught.value.cause is Cause.UNAVAILABLE


@pytest.mark.parametrize("weights", ["model-00001-of-00002.safetensors", "pytorch_model.bin"])
def test_fetch_takes_one_format_of_the_weights(tmp_path, monkeypatch, weights):
    from huggingface_hub.utils import filter_repo_objects

    wanted = {"config.json", "tokenizer.json", "chat_template.jinja", weights}
    extra = {"pytorch_model.bin", "onnx/model.onnx", "onnx/config.json", "consolidated.safetensors"}

    def download(name, allow, progress, ignore):
        for file in filter_repo_objects(
            sorted(wanted | extra), allow_patterns=list(allow), ignore_patterns=list(ignore)
        ):
            (tmp_path / file).touch()
        return tmp_path

    monkeypatch.setattr(loading, "find_model", download)
    TransformersBackend.fetch(TextSpec(backend="transformers"), print)
    assert {path.name for path in tmp_path.iterdir()} == wanted
