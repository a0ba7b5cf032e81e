"""Downloads, tunes and times a writer, in workers of the lowest priority."""

import shutil
from collections.abc import Callable
from contextlib import suppress

import psutil

from daemon.models.auto.choice import Writer, gigabytes
from daemon.models.auto.machine import total_memory
from daemon.workers.protocol import Abilities, Launcher, Listener, Load, Worker
from stages.backend import Context
from stages.faults import Cause, Fault
from stages.runtime.hub import cache_folder, cached_folder, names_folder
from stages.text.speed import Speed

Progress = Callable[[str], None]


def free_memory() -> float:
    """Inside a cgroup, the machine's own figure may be far more than we are allowed."""
    ours, used = psutil.Process(), 0
    for process in (ours, *ours.children(recursive=True)):
        with suppress(psutil.Error):
            memory = process.memory_info()
            used += memory.rss - getattr(memory, "shared", 0)
    return min(psutil.virtual_memory().available, total_memory() - used)


def require_memory(writer: Writer) -> None:
    """Otherwise the out-of-memory killer might take a worker that is on air."""
    needed, free = writer.memory_bytes(channels=0), free_memory()
    if needed > free:
        detail = f"it needs {gigabytes(needed)} of free memory, and there is {gigabytes(free)}"
        raise Fault("no_room", detail, Cause.UNAVAILABLE)


def free_disk() -> float:
    folder = cache_folder().absolute()
    return shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free


def _require_disk(writer: Writer) -> None:
    """Nobody asked for this download by name, so it must not fill the disk that the store is on."""
    name = str(writer.spec.model)
    if names_folder(name) or cached_folder(name):
        return
    # As much again for the tuned form.
    if (needed := 2 * writer.download_bytes) > (free := free_disk()):
        detail = (
            f"it needs {gigabytes(needed)} of disk in {cache_folder()}, "
            f"and there is {gigabytes(free)}"
        )
        raise Fault("no_room", detail, Cause.UNAVAILABLE)


async def _once(launch: Launcher, load: Load, progress: Progress) -> Abilities:
    worker = await launch(load, Listener(progress, lambda: None))
    await worker.stop()
    return worker.abilities


async def convert(writer: Writer, launch: Launcher, progress: Progress) -> None:
    """If that is still to be done. A model that fails its trial stays plain, which is no fault."""
    if not (writer.converted or writer.speed):
        require_memory(writer)
        _require_disk(writer)
        if Context().allows_tuning(writer.spec):
            await _once(launch, Load("text", writer.spec, tune=True), progress)


async def prepare_writer(writer: Writer, launch: Launcher, progress: Progress) -> Speed:
    """Raise `Fault` if any step fails. The steps that are done are kept on disk."""
    await convert(writer, launch, progress)
    require_memory(writer)
    speed = (await _once(launch, Load("text", writer.spec, measure=True), progress)).speed
    assert speed
    return speed


async def launch_large(large: Writer, launch: Launcher, load: Load, listener: Listener) -> Worker:
    """It runs as it was timed or not at all, for in its plain form it may fill the memory.

    Only off air is it loaded untimed, and there it is tuned first.
    """
    speed = large.speed
    if (speed.tuned if speed else large.converted) and (load.reference or load.safe_precision):
        raise Fault("not_tuned", "its tuned form keeps failing", Cause.UNAVAILABLE)
    try:
        await convert(large, launch, listener.progress)
    except Fault as fault:
        raise Fault(fault.name, fault.detail, Cause.UNAVAILABLE) from fault
    worker = await launch(load, listener)
    runtime = worker.abilities.runtime
    if speed and runtime and runtime.name != speed.runtime:
        await worker.stop()
        detail = f"it was timed on {speed.runtime}, but loaded on {runtime.name}"
        raise Fault("not_as_timed", detail, Cause.UNAVAILABLE)
    return worker
