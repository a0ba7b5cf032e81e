import pytest
import torch

from stages.backend import Context
from stages.faults import Cause
from stages.image.diffusion import Diffusion
from stages.image.diffusion_files import find_files
from stages.image.tuned.conversion import EXACT
from stages.image.tuned.entry import entry_for
from tests.image import pipelines
from tests.image.on_device import DEVICE, JOB, apart, load, spec_for, survives_drills
from tests.image.tuning import tune
from tests.image.weight_files import lora, write
from tests.remote.servers import fault_of


def listed(path, weight=1):
    return {"model": str(path), "weight": weight}


@pytest.fixture
def model(tmp_path):
    pipelines.stable_diffusion().save_pretrained(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def ink(tmp_path):
    return write(tmp_path / "ink.safetensors", lora(pipelines.stable_diffusion(), "kohya", 0)[0])


@pytest.mark.parametrize(
    ("family", "layout"),
    [
        (pipelines.stable_diffusion, "kohya"),
        (pipelines.stable_diffusion, "peft"),
        (pipelines.stable_diffusion_xl, "kohya"),
        (pipelines.flux, "peft"),
    ],
)
def test_each_lora_adds_its_change_times_its_weight(family, layout, tmp_path):
    pipeline, loras = family(), []
    pipeline.save_pretrained(tmp_path / "model")
    for seed, weight in enumerate((0.8, -0.5)):
        tensors, changes = lora(pipeline, layout, seed)
        loras.append(listed(write(tmp_path / f"{seed}.safetensors", tensors), weight))
        for (part, name), change in changes.items():
            getattr(pipeline, part).get_submodule(name).weight.data += weight * change
    backend = load(tmp_path / "model", loras=loras, width=64)
    for part, name in changes:
        merged = getattr(backend._model.clone.pipeline, part).get_submodule(name)
        assert (type(merged), merged.weight.device.type) == (torch.nn.Linear, DEVICE)
        expected = getattr(pipeline, part).get_submodule(name).weight
        assert torch.allclose(merged.weight.cpu(), expected, atol=1e-5), (part, name)
    assert apart(backend.paint(JOB), load(tmp_path / "model", width=64).paint(JOB)) > 0.5


def test_a_reload_merges_again_and_the_models_files_stay(model, ink, monkeypatch):
    before = [path.read_bytes() for path in sorted(model.glob("*/*.safetensors"))]
    survives_drills(spec_for(model, loras=[listed(ink)], precision="bfloat16"), monkeypatch)
    assert [path.read_bytes() for path in sorted(model.glob("*/*.safetensors"))] == before


def test_a_folder_stands_for_its_usual_file(model, ink):
    expected = load(model, loras=[listed(ink)]).paint(JOB)
    ink.rename(ink.with_name("pytorch_lora_weights.safetensors"))
    assert apart(load(model, loras=[listed(ink.parent)]).paint(JOB), expected) < 0.1


@pytest.mark.parametrize(
    "tensors",
    [
        lambda: lora(pipelines.flux(), "peft", 0)[0],
        lambda: lora(pipelines.stable_diffusion_xl(), "kohya", 0)[0],
        lambda: {"weight": torch.ones(2)},
        lambda: {
            k: v * torch.nan for k, v in lora(pipelines.stable_diffusion(), "peft", 0)[0].items()
        },
    ],
)
def test_a_lora_that_does_not_fit_is_named(model, ink, tensors):
    write(ink, tensors())
    fault = fault_of(lambda: load(model, loras=[listed(ink)]))
    assert fault.cause is Cause.UNAVAILABLE and f"{ink} is not a LoRA for" in fault.detail


def test_a_tuned_form_belongs_to_its_loras(tmp_path):
    from diffusers import DiffusionPipeline

    tensors, _ = lora(DiffusionPipeline.from_pretrained(pipelines.TRAINED), "peft", 0)
    ink = write(tmp_path / "ink.safetensors", tensors)

    def spec(*loras, **more):
        return spec_for(
            pipelines.TRAINED,
            loras=loras,
            device="cpu",
            precision="auto",
            tuning="auto",
            steps=1,
            **more,
        )

    assert tune(spec(listed(ink, 0.3)), EXACT).runtime == EXACT.name
    tuned = Diffusion(spec(listed(ink, 0.3)), Context())
    plain = Diffusion(spec(listed(ink, 0.3)), Context(safe_precision=True))
    assert tuned.runtime.tuned and apart(tuned.paint(JOB), plain.paint(JOB)) < 0.1
    others = (spec(), spec(listed(ink, 0.3)), spec(listed(ink)), spec(scheduler="lcm"))
    assert len({entry_for(find_files(each, print)).folder for each in others}) == 4
