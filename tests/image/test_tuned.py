import shutil
from collections import namedtuple

import numpy as np
import pytest

from stages.backend import Context, Reloading, Tuned
from stages.faults import Cause
from stages.image.checked import PROBE, Checked
from stages.image.diffusion import Diffusion
from stages.image.diffusion_clone import networks
from stages.image.diffusion_damage import edited
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.tuned import calibration, trial
from stages.image.tuned.conversion import EXACT, INT8, forms
from stages.image.tuned.layers import Grid, Int8Kernel, Packed
from stages.image.tuned.scenes import CALIBRATION, TRIAL
from stages.image.tuned.tolerance import Tolerance, levels_apart
from stages.runtime.canary import check_canary
from stages.runtime.tuning import cache_folder
from tests.image import pipelines
from tests.image.samples import landscape
from tests.image.tuning import tune
from tests.remote.servers import fault_of

SPEC = ImageSpec(backend="diffusers", device="cpu", model=str(pipelines.TRAINED))


def changed(**settings):
    return SPEC.model_copy(update=settings)


def load(spec=SPEC, **context):
    return Diffusion(spec, Context(**context))


def run(backend, job=PROBE):
    return Checked(backend, SPEC, Context()).run(job)


def packed_layers(backend):
    parts = networks(backend._model.template).values()
    return [each for network in parts for each in network.modules() if isinstance(each, Packed)]


def cached_bytes():
    return {path: path.read_bytes() for path in cache_folder().glob("*/*")}


@pytest.fixture(scope="module")
def int8_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("int8")))
        assert tune(SPEC).runtime == INT8.name
        return cache_folder()


@pytest.fixture
def int8(int8_cache, tuned_cache):
    shutil.copytree(int8_cache, cache_folder())


def test_loading_never_converts():
    backend = load()
    assert isinstance(backend, Tuned)
    assert isinstance(backend, Reloading)
    assert (backend.runtime.tuned, backend.runtime.untried) == (False, True)
    assert not cache_folder().exists()
    assert Diffusion.verdict(SPEC) is None


def test_a_tuned_model_paints_what_the_reference_does_and_keeps_no_plain_layer(int8):
    backend, reference = load(), load(safe_precision=True)
    assert (backend.runtime.name, backend.runtime.tuned) == ("onednn int8", True)
    recorded = backend.canary()
    for seed, scene in enumerate(["the sea at night", "hills at sunset", "He agreed.", "森", ""]):
        job = ImageJob(scene, "soft light", seed=seed)
        assert 0 < levels_apart(backend.paint(job), reference.paint(job)) < 8
        assert run(backend, job).jpeg
        check_canary(backend.canary(), recorded)
    template = backend._model.template
    assert all(name.startswith("vae.encoder") for name in calibration.convertible(template))
    assert sum(isinstance(each.kernel, Int8Kernel) for each in packed_layers(backend)) > 20


def test_the_exact_form_gives_the_same_pixels():
    assert tune(SPEC, EXACT).runtime == "onednn float32"
    assert np.abs(load().paint(PROBE) - load(safe_precision=True).paint(PROBE)).max() < 0.1 / 255


def test_the_quickest_form_that_passes_is_kept(monkeypatch):
    tried = []

    def timed(model, job):
        # By script: the plain model is slow, and the second form is the quickest.
        return model.render(job), 5 if not tried else 1 if len(tried) == 2 else 2

    def progress(message):
        if message.startswith("trying") and message not in tried:
            tried.append(message)

    monkeypatch.setattr(trial, "timed", timed)
    verdict = Diffusion.tune(SPEC, Context(progress=progress))
    assert tried == [f"trying {form.name}" for form in forms()]
    assert verdict.runtime == forms()[1].name == load().runtime.name
    assert verdict.facts["levels"] < verdict.facts["limit"] <= verdict.facts["variety"] / 5
    assert Diffusion.verdict(SPEC) == verdict


