"""Without a card, the CPU stands in for one: it is lent copies, and the originals are watched."""

import gc

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from daemon.config.load import load_config
from daemon.doctor.device import Torch
from daemon.doctor.entries import entries
from daemon.doctor.memory import needs
from daemon.doctor.model_files import Files
from stages.image import diffusion_model
from stages.image.diffusion_clone import denoiser, networks
from stages.image.diffusion_offload import choose_offload, free_bytes
from stages.runtime.canary import check_canary
from tests.image import pipelines
from tests.image.on_device import DEVICE, JOB, apart, load, spec_for, survives_drills
from tests.image.weight_files import ip_adapter, lora, write
from tests.remote.servers import fault_of

GIB = 2**30
MODES = pytest.mark.parametrize("offload", ["model", "layers"])


@pytest.fixture(autouse=True)
def card(monkeypatch):
    if DEVICE == "cpu":
        monkeypatch.setattr(diffusion_model, "free_bytes", lambda device: 80 * GIB)


@pytest.fixture
def model(tmp_path):
    pipelines.stable_diffusion().save_pretrained(tmp_path)
    return tmp_path


def weights(pipeline):
    return [each for network in networks(pipeline).values() for each in network.parameters()]


def lent_bytes(backend):
    kept = set(map(id, weights(backend._model.template)))
    return sum(w.nbytes for w in weights(backend._model.clone.pipeline) if id(w) not in kept)


class Touches(TorchDispatchMode):
    """Notes each computation on a weight in main memory, which on a card would be an error."""

    def __init__(self, pipeline):
        super().__init__()
        self._kept = {each.untyped_storage().data_ptr() for each in weights(pipeline)}
        self.operations = set()

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        tensors = (each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor))
        if any(each.untyped_storage().data_ptr() in self._kept for each in tensors):
            self.operations.add(operation.__name__.partition(".")[0])
        return operation(*args, **kwargs or {})


@MODES
@pytest.mark.parametrize("family", [pipelines.stable_diffusion_xl, pipelines.flux])
def test_it_paints_the_same_and_computes_only_with_copies(family, offload, tmp_path):
    pipeline = family()
    pipeline.save_pretrained(tmp_path)
    settings = {
        "width": 64,
        "loras": [{"model": str(write(tmp_path / "l.safetensors", lora(pipeline, "peft", 0)[0]))}],
        "ip_adapter": {"model": str(ip_adapter(tmp_path / "adapter", pipeline))},
    }
    whole, backend = load(tmp_path, **settings), load(tmp_path, offload=offload, **settings)
    assert whole.runtime.name == "torch float32"
    assert backend.runtime.name == f"torch float32, offload: {offload}"
    with Touches(backend._model.template) as touches:
        picture, answer = backend.paint(JOB), backend.canary()
    assert touches.operations and touches.operations <= {"detach", "to", "_to_copy"}
    assert apart(picture, whole.paint(JOB)) < 0.1
    check_canary(answer, whole.canary(), 0.05)
    assert all(each.is_cpu for each in weights(backend._model.template))
    assert lent_bytes(backend) == 0


@pytest.mark.parametrize(("offload", "least", "most"), [("model", 1, 1), ("layers", 0.01, 0.35)])
def test_the_card_holds_one_network_or_a_part_of_one(model, offload, least, most):
    backend, held = load(model, offload=offload, steps=1), []
    pipeline = backend._model.clone.pipeline
    for network in networks(pipeline).values():
        for layer in [x for x in network.modules() if isinstance(x, torch.nn.Linear)][::3]:
            layer.register_forward_hook(lambda *_: held.append(lent_bytes(backend)))
    gc.collect()
    backend.paint(JOB)
    before = torch.cuda.memory_allocated() if DEVICE == "cuda" else 0
    backend.paint(JOB)
    assert least <= max(held) / sum(w.nbytes for w in denoiser(pipeline).parameters()) <= most
    assert DEVICE == "cpu" or torch.cuda.memory_allocated() <= before


@pytest.mark.parametrize(("offload", "precision"), [("model", "float16"), ("layers", "bfloat16")])
def test_drills_reach_the_weights_in_main_memory(model, offload, precision, monkeypatch):
    survives_drills(spec_for(model, offload=offload, precision=precision, steps=1), monkeypatch)


@MODES
def test_a_call_that_fails_gives_the_card_back(model, offload):
    def fail(*_):
        raise torch.OutOfMemoryError("no room")

    backend = load(model, offload=offload)
    expected = backend.paint(JOB)
    hook = (
        backend._model.clone.pipeline.unet.up_blocks[0].resnets[0].conv1.register_forward_hook(fail)
    )
    assert fault_of(backend.paint, JOB).name == "out_of_memory"
    assert lent_bytes(backend) == 0
    hook.remove()
    assert apart(backend.paint(JOB), expected) < 0.1


def test_with_layers_a_large_picture_is_decoded_in_tiles(model):
    backend, widths = load(model, offload="layers", width=768, height=64, steps=1), []
    decoder = backend._model.clone.pipeline.vae.decoder
    decoder.register_forward_hook(lambda _, latents, pixels: widths.append(pixels.shape[-1]))
    assert backend.paint(JOB).shape == (64, 768, 3)
    assert max(widths) == 512


def test_a_safety_checker_stays_on_and_off_the_card(model):
    pipelines.safety_checker(flagging=True).save_pretrained(model / "strict")
    backend = load(
        model, offload="model", precision="float16", safety_checker=str(model / "strict")
    )
    assert fault_of(backend.paint, JOB).name == "filtered"
    assert backend._model._checker._network.device.type == "cpu"


def test_auto_goes_by_the_free_memory(model, monkeypatch):
    free = free_bytes(torch.device(DEVICE))
    assert free is None if DEVICE == "cpu" else 0 < free <= torch.cuda.mem_get_info()[1]
    monkeypatch.setattr(diffusion_model, "free_bytes", lambda device: GIB // 2)
    assert load(model).runtime.name.endswith("offload: layers")
    assert load(model, offload="off").runtime.name == "torch float32"


@pytest.mark.parametrize(
    ("billions", "free_gib", "offload"),
    [
        ((2.6, 0.8), 23, "off"),
        ((2.6, 0.8), 7, "model"),
        ((2.6, 0.8), 3.5, "layers"),
        ((11.9, 4.8), 79, "off"),
        ((11.9, 4.8), 31, "model"),
        ((11.9, 4.8), 15, "layers"),
    ],
)
def test_the_choice_for_the_sizes_of_sdxl_and_flux(billions, free_gib, offload):
    parts = {
        name: torch.nn.Linear(int(size * 1e6), 1000, device="meta", dtype=torch.bfloat16)
        for name, size in zip(("denoiser", "text", "vae"), (*billions, 0.08), strict=True)
    }
    assert choose_offload("auto", parts, 1024**2, int(free_gib * GIB)) == offload
    assert choose_offload("layers", parts, 1024**2, None) == "off"


@pytest.mark.parametrize(
    ("offload", "card_gib", "on_card"),
    [("auto", 16, True), ("auto", 4, False), ("off", 4, True), ("model", 16, False)],
)
def test_the_doctor_counts_offloaded_weights_as_main_memory(offload, card_gib, on_card):
    config = load_config(None, [f"models.image=[{{backend: diffusers, offload: {offload}}}]"])
    entry = next(each for each in entries(config) if each.kind == "image")
    torch = Torch("", True, (("card", card_gib * GIB),))
    need = needs([], [(entry, Files("xl", True, 3 * GIB))], torch, 1)
    assert (need[0], need[None] > 6 * GIB) == (6 * GIB * on_card, not on_card)
