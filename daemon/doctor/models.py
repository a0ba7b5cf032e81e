"""Whether each local model is there, whole and tuned."""

import os
from collections.abc import Iterator, Sequence

from daemon.config.schema import Models
from daemon.doctor.child import ChildFailed, in_child
from daemon.doctor.entries import Entry
from daemon.doctor.finding import Finding, size
from daemon.doctor.model_files import Files, look_at
from stages.speech import kokoro_files

_DEADLINE_S = 120.0
_THOROUGH_S = 1800.0


def _name(entry: Entry) -> str:
    """A backend that is given no model takes the default one."""
    if entry.spec.backend == "kokoro":
        return entry.spec.model or kokoro_files.DEFAULT_MODEL
    return str(entry.spec.model or getattr(Models(), entry.kind)[0].model)


def ask_files(entries: Sequence[Entry], thorough: bool) -> list[tuple[Entry, Files]] | Finding:
    named = [(each, _name(each)) for each in entries if each.has_files]
    if not named:
        return []
    try:
        found = in_child(_THOROUGH_S if thorough else _DEADLINE_S, look_at, named, thorough)
    except ChildFailed as error:
        cure = "Check that the disk with the models answers, and that `pip check` finds nothing"
        return Finding("models", "fail", f"the models could not be examined: {error}", cure)
    return [(entry, files) for (entry, _), files in zip(named, found, strict=True)]


def _absent(entry: Entry, title: str) -> Finding:
    detail = f"{title} is not downloaded, or only in part"
    if os.environ.get("HF_HUB_OFFLINE", "").lower() not in ("1", "on", "yes", "true"):
        cure = "Run `storycast fetch` with this config; otherwise the daemon does when it needs it"
        return Finding("models", "warn", detail, cure)
    return Finding(
        "models",
        "fail" if entry.first and entry.last else "warn",
        f"{detail}, and HF_HUB_OFFLINE forbids a download",
        "Run `storycast fetch` with this config and without HF_HUB_OFFLINE",
    )


def _tuning(entry: Entry, files: Files) -> Finding:
    if files.verdict is None:
        detail = f"{entry.key} is not tuned yet; the daemon does that while it is on air"
    elif files.verdict.runtime:
        detail = f"{entry.key} is tuned: {files.verdict.runtime} ({files.verdict.detail})"
    else:
        return Finding(
            "tuning",
            "warn",
            f"{entry.key} runs untuned, which is slower: {files.verdict.detail}",
            f"Choose another model, or accept it by setting {entry.key}.tuning to off",
        )
    return Finding("tuning", "ok", detail)


def check_model(entry: Entry, files: Files, on_cpu: bool) -> Iterator[Finding]:
    title = f"{entry.key}: {files.name}"
    if files.trouble:
        cure = f"Correct the name in {entry.key}, or copy the model again"
        yield Finding("models", "fail", f"{entry.key}: {files.trouble}", cure)
    elif not files.present:
        yield _absent(entry, title)
    elif files.damaged:
        for path in files.damaged[:5]:
            cure = (
                f"Delete {path.resolve()}, then run `storycast fetch` with this config"
                if path.is_symlink()
                else "Copy the file again; from a git repository, with git-lfs"
            )
            yield Finding("models", "fail", f"{entry.key}: {path} is damaged", cure)
    else:
        proof = "checksums match" if files.checksums else "no checksums compared"
        yield Finding("models", "ok", f"{title} is complete ({size(files.size_bytes)}, {proof})")
        if files.tunable and on_cpu:
            yield _tuning(entry, files)
