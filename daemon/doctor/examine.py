"""Runs every check. Those that wait for a child or the network wait together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil

from daemon.config.schema import Config
from daemon.config.state_folder import state_dir
from daemon.doctor.broker import check_broker
from daemon.doctor.device import Torch, ask_torch, check_device, gpu_index, has_nvidia_card
from daemon.doctor.entries import Entry, entries, voices
from daemon.doctor.extras import check_extras
from daemon.doctor.finding import Finding
from daemon.doctor.folders import Use, check_caches, check_room, check_state
from daemon.doctor.languages import check_languages
from daemon.doctor.memory import check_gpu_memory, check_memory, needs
from daemon.doctor.model_files import Files
from daemon.doctor.models import ask_files, check_model
from daemon.doctor.ports import check_ports
from daemon.doctor.ratings import check_ratings
from daemon.doctor.servers import LISTINGS, check_ray, check_server
from daemon.doctor.writer import check_writer
from daemon.models.auto.voice import voice_choice
from daemon.store.lock import is_claimed
from daemon.system.cgroups import cgroup_limit
from stages.runtime import hub, tuning

_PICTURE_BYTES = 100_000
_UNKNOWN_MODEL_BYTES = 100_000_000
_Models = Sequence[tuple[Entry, Files]]


def _disk(config: Config, models: _Models) -> Iterator[Finding]:
    absent = (files for _, files in models if not files.present and not files.trouble)
    downloads = sum(files.size_bytes or _UNKNOWN_MODEL_BYTES for files in absent)
    # Tuned weights take about a byte each, and their conversion four more for a while.
    untuned = sum(
        files.parameters * 5 for _, files in models if files.tunable and not files.verdict
    )
    caches = [
        Use("models", hub.cache_folder(), "HF_HOME", downloads),
        Use("tuned models", tuning.cache_folder(), "XDG_CACHE_HOME", untuned),
    ]
    history = len(config.channels) * config.history.pictures * _PICTURE_BYTES
    yield from check_caches(caches)
    state = Use("state", state_dir(config), "state_dir", history)
    yield from check_room([state, *caches] if models else [state])


def examine(config: Config, folders: Sequence[str], thorough: bool) -> Iterator[Finding]:
    used = entries(config)
    claimed = is_claimed(state_dir(config))
    with ThreadPoolExecutor(8) as pool:
        torch_asked = pool.submit(ask_torch) if any(each.uses_torch for each in used) else None
        files_asked = pool.submit(ask_files, used + voices(config), thorough)
        broker = pool.submit(check_broker, config.mqtt)
        servers = pool.map(check_server, [each for each in used if each.spec.backend in LISTINGS])

        torch = torch_asked.result() if torch_asked else Finding("device", "ok", "none is needed")
        if isinstance(torch, Finding):
            yield torch
            torch = Torch("")
        else:
            yield from check_device(used, torch, has_nvidia_card())
        models = files_asked.result()
        if isinstance(models, Finding):
            yield models
            models = []

        memory = psutil.virtual_memory()
        need = needs(used, models, torch, len(config.channels))
        available = None if claimed else memory.available
        yield check_memory(need[None], memory.total, available, cgroup_limit())
        yield from check_gpu_memory(need, torch)
        yield from _disk(config, models)
        yield check_state(state_dir(config))
        for entry, files in models:
            on_mps = torch.mps and entry.spec.device != "cpu"
            yield from check_model(entry, files, gpu_index(entry, torch) is None and not on_mps)
        if why := voice_choice(config).why:
            yield Finding("models", "ok", why)
        yield from check_writer(config)
        yield from check_languages(config)
        yield from check_ratings(config)
        yield from servers
        if config.ray:
            yield check_ray(config.ray)
        yield from check_ports(config, claimed)
        yield broker.result()
        yield from check_extras(config, folders)
