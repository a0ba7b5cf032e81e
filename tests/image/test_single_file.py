import json
import shutil

import numpy as np
import pytest
import torch

from daemon.config.load import load_config
from daemon.doctor.entries import entries
from daemon.doctor.model_files import look_at
from daemon.doctor.models import check_model
from stages.backend import Context
from stages.faults import Cause
from stages.image import diffusion_files, weight_files
from stages.image.checkpoints import base_of
from stages.image.diffusion import Diffusion
from stages.image.diffusion_clone import networks
from stages.image.diffusion_files import find_files
from tests.image import pipelines
from tests.image.on_device import DEVICE, JOB, apart, load, spec_for, survives_drills
from tests.image.weight_files import checkpoint, lora, write
from tests.remote.servers import fault_of

SD_1 = "stable-diffusion-v1-5/stable-diffusion-v1-5"


def laid_out(folder, pipeline):
    """The pipeline whole, as a base without weights, and as one file."""
    pipeline.save_pretrained(folder / "whole")
    shutil.copytree(folder / "whole", folder / "base", ignore=shutil.ignore_patterns("*.safet*"))
    return write(folder / "x.safetensors", checkpoint(pipeline))


def xl():
    """A single file tells SDXL's two text encoders apart by their widths."""
    from transformers import CLIPTextModel, CLIPTextModelWithProjection

    pipeline = pipelines.stable_diffusion_xl()
    pipeline.register_modules(
        text_encoder=CLIPTextModel(pipelines.text_config(hidden_size=8)),
        text_encoder_2=CLIPTextModelWithProjection(
            pipelines.text_config(hidden_size=24, projection_dim=24)
        ),
        unet=pipelines.small_unet(
            cross_attention_dim=32,
            addition_embed_type="text_time",
            addition_time_embed_dim=4,
            projection_class_embeddings_input_dim=48,
        ),
    )
    return pipeline


@pytest.fixture
def file(tmp_path):
    return laid_out(tmp_path, pipelines.stable_diffusion())


@pytest.mark.parametrize(
    ("family", "base"),
    [(pipelines.stable_diffusion, SD_1), (xl, "stabilityai/stable-diffusion-xl-base-1.0")],
)
def test_a_file_finds_its_base_and_paints_as_its_folder_does(family, base, tmp_path, monkeypatch):
    file, asked = laid_out(tmp_path, family()), []
    expected = load(tmp_path / "whole").paint(JOB)

    def hub(name, allow, progress, ignore=()):
        asked.extend((name, pattern) for pattern in allow)
        return tmp_path / "base"

    monkeypatch.setattr(diffusion_files, "find_model", hub)
    backend = load(file)
    assert apart(backend.paint(JOB), expected) < 0.1
    assert {part.device.type for part in networks(backend._model.template).values()} == {DEVICE}
    assert {name for name, _ in asked} == {base}
    assert not [pattern for _, pattern in asked if pattern.endswith(("safetensors", "bin"))]


def test_drills_are_healed_and_leave_the_file_alone(file, monkeypatch):
    before = file.read_bytes()
    survives_drills(spec_for(file, base=str(file.with_name("base"))), monkeypatch)
    assert file.read_bytes() == before


def test_in_half_precision_the_vae_stays_at_full(file):
    backend = load(file, base=str(file.with_name("base")), precision="float16")
    template = backend._model.template
    assert (template.unet.dtype, template.vae.dtype) == (torch.float16, torch.float32)
    assert apart(backend.paint(JOB), load(file.with_name("whole")).paint(JOB)) < 3


def test_parts_that_a_file_lacks_come_from_its_base(tmp_path):
    pipeline = pipelines.flux()
    pipeline.save_pretrained(base := tmp_path / "FLUX.1-schnell")
    pipeline.transformer.proj_out.weight.data *= -1
    pipeline.save_pretrained(tmp_path / "whole")
    file = write(tmp_path / "x.safetensors", pipeline.transformer.state_dict())
    backend, size = load(file, base=str(base), width=64), {"width": 64, "guidance": 0}
    (tmp_path / "whole/storycast.json").write_text('{"tokens": 256}')
    assert apart(backend.paint(JOB), load(tmp_path / "whole", **size).paint(JOB)) < 0.1
    assert apart(backend.paint(JOB), load(base, **size).paint(JOB)) > 1


