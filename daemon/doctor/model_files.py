"""Looks at a local model's files. This runs in a child, as a backend's module may import torch."""

import json
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from daemon.doctor.entries import Entry
from daemon.workers.kinds import backend_class
from stages.backend import Context, Verdict
from stages.faults import Fault
from stages.image.diffusion_files import find_files
from stages.image.protocol import ImageSpec
from stages.image.weight_files import names_file
from stages.rating.protocol import ENGLISH, MULTILINGUAL
from stages.runtime.checksums import is_damaged
from stages.runtime.hub import cached_folder, names_folder, without_checksums
from stages.speech.piper_files import find_voice

CHECKSUM_BYTES = 4_000_000_000
"""A larger model takes too long to read, unless that is asked for."""
_MAX_HEADER_BYTES = 100_000_000
_WEIGHTS = (".safetensors", ".bin", ".onnx")
# Parameters and bytes of the default models, for an examination before the first download.
_UNDOWNLOADED = {
    "HuggingFaceTB/SmolLM2-360M-Instruct": (362_000_000, 730_000_000),
    "IDKiro/sdxs-512-dreamshaper": (441_000_000, 1_770_000_000),
    "en_US-ljspeech-medium": (16_000_000, 64_000_000),
    "onnx-community/Kokoro-82M-v1.0-ONNX": (82_000_000, 355_000_000),
    ENGLISH: (109_000_000, 440_000_000),
    MULTILINGUAL: (118_000_000, 480_000_000),
}


@dataclass(frozen=True)
class Files:
    name: str
    present: bool = False
    parameters: int = 0
    """Zero if unknown."""
    size_bytes: int = 0
    trouble: str = ""
    """What no download would cure."""
    damaged: tuple[Path, ...] = ()
    checksums: bool = False
    tunable: bool = False
    verdict: Verdict | None = None


def count_parameters(path: Path) -> int:
    """Of a safetensors file. Raise `ValueError` if it does not agree with its header."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        try:
            header = json.loads(file.read(min(length, _MAX_HEADER_BYTES)))
            tensors = [each for name, each in header.items() if name != "__metadata__"]
            end = 8 + length + max((each["data_offsets"][1] for each in tensors), default=0)
            count = sum(math.prod(map(int, each["shape"])) for each in tensors)
        except (AttributeError, LookupError, TypeError, OverflowError, RecursionError):
            raise ValueError("the header is damaged") from None
    if end != path.stat().st_size:
        raise ValueError("the size is wrong")
    return count


def _parameters(path: Path) -> int:
    """Raise `ValueError` or `OSError` for a damaged file."""
    size = path.stat().st_size
    if path.suffix == ".safetensors":
        return count_parameters(path)
    if path.suffix == ".json":
        json.loads(path.read_bytes())
    elif path.suffix in _WEIGHTS:
        if size < 1024:  # Such as the pointer that git leaves without git-lfs.
            raise ValueError("it holds no weights")
        return size // 4
    return 0


def _paths(entry: Entry, name: str) -> list[Path] | None:
    """`None` if it is not downloaded, or only in part. Raise `Fault` for a wrong name."""
    try:
        if entry.spec.backend == "piper":
            voice = find_voice(name, lambda _: None)
            return [voice, Path(f"{voice}.json")]
        if isinstance(entry.spec, ImageSpec) and names_file(name):
            files = find_files(entry.spec, lambda _: None)
            borrowed = (path for part in files.borrowed for path in _inside(files.folder / part))
            return [*files.single_files(), *borrowed]
        folder = Path(name).expanduser() if names_folder(name) else cached_folder(name)
        if folder is None:
            return None
        backend_class(entry.kind, entry.spec.backend).fetch(entry.spec, lambda _: None)
    except Fault as fault:
        unfinished = "has no weights" in fault.detail and not names_folder(name)
        if unfinished or "storycast fetch" in fault.detail:
            return None
        raise
    return _inside(folder)


def _inside(folder: Path) -> list[Path]:
    found = (Path(parent, each) for parent, _, names in os.walk(folder) for each in names)
    return sorted(
        path
        for path in found
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.name != "training_args.bin"
    )


def _weights_lacking(paths: Sequence[Path]) -> bool:
    for index in (path for path in paths if path.name.endswith("safetensors.index.json")):
        with suppress(ValueError, OSError, LookupError, TypeError, AttributeError):
            shards = json.loads(index.read_bytes())["weight_map"].values()
            found = [(index.parent / shard).exists() for shard in shards]
            if any(found) and not all(found):
                return True
    return not any(path.suffix in _WEIGHTS for path in paths)


def _look(entry: Entry, name: str, thorough: bool) -> Files:
    try:
        paths = _paths(entry, name)
    except Fault as fault:
        return Files(name, trouble=fault.detail)
    if paths is None or _weights_lacking(paths):
        if paths is not None and names_folder(name) and entry.uses_torch:
            return Files(name, trouble=f"{name} lacks its weights, or some of them")
        return Files(name, False, *_UNDOWNLOADED.get(name, (0, 0)))

    size = sum(path.stat().st_size for path in paths if path.exists())
    checksums = any(map(Path.is_symlink, paths)) and (thorough or size <= CHECKSUM_BYTES)
    damaged = []
    # One folder may hold the same weights in several forms, of which one is loaded.
    forms: dict[Path, dict[tuple[str, bool], int]] = {}
    for path in paths:
        try:
            counts, form = forms.setdefault(path.parent, {}), (path.suffix, ".fp16" in path.name)
            counts[form] = counts.get(form, 0) + _parameters(path)
        except (ValueError, OSError, RecursionError):
            damaged.append(path)
        else:
            damaged += [path] if checksums and is_damaged(path) else []
    parameters = sum(max(counts.values(), default=0) for counts in forms.values())
    files = Files(name, True, parameters, size, damaged=tuple(damaged), checksums=checksums)
    if entry.uses_torch and not damaged and Context().allows_tuning(entry.spec):
        backend = backend_class(entry.kind, entry.spec.backend)
        if hasattr(backend, "verdict"):
            return replace(files, tunable=True, verdict=backend.verdict(entry.spec))
    return files


def look_at(named: Sequence[tuple[Entry, str]], thorough: bool) -> list[Files]:
    with without_checksums():
        return [_look(entry, name, thorough) for entry, name in named]
