"""Whether the first choice of each model fits the memory that this process may use."""

from collections import Counter
from collections.abc import Iterator, Sequence

from daemon.doctor.device import Torch, gpu_index
from daemon.doctor.entries import Entry
from daemon.doctor.finding import Finding, size
from daemon.doctor.model_files import Files
from stages.image.protocol import ImageSpec

# Rough sizes, apart from weights.
_DAEMON_BYTES = 200_000_000
_CHANNEL_BYTES = 100_000_000
_WORKER_BYTES = 100_000_000
_TORCH_BYTES = 300_000_000
_SMALLER = "Choose smaller models, or move one to a server (`storycast init --profile remote`)"


def _weights(entry: Entry, files: Files, on_gpu: bool) -> int:
    precision = entry.spec.precision
    half = entry.uses_torch and (on_gpu if precision == "auto" else precision != "float32")
    return files.parameters * (2 if half else 4)


def needs(
    entries: Sequence[Entry], models: Sequence[tuple[Entry, Files]], torch: Torch, channels: int
) -> Counter[int | None]:
    """Bytes by the index of a GPU, and under `None` the main memory."""
    total: Counter[int | None] = Counter({None: _DAEMON_BYTES + channels * _CHANNEL_BYTES})
    for entry in entries:
        if entry.first and entry.here:
            total[None] += _WORKER_BYTES + _TORCH_BYTES * entry.uses_torch
    # A diffusion model comes last, since it stays in main memory if the others leave it no room.
    for entry, files in sorted(models, key=lambda each: each[0].kind == "image"):
        if entry.first:
            gpu = gpu_index(entry, torch)
            weights = _weights(entry, files, gpu is not None)
            if gpu is not None and isinstance(spec := entry.spec, ImageSpec):
                fits = gpu >= len(torch.gpus) or total[gpu] + weights <= torch.gpus[gpu][1]
                if spec.offload != "off" and not (spec.offload == "auto" and fits):
                    gpu = None
            total[gpu] += weights
    return total


def check_memory(need: int, total: int, available: int | None, limit: int | None) -> Finding:
    """`available` is `None` while the daemon runs, and so holds its share already."""
    wanted = f"the config needs about {size(need)}"
    if limit is not None and limit < total:
        total, has = limit, f"the cgroup allows {size(limit)}"
        cure = f"Raise the limit (MemoryMax= in systemd, --memory for a container). Or: {_SMALLER}"
    else:
        has, cure = f"the machine has {size(total)}", _SMALLER
    if need > total:
        return Finding("memory", "fail", f"{wanted}, but {has}", cure)
    if need * 1.5 > total:
        detail = f"{wanted} and {has}, which leaves little for tuning or replacing a model"
        return Finding("memory", "warn", detail, cure)
    if available is not None and need > available:
        detail = f"{wanted}, but only {size(available)} are free now"
        return Finding("memory", "warn", detail, f"Stop other programs. Or: {_SMALLER}")
    return Finding("memory", "ok", f"{wanted}, and {has}")


def check_gpu_memory(need: Counter[int | None], torch: Torch) -> Iterator[Finding]:
    for index, (_, memory) in enumerate(torch.gpus):
        detail = f"weights take about {size(need[index])} of the {size(memory)} on cuda:{index}"
        if need[index] > memory:
            yield Finding(
                "memory", "fail", detail, "Choose smaller models, or give one `device: cpu`"
            )
        elif need[index]:
            yield Finding("memory", "ok", detail)
