import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from daemon.config.load import load_config
from daemon.install.sandbox import config_paths
from rigs.network import ROOT
from stages.backend import Context
from stages.faults import Cause, Fault
from stages.image import portraits
from stages.image.checked import Checked
from stages.image.diffusion_files import encoder_of
from stages.image.portraits import Portraits, sitters
from stages.image.protocol import Figure, IpAdapter, Shot
from stages.runtime.canary import check_canary
from stages.runtime.tuning import cache_folder
from tests.image import pipelines
from tests.image.on_device import DEVICE, JOB, apart, load, spec_for, survives_drills
from tests.image.samples import landscape
from tests.image.weight_files import image_encoder, ip_adapter
from tests.remote.servers import fault_of

MIRA = Figure("Mira", "a girl by the sea at night", rank=0)


def stored():
    return sorted(cache_folder().with_name("portraits").glob("*"))


def showing(*who, framing="medium"):
    return replace(JOB, shot=Shot("the mill", who=who, framing=framing))


@pytest.fixture
def drawn(tmp_path):
    def figure(colour, rank=0):
        Image.new("RGB", (40, 90), colour).save(path := tmp_path / f"{colour}.png")
        return Figure(colour, rank=rank, picture=path)

    return figure


@pytest.fixture
def adapter(tmp_path):
    """For the trained model, and weak enough that its pictures still pass the checks."""
    from diffusers import DiffusionPipeline

    pipeline = DiffusionPipeline.from_pretrained(pipelines.TRAINED)
    return {"model": str(ip_adapter(tmp_path / "adapter", pipeline, 0.1))}


def with_adapter(family, folder, **settings):
    pipeline = family()
    pipeline.save_pretrained(folder)
    adapter = {"model": str(ip_adapter(folder / "adapter", pipeline))}
    return {"ip_adapter": adapter, "width": 64, **settings}


@pytest.mark.parametrize(
    "family", [pipelines.stable_diffusion, pipelines.stable_diffusion_xl, pipelines.flux]
)
def test_a_portrait_steers_only_the_pictures_of_its_owner(family, tmp_path, drawn):
    backend = load(tmp_path, **with_adapter(family, tmp_path))
    plain, recorded = load(tmp_path, width=64), backend.canary()
    red, blue = drawn("red"), drawn("blue", 1)
    first = backend.paint(showing(red))
    assert apart(first, plain.paint(showing(red))) > 0.5
    assert apart(first, backend.paint(showing(blue))) > 0.2
    assert np.isfinite(backend.paint(showing(red, blue))).all()
    for job in (JOB, showing(), showing(Figure("nobody")), showing(red, framing="insert")):
        assert apart(backend.paint(job), plain.paint(job)) < 0.1
    check_canary(backend.canary(), recorded)
    backend.reclone()
    assert apart(backend.paint(showing(red)), first) < 0.1
    assert not stored()


def test_each_of_two_keeps_to_their_own_side(tmp_path, drawn):
    settings = with_adapter(pipelines.stable_diffusion, tmp_path, width=256, height=128, steps=1)
    backend, seen = load(tmp_path, **settings), []
    attention = backend._model.clone.pipeline.unet.down_blocks[1].attentions[0]
    attention.register_forward_hook(lambda _, given, cells: seen.append(cells[0].cpu()))
    red, blue, green = drawn("red"), drawn("blue", 1), drawn("green", 1)
    for who in ((red, blue), (green, red), (red, Figure("nobody", rank=1))):
        backend.paint(showing(*who))
    for other in seen[1:]:
        left, right = (each.abs().mean() for each in (other - seen[0]).chunk(2, -1))
        assert right > 20 * left and right > 1e-3


def test_a_portrait_is_painted_once_and_outlasts_the_worker(adapter):
    def steps_for(job):
        backend = load(pipelines.TRAINED, ip_adapter=adapter, steps=1)
        steps = []
        backend._model.clone.pipeline.unet.register_forward_hook(lambda *_: steps.append(1))
        picture = Checked(backend, spec_for(pipelines.TRAINED), Context()).run(job)
        return len(steps), picture

    (first, picture), (again, same) = steps_for(showing(MIRA)), steps_for(showing(MIRA))
    # The portrait, its canary, and the scene.
    assert (first, again) == (3, 1) and (picture == same or DEVICE == "cuda")
    (path,) = stored()
    assert path.name.startswith("mira-")
    before = np.asarray(Image.open(path), np.float32) / 255
    path.write_bytes(b"damaged")
    assert steps_for(showing(MIRA))[0] == 3
    assert apart(np.asarray(Image.open(path), np.float32) / 255, before) < 0.5
    assert steps_for(showing(replace(MIRA, look="a girl in a desert")))[0] == 3


def test_a_damaged_model_stores_no_portrait(adapter):
    backend = load(pipelines.TRAINED, ip_adapter=adapter, steps=1)
    backend.damage("weight_drift")
    assert fault_of(backend.paint, showing(MIRA)).name == "canary_drift"
    assert not stored()
    backend.reload()
    backend.paint(showing(MIRA))
    assert len(stored()) == 1


