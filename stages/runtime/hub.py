"""Finds a model's files: in a folder, in the cache, or by download."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import fnmatchcase
from pathlib import Path

from stages.faults import Cause, Fault
from stages.runtime import tuning
from stages.runtime.checksums import is_damaged, is_intact
from stages.runtime.downloads import STALL_S, Download, Stalled, sweep

Progress = Callable[[str], None]

_checking = ContextVar("checking", default=True)


def cache_folder() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _repo_folder(repo: str) -> Path:
    return cache_folder() / f"models--{repo.replace('/', '--')}"


def _snapshot_named_in(file: Path, repo_folder: Path) -> Path | None:
    try:
        return repo_folder / "snapshots" / file.read_text().strip()
    except (OSError, ValueError):
        return None


def cached_folder(repo: str) -> Path | None:
    """Where the latest download lies, finished or not."""
    root = _repo_folder(repo)
    ours = sorted(root.glob(".storycast-*.commit"), key=os.path.getmtime, reverse=True)
    named = (_snapshot_named_in(file, root) for file in (*ours, root / "refs/main"))
    return next((folder for folder in named if folder and folder.is_dir()), None)


def names_folder(name: str) -> bool:
    return name.startswith(("/", ".", "~")) or name.count("/") > 1 or os.path.isdir(name)


def _write(path: Path, text: str) -> None:
    with suppress(OSError):  # A read-only cache may hold everything already.
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f".storycast-{os.getpid()}")
        unfinished.write_text(text)
        unfinished.replace(path)


class _Listing:
    """The files of one download, and its commit.

    The hub's cache cannot tell a finished download from an interrupted one. Its `refs/main` is
    moved by any later download from the repository, whichever program makes it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.commit = path.with_suffix(".commit")

    def files(self) -> list[str]:
        return self.path.read_text().splitlines()

    def finished(self) -> Path | None:
        """The snapshot that holds every file. A list may be older than the notes of commits."""
        root = self.path.parent
        noted = (_snapshot_named_in(file, root) for file in (self.commit, root / "refs/main"))
        with suppress(OSError, ValueError):
            files = self.files()
            for folder in (*noted, *sorted(root.glob("snapshots/*"))):
                if folder and folder.is_dir() and all((folder / file).exists() for file in files):
                    return folder
        return None


def _download_failure(repo: str, error: BaseException) -> Fault:
    if isinstance(error, Stalled):
        reason = f"nothing arrived for {STALL_S:g} s. Check the network"
    elif isinstance(error, OSError) and error.filename:
        reason = f"{error.filename}: {error.strerror}. Point HF_HOME at a writable folder with room"
    else:
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        status = getattr(response, "status_code", None)
        reason = (
            f"the hub answered {status}. Check the name and your access to the model"
            if status
            else "the hub cannot be reached. Check the name and the network"
        )
    return Fault(
        "model_missing",
        f"{repo} could not be downloaded: {reason}, then run `storycast fetch`; "
        "or set `model` to a local copy",
        Cause.UNAVAILABLE,
    )


def _matches(file: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(file, pattern) for pattern in patterns)


def _left_by_others(repo: str, allow: Sequence[str], ignore: Sequence[str]) -> Path | None:
    """What another program put in the cache, unless something says that it is incomplete."""
    from huggingface_hub import snapshot_download

    with suppress(OSError, ValueError):
        return Path(
            snapshot_download(
                repo, allow_patterns=[*allow], ignore_patterns=[*ignore], local_files_only=True
            )
        )
    return None


def _download(
    repo: str, commit: str, offered: set[str], listing: _Listing, files: list[str], tell: Progress
) -> Path:
    root = _repo_folder(repo)
    folder = root / "snapshots" / commit
    # A model may be fetched in several parts, which must lie in one folder. So earlier downloads
    # come along to a new commit, which costs only a link for each unchanged file.
    earlier = [
        each
        for each in map(_Listing, root.glob(".storycast-*.list"))
        if each.finished() and offered.issuperset(each.files())
    ]
    wanted = sorted({*files, *(file for each in earlier for file in each.files())})
    _write(listing.path, "\n".join(files))
    Download(repo, root, commit, wanted).run(tell)
    folder.mkdir(parents=True, exist_ok=True)
    for note in (*(each.commit for each in (*earlier, listing)), root / "refs/main"):
        _write(note, commit)
    return folder


def _from_hub(repo: str, allow: Sequence[str], ignore: Sequence[str], progress: Progress) -> Path:
    root = _repo_folder(repo)
    sweep(root)
    wanted = hashlib.sha256(repr((tuple(allow), tuple(ignore))).encode()).hexdigest()[:16]
    listing = _Listing(root / f".storycast-{wanted}.list")
    if folder := listing.finished():
        return folder

    from huggingface_hub import model_info

    try:
        info = model_info(repo, timeout=30)
    except Exception as error:  # The hub client raises its HTTP library's errors as well.
        if not listing.path.exists() and (folder := _left_by_others(repo, allow, ignore)):
            return folder
        raise _download_failure(repo, error) from error
    offered = [each.rfilename for each in info.siblings or ()]
    files = [each for each in offered if _matches(each, allow) and not _matches(each, ignore)]
    try:
        return _download(repo, info.sha or "", set(offered), listing, files, progress)
    except Exception as error:
        raise _download_failure(repo, error) from error


@contextmanager
def without_checksums() -> Iterator[None]:
    """For a caller that only looks for the files, or checks them in its own way."""
    token = _checking.set(False)
    try:
        yield
    finally:
        _checking.reset(token)


def _damage(path: Path) -> Fault:
    detail = f"{path} is damaged. Delete {path.resolve()}, then run `storycast fetch`"
    return Fault("damaged_file", detail, Cause.UNAVAILABLE)


def find_model(
    name: str, allow: Sequence[str], progress: Progress, ignore: Sequence[str] = ()
) -> Path:
    """Return the folder of a model, downloading the files that match `allow` if need be.

    A download that once finished is used with no network request, if its checksums match.
    """
    local = Path(name).expanduser()
    if local.is_dir():
        return local
    if names_folder(name):
        raise Fault(
            "model_missing",
            f"the folder {local} does not exist; correct `model`",
            Cause.UNAVAILABLE,
        )
    folder = _from_hub(name, allow, ignore, progress)
    # The hub's cache may be read-only.
    records = [_repo_folder(name) / ".storycast-checked", tuning.cache_folder().parent / "checked"]
    for path in sorted(folder.rglob("*")) if _checking.get() else ():
        file = path.relative_to(folder).as_posix()
        if _matches(file, allow) and not _matches(file, ignore) and not is_intact(path, records):
            raise _damage(path)
    return folder


def load_failure(name: str, folder: Path, error: Exception) -> Fault:
    """Explain why a model did not load, naming a damaged file if there is one."""
    for path in sorted(folder.rglob("*")):
        if is_damaged(path):
            return _damage(path)
    reason = f"{type(error).__name__}: {error}"[:300]
    return Fault("load_failed", f"{name} did not load from {folder}: {reason}", Cause.UNAVAILABLE)
