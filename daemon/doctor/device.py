"""Whether torch works here, and can use the devices that the machine has and the config names."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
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


def _try_torch() -> Torch:
    import torch

    cuda = range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    mps = torch.backends.mps.is_available()
    # A card that this build has no kernels for is listed, and fails only when it is used.
    for device in ("cpu", *(f"cuda:{n}" for n in cuda), *(["mps"] if mps else [])):
        ones = torch.ones(8, 8, device=device)
        if (ones @ ones).sum().item() != 512:
            raise ArithmeticError(f"{device} multiplies wrongly")
    cards = map(torch.cuda.get_device_properties, cuda)
    return Torch(
        str(torch.__version__),
        bool(torch.version.cuda or torch.version.hip),
        tuple((card.name, card.total_memory) for card in cards),
        mps,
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
    on_cuda = name == "cuda" or (name == "auto" and torch.gpus)
    return int(index or 0) if entry.uses_torch and on_cuda else None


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
    devices = [f"cuda:{n} ({name}, {size(memory)})" for n, (name, memory) in enumerate(torch.gpus)]
    devices += ["mps", "cpu"] if torch.mps else ["cpu"]
    yield Finding("device", "ok", f"torch {torch.version} runs on {', '.join(devices)}")
    users = [each for each in entries if each.uses_torch and each.spec.device != "cpu"]
    if has_card and users and not torch.gpus:
        yield _idle_card(torch)
    for entry in users:
        index = gpu_index(entry, torch)
        no_cuda = index is not None and index >= len(torch.gpus)
        if no_cuda or (entry.spec.device == "mps" and not torch.mps):
            detail = f"{entry.key} asks for {entry.spec.device}, which torch does not find here"
            yield Finding("device", "fail", detail, f"Set {entry.key}.device to auto")
