"""A machine of any size, whose caches hold what a test says."""

import time

from daemon.config.load import load_config
from daemon.models.auto import machine
from stages.text import auto
from stages.text.speed import Speed

SMALL, LARGE = "test/writer-360M", "test/writer-1.7B"


def speed(tokens_per_s, cores=1.0, gigabytes=2.0, load_s=5.0):
    write_s = 1 / tokens_per_s
    memory = int(gigabytes * 1e9)
    return Speed("tuned", True, write_s, write_s / 12, cores, load_s, memory, time.time())


def pretend(monkeypatch, cores=2, gigabytes=16, speeds=None):
    """Returns the kept speeds by model, which the test may change."""
    speeds = {} if speeds is None else speeds
    monkeypatch.setenv(auto.VARIABLE, f"{SMALL},{LARGE}")
    monkeypatch.setattr(machine, "usable_cores", lambda: cores)
    monkeypatch.setattr("daemon.workers.kinds.usable_cores", lambda: cores)
    monkeypatch.setattr(machine, "cgroup_limit", lambda: None)
    memory = machine.psutil.virtual_memory()._replace(total=gigabytes * 1e9, available=1e12)
    monkeypatch.setattr(machine.psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(machine, "kept_verdict", lambda spec: None)
    monkeypatch.setattr(machine, "kept_speed", lambda spec, threads: speeds.get(spec.model))
    return speeds


def config(*settings, channels=1):
    names = ", ".join(f"c{n}: {{}}" for n in range(channels))
    text = "models.text=[{backend: transformers, model: auto}]"
    return load_config(None, [text, f"channels={{{names}}}", *settings])