@pytest.mark.parametrize(
    ("spec", "context"),
    [
        (changed(tuning="off"), {}),
        (changed(precision="float32"), {}),
        (SPEC, {"reference": True}),
        (SPEC, {"safe_precision": True}),
    ],
)
def test_the_plain_model_can_be_asked_for(int8, spec, context):
    backend = load(spec, **context)
    assert (backend.runtime.tuned, backend.runtime.untried) == (False, False)
    assert not packed_layers(backend)


def test_other_settings_call_for_another_trial(int8):
    assert load(changed(steps=2)).runtime.untried


def test_the_gate_drops_a_conversion_that_spoils_the_pictures(monkeypatch):
    grid = calibration.Inputs.grid
    monkeypatch.setattr(calibration.Inputs, "grid", lambda s: Grid(grid(s).step * 64, grid(s).zero))
    verdict = tune(SPEC)
    assert verdict.runtime is None
    assert "levels off, and the limit is" in verdict.detail
    runtime = load().runtime
    assert (runtime.tuned, runtime.untried, runtime.detail) == (False, False, verdict.detail)
    assert [path.name for path in cached_bytes()] == ["verdict.json"]


def test_a_form_that_is_not_quicker_is_dropped():
    verdict = tune(SPEC, least_gain=1000)
    assert verdict.runtime is None
    assert "times as quick" in verdict.detail


def test_a_model_that_is_quick_as_it_is_has_no_trial(monkeypatch):
    monkeypatch.setattr(trial, "QUICK_ENOUGH_S", 1000)
    assert "takes only" in Diffusion.tune(SPEC, Context()).detail


def test_the_gate_refuses_sameness_speckles_nan_and_what_the_checks_refuse():
    picture = landscape(64, np.random.default_rng(0)).astype(np.float32)
    assert Tolerance([picture] * 3).objection(picture, picture)
    alike = Tolerance([picture + level / 255 for level in (0, 2, 4)])
    assert alike.objection(picture + 1 / 255, picture)
    varied = Tolerance([picture, 1 - picture, picture[::-1]])
    assert varied.objection(picture + 1 / 255, picture) is None
    assert varied.objection(picture * np.nan, picture)
    speckles = np.random.default_rng(0).normal(0, 6 / 255, picture.shape).astype(np.float32)
    assert "fine detail" in varied.objection(picture + speckles, picture)
    dim = picture * 0.03
    dim[20:24, 20:24] = 0.1
    assert "black_frame" in varied.objection(dim * 0, dim)


def test_the_trial_s_prompts_are_not_those_of_the_calibration():
    for part in ("scene", "seed"):
        assert not {getattr(job, part) for job in TRIAL} & {getattr(j, part) for j in CALIBRATION}


@pytest.mark.parametrize(
    ("drill", "seen_as"),
    [
        ("black_frames", "black_frame"),
        ("nan_weights", "nan_latents"),
        ("noise", "noise"),
        ("weight_drift", None),
    ],
)
def test_damage_is_real_spares_the_cache_and_ends_with_a_reload(int8, drill, seen_as):
    backend, files = load(), cached_bytes()
    recorded, picture = backend.canary(), run(backend)
    backend.damage(drill)
    for _ in range(2):
        assert fault_of(check_canary, backend.canary(), recorded).name.startswith("canary_")
        backend.reclone()
    if seen_as:
        assert fault_of(run, backend).name == seen_as
    else:
        assert run(backend) != picture
    assert cached_bytes() == files
    backend.reload()
    check_canary(backend.canary(), recorded)
    assert run(backend) == picture


def test_the_canary_sees_any_one_zeroed_layer(int8):
    backend = load()
    recorded = backend.canary()
    for layer in packed_layers(backend)[::3]:
        healthy = dict(vars(layer.kernel))
        with edited(layer) as (weight, _):
            weight.zero_()
        assert fault_of(check_canary, backend.canary(), recorded)
        vars(layer.kernel).update(healthy)
    check_canary(backend.canary(), recorded)


