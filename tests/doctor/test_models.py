import hashlib
import shutil

import pytest
from huggingface_hub import constants

from daemon.config.load import load_config
from daemon.doctor.entries import entries, voices
from daemon.doctor.model_files import Files, look_at
from daemon.doctor.models import check_model
from rigs.network import ROOT
from stages.backend import Verdict

TINY = ROOT / "tests/models/tiny-diffusion"
UNET = "unet/diffusion_pytorch_model.safetensors"


def entry_for(model):
    spec = f"{{backend: diffusers, model: '{model}', tuning: off}}"
    return entries(load_config(None, [f"models.image=[{spec}]"]))[1]


def examined(model):
    (files,) = look_at([(entry_for(model), str(model))], False)
    return next(check_model(entry_for(model), files, True))


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """The test model, as the hub's cache keeps a download."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repo = tmp_path / "models--test--tiny"
    folder = repo / "snapshots" / ("a" * 40)
    for name in ("blobs", "refs"):
        (repo / name).mkdir(parents=True)
    (repo / "refs/main").write_text(folder.name)
    for file in (each for each in TINY.rglob("*") if each.is_file()):
        blob = repo / "blobs" / hashlib.sha256(file.read_bytes()).hexdigest()
        shutil.copy(file, blob)
        link = folder / file.relative_to(TINY)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(blob)
    return folder


def test_a_download_is_whole_damaged_partial_or_absent(snapshot, monkeypatch):
    assert "checksums match" in examined("test/tiny").detail
    with (snapshot / UNET).open("r+b") as file:
        file.seek(-64, 2)
        file.write(bytes(8))
    damaged = examined("test/tiny")
    assert damaged.level == "fail" and f"Delete {(snapshot / UNET).resolve()}" in damaged.cure
    (snapshot / UNET).unlink()
    offline = examined("test/tiny")
    assert offline.level == "fail" and "HF_HUB_OFFLINE" in offline.cure
    monkeypatch.delenv("HF_HUB_OFFLINE")
    absent = examined("test/absent")
    assert absent.level == "warn" and "storycast fetch" in absent.cure


def test_a_folder_is_whole_cut_short_or_missing(tmp_path):
    assert "does not exist" in examined(tmp_path / "copy").detail
    copy = shutil.copytree(TINY, tmp_path / "copy")
    assert examined(copy).level == "ok"
    (copy / UNET).write_bytes((TINY / UNET).read_bytes()[:-1])
    assert f"{UNET} is damaged" in examined(copy).detail
    (copy / UNET).unlink()
    assert "no weights" in examined(copy).detail


def test_a_voice_of_a_channel_is_looked_for():
    (entry,) = voices(load_config(None, ["channels.main.voice=en_US-nobody-low"]))
    (files,) = look_at([(entry, entry.spec.model)], False)
    assert "channels.main: en_US-nobody-low is not" in next(check_model(entry, files, True)).detail


@pytest.mark.parametrize(
    ("verdict", "level", "words"),
    [
        (None, "ok", "not tuned yet"),
        (Verdict("int8", "close"), "ok", "is tuned: int8"),
        (Verdict(None, "too far off"), "warn", "too far off"),
    ],
)
def test_the_verdict_of_tuning_is_passed_on(verdict, level, words):
    files = Files("m", present=True, tunable=True, verdict=verdict)
    _, tuning = check_model(entry_for(TINY), files, True)
    assert tuning.level == level and words in tuning.detail
