"""How quick and how large a local text model is on this machine: the kept measurements."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from stages.backend import Context, Verdict
from stages.runtime.tuning import Entry, cache_folder
from stages.text.local.guesser import ready_guesser
from stages.text.local.loading import local_folder, model_name
from stages.text.local.tuned.recipe import entry_for
from stages.text.protocol import TextSpec

_KEPT_RECORDS = 32


@dataclass(frozen=True)
class Speed:
    runtime: str
    tuned: bool
    write_s: float
    """For one token of a reply."""
    read_s: float
    """For one token of a prompt."""
    cores: float
    """How many it keeps busy while it works."""
    load_s: float
    memory_bytes: int
    at: float
    """When it was measured, in seconds since 1970."""


def _entry(spec: TextSpec) -> Entry | None:
    folder = local_folder(spec)
    return entry_for(folder, spec) if folder else None


def kept_verdict(spec: TextSpec) -> Verdict | None:
    """Of its tuning. This downloads nothing, and imports no model library."""
    entry = _entry(spec) if Context().allows_tuning(spec) else None
    return entry.verdict() if entry else None


def _record(spec: TextSpec, threads: int) -> Path:
    """The name of a tuning entry follows the model's files, the libraries and the processor."""
    entry, verdict = _entry(spec), kept_verdict(spec)
    guesser = ready_guesser(spec, verdict)
    runtime = (verdict and verdict.runtime, guesser and guesser[1])
    runs_on = (spec.device, spec.precision, threads, runtime)
    key = repr((model_name(spec), entry and entry.folder.name, runs_on))
    name = hashlib.sha256(key.encode()).hexdigest()[:20]
    return cache_folder().with_name("speeds") / f"{name}.json"


def kept_speed(spec: TextSpec, threads: int) -> Speed | None:
    """`None` unless the model is downloaded, and was measured just as it would run now."""
    with suppress(OSError, ValueError, TypeError):
        speed = Speed(**json.loads(_record(spec, threads).read_bytes()))
        if min(speed.write_s, speed.read_s, speed.cores, speed.load_s, speed.memory_bytes) > 0:
            return speed if speed.at > 0 else None
    return None


def keep_speed(spec: TextSpec, threads: int, speed: Speed) -> None:
    file = _record(spec, threads)
    with suppress(OSError):  # It is measured again at the next start.
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(speed), indent=1))
        records = sorted(file.parent.glob("*.json"), key=lambda each: each.stat().st_mtime)
        for old in records[:-_KEPT_RECORDS]:
            old.unlink()
