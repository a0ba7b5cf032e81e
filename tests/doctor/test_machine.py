import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from daemon.config.load import load_config
from daemon.doctor.child import ChildFailed, in_child
from daemon.doctor.device import Torch, check_device, has_nvidia_card
from daemon.doctor.entries import entries
from daemon.doctor.extras import check_extras
from daemon.doctor.folders import Use, check_caches, check_room, check_state
from daemon.doctor.memory import check_gpu_memory, check_memory, needs
from daemon.doctor.model_files import Files
from daemon.store.store import Store
from daemon.system.cgroups import cgroup_limit

GB = 10**9


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def used(*overrides):
    return entries(load_config(None, overrides))


def test_a_child_that_hangs_or_crashes_is_reported():
    with pytest.raises(ChildFailed, match="no answer within 1 s"):
        in_child(1, time.sleep, 600)
    with pytest.raises(ChildFailed, match="signal 9"):
        in_child(120, os.system, "kill -9 $PPID")
    with pytest.raises(ChildFailed, match="ValueError"):
        in_child(120, int, "x")


def test_a_card_that_torch_cannot_use_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    bus = "sys/bus/pci/devices"
    lay_out(tmp_path, {f"{bus}/0/vendor": "0x10de\n", f"{bus}/0/class": "0x040300\n"})
    assert not has_nvidia_card(tmp_path)
    assert has_nvidia_card(lay_out(tmp_path, {f"{bus}/0/class": "0x030200\n"}))
    assert "CPU build" in list(check_device(used(), Torch("2+cpu"), True))[-1].detail
    assert "nvidia-smi" in list(check_device(used(), Torch("2", True), True))[-1].cure
    one_card = Torch("2", True, (("card", 8 * GB),))
    assert [each.level for each in check_device(used(), one_card, True)] == ["ok"]
    second = list(check_device(used("models.text.0.device=cuda:1"), one_card, True))[-1]
    assert second.level == "fail" and "models.text.0.device" in second.cure


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "5", "memory.max": "9"}, 5),
        ("4:memory:/a\n1:cpu:/\n0::/", {"memory/a/memory.limit_in_bytes": "7\n"}, 7),
        ("4:memory:/docker/1", {"memory/memory.limit_in_bytes": "3"}, 3),
        ("0::/", {"memory.max": "max"}, None),
    ],
)
def test_the_tightest_cgroup_counts(tmp_path, groups, files, limit):
    lay_out(tmp_path / "sys/fs/cgroup", files)
    assert cgroup_limit(lay_out(tmp_path, {"proc/self/cgroup": groups})) == limit


def test_memory_is_held_against_the_models():
    listed = used()
    large = [(listed[0], Files("large", True, 4 * GB))]
    need = needs(listed, large, Torch(""), 1)[None]
    assert 16 * GB < need < 18 * GB
    assert check_memory(need, 64 * GB, 60 * GB, None).level == "ok"
    assert check_memory(need, 64 * GB, 8 * GB, None).level == "warn"
    assert check_memory(need, 8 * GB, 8 * GB, 2**63).level == "fail"
    limited = check_memory(need, 64 * GB, 60 * GB, 8 * GB)
    assert limited.level == "fail" and "MemoryMax" in limited.cure
    card = Torch("", True, (("card", 6 * GB),))
    (on_card,) = check_gpu_memory(needs(listed, large, card, 1), card)
    assert on_card.level == "fail" and "8.0 GB" in on_card.detail


def test_the_state_folder(tmp_path):
    assert check_state(tmp_path / "new").level == "ok" and not list(tmp_path.iterdir())
    assert check_state(lay_out(tmp_path, {"file": ""}) / "file/state").level == "fail"
    Store(tmp_path).close()
    assert check_state(tmp_path).level == "ok"
    with closing(sqlite3.connect(tmp_path / "storycast.db")) as db:
        db.execute("PRAGMA user_version = 99")
    newer = check_state(tmp_path)
    assert newer.level == "fail" and newer.cure.startswith("Upgrade")
    (tmp_path / "storycast.db").write_text("not a database " * 100)
    assert "damaged" in check_state(tmp_path).detail


def test_folders_on_one_disk_share_its_room(tmp_path):
    most = shutil.disk_usage(tmp_path).free * 3 // 4
    uses = [Use(name, tmp_path / name, name.upper(), most) for name in "ab"]
    assert next(check_room(uses[:1])).level != "fail"
    (full,) = check_room(uses)
    assert full.level == "fail" and "A or B" in full.cure
    assert "HF_HOME" in next(check_caches([Use("models", Path("/proc/x"), "HF_HOME", 1)])).cure


def test_missing_files_and_fonts(tmp_path):
    # Letters of the newest scripts are in no font.
    overrides = [f"channels.main.read={tmp_path}/no.txt", "channels.main.premise=\U00012f90 x"]
    config = load_config(None, overrides)
    file, font = check_extras(config, [])
    assert "no.txt" in file.detail and "video.font" in font.cure
    config = load_config(None, ["channels.main.language=ja"])
    assert [each.level for each in check_extras(config, [])] == ["ok"]