def test_drills_are_healed(tmp_path, drawn, monkeypatch):
    settings = with_adapter(pipelines.stable_diffusion_xl, tmp_path, precision="float16", steps=1)
    job = showing(drawn("red"), drawn("blue", 1))
    survives_drills(spec_for(tmp_path, **settings), monkeypatch, job)


@pytest.mark.parametrize("layer", ["to_v_ip", "image_embeds", "visual_projection"])
def test_the_canary_covers_the_adapter_and_its_encoder(adapter, layer):
    backend = load(pipelines.TRAINED, ip_adapter=adapter)
    recorded, template = backend.canary(), backend._model.template
    named = (*template.unet.named_parameters(), *template.image_encoder.named_parameters())
    with torch.no_grad():
        next(weight for name, weight in named if layer in name).zero_()
    assert fault_of(check_canary, backend.canary(), recorded).name == "canary_drift"


def test_a_wrong_adapter_or_encoder_is_explained(tmp_path, adapter):
    def said(**changes):
        fault = fault_of(lambda: load(pipelines.TRAINED, ip_adapter=adapter | changes))
        assert fault.cause is Cause.UNAVAILABLE
        return fault.detail

    for family in (pipelines.stable_diffusion, pipelines.flux):
        other = ip_adapter(tmp_path / "other", family())
        assert f"{other} is not an IP-Adapter for this" in said(model=str(other))
    assert "reads 8 values" in said(encoder=str(image_encoder(tmp_path / "wide", 12)))
    shutil.rmtree(tmp_path / "adapter/image_encoder")
    assert "`ip_adapter.encoder`" in said()
    with pytest.raises(ValueError, match="slicing"):
        spec_for(tmp_path, ip_adapter=adapter, slicing=True)


@pytest.mark.parametrize(
    ("file", "folder"),
    [
        ("models/ip-adapter_sd15", "models"),
        ("sdxl_models/ip-adapter_sdxl", "sdxl_models"),
        ("sdxl_models/ip-adapter-plus_sdxl_vit-h", "models"),
    ],
)
def test_the_makers_adapters_find_their_encoders(file, folder):
    adapter = IpAdapter(model=f"h94/IP-Adapter/{file}.safetensors")
    assert encoder_of(adapter) == f"h94/IP-Adapter/{folder}/image_encoder"


def test_the_service_may_read_the_encoder_beside_an_adapter(tmp_path):
    entry = "{backend: diffusers, ip_adapter: {model: /home/a/ip/x.safetensors}}"
    paths = config_paths(tmp_path / "c.yaml", load_config(None, [f"models.image=[{entry}]"]))
    assert {"/home/a/ip/x.safetensors", "/home/a/ip/image_encoder"} <= set(map(str, paths))


def test_speakers_get_the_room_and_stand_in_the_casts_order():
    who = tuple(Figure(name, speaks=name == "d", rank=rank) for rank, name in enumerate("abcd"))
    assert [one.name for one in sitters(Shot(who=who), 3)] == ["a", "b", "d"]
    assert [one.name for one in sitters(Shot(who=who, framing="close"), 3)] == ["d"]


@pytest.mark.parametrize("bad", [np.zeros((64, 64, 3), np.float32), None])
def test_a_bad_portrait_is_tried_with_other_seeds_and_then_done_without(bad):
    seeds, gallery = [], Portraits()

    def paint(job):
        seeds.append(job.seed)
        if bad is None:
            raise Fault("filtered", "withheld", Cause.FILTERED)
        return bad

    assert [gallery.of(MIRA, JOB, paint) for _ in range(5)] == [None] * 5
    assert len(seeds) == len(set(seeds)) == 3 and not stored()


def test_the_store_is_bounded_and_keeps_those_in_use(monkeypatch, tmp_path):
    monkeypatch.setattr(portraits, "KEPT", 4)
    painted, gallery = [], Portraits()

    def paint(job):
        painted.append(job.scene)
        return landscape(64, np.random.default_rng(0))

    for number in range(8):
        gone = replace(MIRA, picture=tmp_path / "gone.png")
        assert gallery.of(gone, JOB, paint) and gallery.of(
            Figure("../\ud83d", f"{number}"), JOB, paint
        )
    assert len(stored()) == 4
    assert sum(MIRA.look in scene for scene in painted) == 1


def test_storycast_paint_stores_the_casts_portrait(tmp_path, adapter):
    entry = {"backend": "diffusers", "model": str(pipelines.TRAINED), "ip_adapter": adapter}
    words = ["--set", f"models.image=[{entry}]", "Mira waves", "-o", tmp_path / "mira.png"]
    words += ["--set", f"channels.main.cast=[{{name: Mira, look: {MIRA.look}}}]"]
    command = [sys.executable, "-m", "daemon", "paint", *words]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert "painted by diffusers" in done.stdout, done.stderr
    assert [path.name[:5] for path in stored()] == ["mira-"]
