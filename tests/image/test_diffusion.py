import gc
import weakref

import numpy as np
import pytest
import torch

from stages.backend import Context
from stages.faults import Cause
from stages.image.checked import PROBE, Checked
from stages.image.diffusion import Diffusion
from stages.image.diffusion_clone import networks
from stages.image.prompts import build_prompt
from stages.image.protocol import ImageJob, ImageSpec
from stages.runtime.canary import check_canary
from tests.image import pipelines
from tests.image.pipelines import TRAINED
from tests.remote.servers import fault_of

SPEC = ImageSpec(backend="diffusers", device="cpu", precision="float32")


def load(model=TRAINED, context=None, **settings):
    return Diffusion(
        SPEC.model_copy(update={"model": str(model), **settings}), context or Context()
    )


def run(backend, job=PROBE):
    return Checked(backend, SPEC, Context()).run(job)


def storages(pipeline):
    return {p.data_ptr() for network in networks(pipeline).values() for p in network.parameters()}


def raising(error):
    def hook(*args):
        raise error

    return hook


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained")
    pipelines.stable_diffusion().save_pretrained(folder)
    (folder / "storycast.json").write_text('{"steps": 1, "guidance": 0}')
    return folder


def test_a_healthy_model_passes_job_after_job():
    backend = load()
    checked, recorded = Checked(backend, SPEC, Context()), backend.canary()
    scenes = [
        "the sea at night",
        "a desert by day",
        "She said nothing.",
        "He agreed.",
        "森 \ud83d",
        "",
    ]
    for seed, scene in enumerate(scenes * 2):
        assert checked.run(ImageJob(scene, "soft light", "blur", seed)).backend == "diffusers"
        check_canary(backend.canary(), recorded)
    assert checked.run(PROBE) == checked.run(PROBE)


@pytest.mark.parametrize(
    ("drill", "seen_as"),
    [
        ("black_frames", "black_frame"),
        ("nan_weights", "nan_latents"),
        ("noise", "noise"),
        ("weight_drift", None),
    ],
)
def test_damage_is_real_outlives_a_reclone_and_ends_with_a_new_build(drill, seen_as):
    backend = load()
    recorded = backend.canary()
    backend.damage(drill)
    backend.reclone()
    assert fault_of(check_canary, backend.canary(), recorded).name.startswith("canary_")
    if seen_as:
        assert fault_of(run, backend).name == seen_as
    else:
        assert run(backend).jpeg
    check_canary(load().canary(), recorded)
    with pytest.raises(ValueError, match="silence"):
        backend.damage("silence")


def test_the_canary_sees_any_one_zeroed_matrix(untrained):
    backend = load(untrained)
    template, recorded = backend._model.template, backend.canary()
    for network in (template.text_encoder, template.unet, template.vae.decoder):
        matrices = [weight for weight in network.parameters() if weight.ndim >= 2]
        for weight in matrices[::3]:
            saved = weight.data.clone()
            weight.data.zero_()
            assert fault_of(check_canary, backend.canary(), recorded).name == "canary_drift"
            weight.data.copy_(saved)
    check_canary(backend.canary(), recorded)


@pytest.mark.parametrize("side", [64, 256])
def test_random_weights_are_noise(untrained, side):
    assert fault_of(run, load(untrained, width=side)).name == "noise"


@pytest.mark.parametrize("family", [pipelines.stable_diffusion_xl, pipelines.flux])
def test_other_families_run_with_a_small_canary(family, tmp_path):
    family().save_pretrained(tmp_path)
    steps = []
    context = Context(progress=steps.append)
    backend = load(tmp_path, context, steps=3, width=96, height=64, precision="bfloat16")
    recorded = backend.canary()
    steps.clear()
    assert backend.paint(ImageJob("a fox " * 200, negative="blur")).shape == (64, 96, 3)
    assert len(steps) == 3
    assert backend._model._plan == (32, 8, 1)
    check_canary(backend.canary(), recorded)
    backend.damage("weight_drift")
    assert fault_of(check_canary, backend.canary(), recorded).name == "canary_drift"


def test_a_long_scene_gives_way_to_the_style(untrained):
    backend = load(untrained)
    clone, seen = backend._model.clone, []
    clone.pipeline.text_encoder.register_forward_pre_hook(lambda _, ids: seen.append(ids[0][0]))
    job = ImageJob("<|endoftext|>" + "the red fox ran " * 38, "soft light")
    backend.paint(job)
    prompt = build_prompt(job, clone.fits)
    ids = clone.pipeline.tokenizer(prompt).input_ids
    assert prompt.endswith(
        (" the, soft light", " red, soft light", " fox, soft light", " ran, soft light")
    )
    assert 74 <= len(ids) <= 77
    assert ids.count(clone.pipeline.tokenizer.eos_token_id) == 1
    assert seen[0].tolist()[: len(ids)] == ids