def test_a_reload_stays_plain_though_a_verdict_has_appeared(int8_cache):
    backend = load()
    recorded = backend.canary()
    shutil.copytree(int8_cache, cache_folder())
    backend.reload()
    check_canary(backend.canary(), recorded)
    assert not packed_layers(backend)
    assert load().runtime.tuned


def test_a_silently_damaged_entry_is_dropped(int8):
    running = load()
    path = next(cache_folder().glob("*/*.safetensors"))
    content = bytearray(path.read_bytes())
    content[-100] ^= 1
    path.write_bytes(content)
    assert fault_of(running.reload).cause is Cause.PROCESS
    backend = load()
    assert (backend.runtime.tuned, backend.runtime.untried) == (False, True)
    assert "have changed" in backend.runtime.detail
    assert not cached_bytes()
    assert run(backend).jpeg


def test_too_little_room_is_told_and_is_no_verdict(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(1000))
    fault = fault_of(tune, SPEC)
    assert (fault.name, fault.cause) == ("no_room_to_tune", Cause.UNAVAILABLE)
    assert "disk space" in fault.detail
    assert Diffusion.verdict(SPEC) is None


def test_another_architecture_stays_plain_and_says_why(tmp_path):
    pipelines.flux().save_pretrained(tmp_path)
    spec = changed(model=str(tmp_path), steps=1, width=64)
    runtime = load(spec).runtime
    assert (runtime.untried, runtime.detail) == (False, "there is no tuned form of FluxPipeline")
    assert tune(spec).detail == runtime.detail


@pytest.mark.parametrize("form", [INT8, EXACT], ids=["trained", "sdxl"])
def test_steps_guidance_and_a_safety_checker_work_when_tuned(form, tmp_path):
    spec = changed(steps=2, guidance=2, width=64, height=40)
    if form is EXACT:  # Random weights magnify any rounding.
        pipelines.stable_diffusion_xl().save_pretrained(tmp_path / "model")
        spec = changed(model=str(tmp_path / "model"), steps=2, guidance=2, width=48, height=40)
    pipelines.safety_checker(flagging=True).save_pretrained(tmp_path / "strict")
    strict = spec.model_copy(update={"safety_checker": str(tmp_path / "strict")})
    verdict = tune(strict, form)
    assert verdict.runtime == form.name, verdict.detail
    job = ImageJob("the sea at night", negative="sunset")
    assert levels_apart(load(spec).paint(job), load(spec, safe_precision=True).paint(job)) < 12
    guarded = load(strict)
    assert guarded.runtime.tuned
    assert fault_of(run, guarded).cause is Cause.FILTERED


def test_a_model_s_own_safety_checker_stays_on_when_tuned(tmp_path):
    from transformers import CLIPImageProcessorPil

    checker = pipelines.safety_checker(flagging=True)
    pipelines.stable_diffusion(checker, CLIPImageProcessorPil()).save_pretrained(tmp_path)
    spec = changed(model=str(tmp_path), steps=1, guidance=0, width=32)
    assert tune(spec, EXACT).runtime == load(spec).runtime.name == EXACT.name
    assert fault_of(run, load(spec)).cause is Cause.FILTERED


def test_tuning_for_a_gpu_leaves_no_verdict_that_would_bind_the_cpu(monkeypatch):
    assert "on the CPU" in Diffusion.tune(changed(device="cuda"), Context()).detail
    monkeypatch.setattr("stages.runtime.devices.accelerators", lambda: ["cuda:0"])
    monkeypatch.setattr("stages.runtime.devices.try_device", lambda device: None)
    assert "on the CPU" in Diffusion.tune(changed(device="auto"), Context()).detail
    assert Diffusion.verdict(SPEC) is None


def test_the_cpu_s_verdict_is_not_given_for_a_gpu(int8):
    assert Diffusion.verdict(changed(device="cuda")).runtime is None