def test_a_file_that_predicts_velocity_says_so(file):
    marks = {"v_pred": torch.zeros(0), "ztsnr": torch.zeros(0)}
    write(file, checkpoint(pipelines.stable_diffusion()) | marks)
    backend = load(file, base=str(file.with_name("base")), scheduler="euler_a")
    config = backend._model.clone.pipeline.scheduler.config
    assert (config.prediction_type, config.rescale_betas_zero_snr) == ("v_prediction", True)
    assert np.isfinite(backend.paint(JOB)).all()


def test_a_family_is_told_by_its_tensors(file):
    flux = {"double_blocks.0.img_attn.qkv.weight": [9216, 3072], "vector_in.in_layer.bias": [3072]}
    assert base_of(file, flux).endswith("FLUX.1-schnell")
    assert base_of(file, flux | {"guidance_in.in_layer.bias": [3072]}).endswith("FLUX.1-dev")
    two = {"input_blocks.0.0.weight": [320, 4, 3, 3], "middle.attn2.to_k.weight": [1280, 1024]}
    assert "set `base`" in fault_of(base_of, file, two).detail


def _without(words):
    tensors = checkpoint(pipelines.stable_diffusion())
    return {key: each for key, each in tensors.items() if words not in key}


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.unlink(), "there is no file"),
        (lambda file: file.write_bytes(file.read_bytes()[:-9]), "copy it again"),
        (lambda file: file.write_text("<html>Log in</html>"), "copy it again"),
        (lambda file: write(file, lora(xl(), "kohya", 0)[0]), "is a LoRA"),
        (lambda file: write(file, checkpoint(xl())), "does not fit"),
        (lambda file: write(file, _without("middle_block.2")), "does not fit"),
        (lambda file: write(file, _without("mlp.fc1")), "does not fit"),
        (lambda file: write(file, _without("first_stage")), "vae has no weights"),
    ],
)
def test_a_wrong_file_is_explained(file, spoil, said):
    spoil(file)
    fault = fault_of(lambda: load(file, base=str(file.with_name("base"))))
    assert fault.cause is Cause.UNAVAILABLE and said in fault.detail


def test_a_pickle_is_never_opened_and_a_folder_takes_no_base(file):
    assert "not a .safetensors" in fault_of(load, file.rename(file.with_suffix(".ckpt"))).detail
    assert "remove it" in fault_of(lambda: load(file.with_name("whole"), base=SD_1)).detail


def test_one_file_is_fetched_from_a_repository(file, monkeypatch):
    asked = []
    write(file.parent / "in/[v2].safetensors", checkpoint(pipelines.stable_diffusion()))
    monkeypatch.setattr(weight_files, "find_model", lambda *all: asked.append(all) or file.parent)
    files = find_files(spec_for("a/b/in/[v2].safetensors", base=str(file.with_name("base"))), print)
    assert files.checkpoint == file.parent / "in/[v2].safetensors"
    assert asked == [("a/b", ["in/[[]v2].safetensors"], print)]


def test_a_config_names_a_file_beside_it_and_the_doctor_reads_it(file):
    def examined(**more):
        entry = {"backend": "diffusers", "model": "./x.safetensors", "device": DEVICE, **more}
        (config := file.with_name("c.yaml")).write_text(json.dumps({"models": {"image": [entry]}}))
        entry = next(each for each in entries(load_config(config, [])) if each.kind == "image")
        (files,) = look_at([(entry, entry.spec.model)], False)
        return entry.spec, files, next(check_model(entry, files, True))

    spec, files, finding = examined(base="./base")
    assert finding.level == "ok" and files.size_bytes == file.stat().st_size
    assert Diffusion(spec.model_copy(update={"steps": 1}), Context()).paint(JOB).shape[2] == 3
    assert "not downloaded" in examined(base="nobody/nothing")[2].detail
    assert "correct `base`" in examined(base="./absent")[2].detail