def test_a_clone_shares_weights_and_nothing_else(untrained):
    backend = load(untrained, precision="float16")
    template, clone = backend._model.template, backend._model.clone.pipeline
    recorded = backend.canary()
    assert storages(clone) == storages(template)
    assert clone.scheduler is not template.scheduler
    assert clone.tokenizer is not template.tokenizer
    clone.unet.conv_in.weight = torch.nn.Parameter(clone.unet.conv_in.weight * 0)
    assert fault_of(check_canary, backend.canary(), recorded)
    assert template.unet.dtype == torch.float16
    backend.reclone()
    check_canary(backend.canary(), recorded)
    assert not storages(load(untrained, precision="float16")._model.template) & storages(template)


def test_a_vae_that_overflows_half_precision_is_kept_at_full(tmp_path):
    pipeline = pipelines.stable_diffusion()
    pipeline.vae.decoder.conv_in.weight.data *= 1e5
    pipeline.save_pretrained(tmp_path)
    backend = load(tmp_path, precision="float16", steps=1)
    assert backend._model.template.unet.dtype == torch.float16
    assert np.isfinite(backend.paint(PROBE)).all()

    pipeline.vae.register_to_config(force_upcast=False)
    pipeline.save_pretrained(tmp_path)
    fault = fault_of(lambda: load(tmp_path, precision="float16", steps=1))
    assert (fault.name, fault.cause) == ("nan_pixels", Cause.NUMERIC)
    safe = load(tmp_path, Context(safe_precision=True), precision="float16", steps=1)
    assert np.isfinite(safe.paint(PROBE)).all()


def test_slicing_is_opt_in_and_is_dropped_with_safe_precision(untrained):
    def sliced(backend):
        processors = backend._model.clone.pipeline.unet.attn_processors.values()
        return any("Sliced" in type(each).__name__ for each in processors)

    assert not sliced(load(untrained))
    assert sliced(load(untrained, slicing=True))
    assert not sliced(load(untrained, Context(safe_precision=True), slicing=True))


@pytest.mark.parametrize(
    ("error", "name", "cause"),
    [
        (RuntimeError("CUDA error: device-side assert triggered"), "device_error", Cause.PROCESS),
        (torch.OutOfMemoryError("no room"), "out_of_memory", Cause.PROCESS),
        (MemoryError(), "out_of_memory", Cause.PROCESS),
        (IndexError("step 2"), "render_failed", Cause.OUTPUT),
    ],
)
def test_errors_get_their_cause(untrained, error, name, cause):
    backend = load(untrained)
    backend._model.clone.pipeline.unet.register_forward_hook(raising(error))
    fault = fault_of(backend.paint, PROBE)
    assert (fault.name, fault.cause) == (name, cause)
    if cause is Cause.OUTPUT:
        assert backend.paint(PROBE).shape == (64, 64, 3)


def test_a_models_own_safety_checker_stays_on_and_does_not_blind_the_canary(tmp_path):
    from transformers import CLIPImageProcessorPil

    checker = pipelines.safety_checker(flagging=True)
    pipelines.stable_diffusion(checker, CLIPImageProcessorPil()).save_pretrained(tmp_path)
    backend = load(tmp_path, steps=1)
    recorded = backend.canary()
    for seed in range(5):
        fault = fault_of(run, backend, ImageJob("a fox", seed=seed))
        assert (fault.cause, fault.rejected) == (Cause.FILTERED, None)
        backend.reclone()
    check_canary(backend.canary(), recorded)
    backend.damage("black_frames")
    assert fault_of(check_canary, backend.canary(), recorded)


def test_a_safety_checker_can_be_added(tmp_path):
    pipelines.safety_checker(flagging=False).save_pretrained(tmp_path / "lenient")
    pipelines.safety_checker(flagging=True).save_pretrained(tmp_path / "strict")
    assert run(load(safety_checker=str(tmp_path / "lenient"))) == run(load())
    assert fault_of(run, load(safety_checker=str(tmp_path / "strict"))).cause is Cause.FILTERED


def test_renders_keep_no_tensors_and_rebuilds_free_the_old_model(untrained):
    def live_tensors():
        gc.collect()
        return sum(issubclass(type(each), torch.Tensor) for each in gc.get_objects())

    backend = load(untrained)
    backend.paint(PROBE)
    before = live_tensors()
    for seed in range(20):
        backend.paint(ImageJob("a fox", seed=seed))
        backend.canary()
    assert live_tensors() <= before
    weight = weakref.ref(backend._model.template.unet.conv_in.weight)
    backend.close()
    assert weight() is None


def test_damaged_weights_on_disk_are_reported(tmp_path):
    pipelines.stable_diffusion().save_pretrained(tmp_path)
    next(tmp_path.glob("unet/*.safetensors")).write_bytes(b"damaged")
    fault = fault_of(load, tmp_path)
    assert (fault.name, fault.cause) == ("load_failed", Cause.UNAVAILABLE)
