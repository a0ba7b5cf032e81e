"""How a model is called: its scheduler, its prompt's length and its picture's shape."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from daemon.config.load import load_config
from stages.image.schedulers import SCHEDULERS
from stages.runtime.canary import check_canary
from tests.image import pipelines
from tests.image.on_device import JOB, apart, load
from tests.remote.servers import fault_of


def test_each_scheduler_paints_in_its_own_way_and_repeats_its_canary(tmp_path):
    from diffusers import PNDMScheduler

    pipeline, pictures = pipelines.stable_diffusion(), {}
    betas = {"beta_start": 0.00085, "beta_end": 0.012, "beta_schedule": "scaled_linear"}
    pipeline.scheduler = PNDMScheduler(skip_prk_steps=True, steps_offset=1, **betas)
    pipeline.save_pretrained(tmp_path)
    for name in (None, *SCHEDULERS):
        backend = load(tmp_path, scheduler=name, steps=3, guidance=1)
        recorded, pictures[name] = backend.canary(), backend.paint(JOB)
        check_canary(backend.canary(), recorded)
        assert betas.items() <= backend._model.clone.pipeline.scheduler.config.items()
        backend.damage("weight_drift")
        assert fault_of(check_canary, backend.canary(), recorded).name == "canary_drift"
    for one, other in combinations(pictures, 2):
        assert apart(pictures[one], pictures[other]) > 0.01, (one, other)


def test_schnell_reads_256_tokens_and_keeps_its_scheduler(tmp_path):
    pipeline = pipelines.flux()
    pipeline.tokenizer_2.model_max_length = 512
    pipeline.save_pretrained(folder := tmp_path / "FLUX.1-schnell")
    backend, lengths = load(folder, width=64, scheduler="euler"), []
    encoder = backend._model.clone.pipeline.text_encoder_2
    encoder.register_forward_pre_hook(lambda _, ids: lengths.append(ids[0].shape[1]))
    backend.paint(JOB)
    assert lengths == [256]
    assert "remove `scheduler`" in fault_of(lambda: load(folder, scheduler="ddim")).detail


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_scheduler_that_cannot_take_one_step_gets_a_longer_canary(tmp_path):
    pipeline = pipelines.flux()
    pipeline.scheduler.register_to_config(shift_terminal=0.02)
    pipeline.save_pretrained(tmp_path)
    backend = load(tmp_path, width=64)
    assert backend._model._plan.steps > 1
    check_canary(backend.canary(), backend.canary())
    assert np.isfinite(backend.paint(JOB)).all()
    pipeline.transformer.proj_out.weight.data.fill_(np.nan)
    pipeline.save_pretrained(tmp_path)
    assert fault_of(load, tmp_path).name == "nan_latents"


@pytest.mark.parametrize("family", [pipelines.stable_diffusion, pipelines.stable_diffusion_xl])
def test_a_picture_takes_the_frames_shape_unless_a_size_is_set(family, tmp_path):
    def shape(backend, aspect):
        return backend.paint(replace(JOB, aspect=aspect)).shape[:2]

    pipeline = family()
    pipeline.unet.register_to_config(sample_size=20)
    pipeline.save_pretrained(tmp_path)
    backend = load(tmp_path, steps=1, guidance=1)
    assert [shape(backend, each) for each in (16 / 9, 9 / 16, None)] == [
        (128, 192),
        (192, 128),
        (160, 160),
    ]
    assert shape(load(tmp_path, steps=1, width=64), 16 / 9) == (64, 64)


def test_a_key_that_a_backend_would_ignore_is_refused():
    with pytest.raises(Exception, match="no use for this; it is for diffusers"):
        load_config(None, ["models.image=[{backend: sketch, offload: layers}]"])
