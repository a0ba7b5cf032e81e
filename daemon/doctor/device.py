"""Whether torch works here, and can use the devices that the machine has and the config names."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from daemon.doctor.child import ChildFailed, in_child
from daemon.doctor.entries import Entry
from daemon.doctor.finding import Finding, size

_DEADLINE_S = 90.0
_NVIDIA = "0x10de"
_DISPLAY_CLASS = "0x03"


@dataclass(frozen=True)
class Torch:
    version: str
    built_for_gpu: bool = False
    gpus: tuple[tuple[str, int], ...] = ()
    """Each one's name, and its memory in bytes."""
    mps: bool = False
    unusable: dict[str, str] = field(default_factory=dict)
    """Devices that are listed but cannot compute, each with the reason."""

    @property
    def working_gpus(self) -> list[int]:
        return [n for n in range(len(self.gpus)) if f"cuda:{n}" not in self.unusable]


def _try_torch() -> Torch:
    import torch

    from stages.runtime.devices import Unusable, accelerators, try_device

    try_device("cpu")
    listed, unusable = accelerators(), {}
    for device in listed:
        try:
            try_device(device)
        except Unusable as error:
            unusable[device] = str(error)

    def describe(device: str) -> tuple[str, int]:
        if device in unusable:  # With an old driver, even asking for its name fails.
            return device, 0
        card = torch.cuda.get_device_properties(device)
        return card.name, card.total_memory

    return Torch(
        str(torch.__version__),
        bool(torch.version.cuda or torch.version.hip),
        tuple(describe(device) for device in listed if device != "mps"),
        "mps" in listed and "mps" not in unusable,
        unusable,
    )


def ask_torch() -> Torch | Finding:
    try:
        return in_child(_DEADLINE_S, _try_torch)
    except ChildFailed as error:
        cure = (
            "Run `nvidia-smi` to try the driver, or hide the GPU with CUDA_VISIBLE_DEVICES=''. "
            f"With no GPU, reinstall torch: {sys.executable} -m pip install --force-reinstall torch"
        )
        return Finding("device", "fail", f"torch does not work: {error}", cure)


def has_nvidia_card(root: Path = Path("/")) -> bool:
    """The bus shows a card even when it has no driver. WSL has no bus, but has the library."""
    for device in root.glob("sys/bus/pci/devices/*"):
        with suppress(OSError):
            vendor, kind = ((device / name).read_text().strip() for name in ("vendor", "class"))
            if vendor == _NVIDIA and kind.startswith(_DISPLAY_CLASS):
                return True
    return any(root.glob("dev/nvidia[0-9]*")) or any(root.glob("usr/lib/wsl/lib/libcuda.so*"))


def gpu_index(entry: Entry, torch: Torch) -> int | None:
    """Which CUDA device an entry asks for or is given."""
    name, _, index = entry.spec.device.partition(":")
    if entry.uses_torch and name == "auto":
        return next(iter(torch.working_gpus), None)
    return int(index or 0) if entry.uses_torch and name == "cuda" else None


def _idle_card(torch: Torch) -> Finding:
    if not torch.built_for_gpu:
        detail = f"there is an NVIDIA GPU, but torch {torch.version} is a CPU build"
        cure = (
            f"Run `{sys.executable} -m pip uninstall torch`, "
            "then install the CUDA build that pytorch.org names for your driver"
        )
    elif "CUDA_VISIBLE_DEVICES" in os.environ:
        detail = "there is an NVIDIA GPU, but torch sees none, and CUDA_VISIBLE_DEVICES is set"
        cure = "Unset CUDA_VISIBLE_DEVICES, or set it to 0"
    else:
        detail = f"there is an NVIDIA GPU, but torch {torch.version} cannot use it"
        cure = "Install or update the driver until `nvidia-smi` works for this user"
    return Finding("device", "warn", detail, cure)


def check_device(entries: Sequence[Entry], torch: Torch, has_card: bool) -> Iterator[Finding]:
    devices = [
        f"cuda:{n} ({torch.gpus[n][0]}, {size(torch.gpus[n][1])})" for n in torch.working_gpus
    ]
    devices += ["mps", "cpu"] if torch.mps else ["cpu"]
    yield Finding("device", "ok", f"torch {torch.version} runs on {', '.join(devices)}")
    users = [each for each in entries if each.uses_torch and each.spec.device != "cpu"]
    if has_card and users and not torch.gpus:
        yield _idle_card(torch)
    for device, reason in torch.unusable.items() if users else ():
        detail = f"torch cannot compute on {device}, so `device: auto` passes it over: {reason}"
        cure = (
            "Update the driver, or install the build of torch that pytorch.org names for the card"
        )
        yield Finding("device", "warn", detail, cure)
    for entry in users:
        index = gpu_index(entry, torch)
        no_cuda = index is not None and index not in torch.working_gpus
        if no_cuda or (entry.spec.device == "mps" and not torch.mps):
            detail = f"{entry.key} asks for {entry.spec.device}, which torch cannot use here"
            yield Finding("device", "fail", detail, f"Set {entry.key}.device to auto")
