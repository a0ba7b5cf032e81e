"""Each worker's share of the machine."""

import math
import os

import psutil
import pytest

from daemon.workers import system
from daemon.workers.kinds import threads_for
from daemon.workers.process import launch_process
from daemon.workers.protocol import Listener, Load, Run
from stages.text.protocol import TextJob, TextSpec

UNIT = "0::/system.slice/storycast.service"


@pytest.mark.parametrize(
    ("cgroup", "files", "cores"),
    [
        (UNIT, {"system.slice/storycast.service/cpu.max": "250000 100000"}, 2.5),
        (
            UNIT,
            {
                "system.slice/storycast.service/cpu.max": "max 100000",
                "system.slice/cpu.max": "400000 100000",
            },
            4,
        ),
        # A container sees its own group at the top, whatever the path says.
        (
            "4:cpu,cpuacct:/docker/1f\n3:cpuset:/docker/1f",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            0.5,
        ),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, math.inf),
        ("nonsense", {}, math.inf),
    ],
)
def test_the_quota_is_read_from_either_kind_of_cgroup(tmp_path, cgroup, files, cores):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": cgroup, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert system.cpu_quota(tmp_path) == cores


@pytest.mark.parametrize(("quota", "threads"), [(math.inf, 8), (5.5, 2), (0.5, 1)])
def test_threads_follow_the_quota_on_a_large_machine(monkeypatch, quota, threads):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64))
    monkeypatch.setattr(system, "cpu_quota", lambda: quota)
    assert threads_for("text", TextSpec(backend="transformers")) == threads


async def test_a_library_keeps_to_the_workers_threads(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    load = Load("text", TextSpec(backend="tests.workers.backends:Multiplying", threads=1))
    worker = await launch_process(load, Listener(lambda message: None, lambda: None))
    try:
        await worker.call(Run(TextJob("main", "", "work")))
        threads = psutil.Process(worker.pid).threads()
        assert sum(each.user_time > 0.1 for each in threads) == 1
    finally:
        await worker.stop()
