"""Finds a model's files: in a folder, in the cache, or by download."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path

from stages.faults import Cause, Fault

Progress = Callable[[str], None]


def cache_folder() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _repo_folder(repo: str) -> Path:
    return cache_folder() / f"models--{repo.replace('/', '--')}"


def cached_folder(repo: str) -> Path | None:
    """Where a download lies, finished or not."""
    try:
        revision = (_repo_folder(repo) / "refs/main").read_text().strip()
    except (OSError, ValueError):
        return None
    return _repo_folder(repo) / "snapshots" / revision


def names_folder(name: str) -> bool:
    return name.startswith(("/", ".", "~")) or name.count("/") > 1 or os.path.isdir(name)


def _size(folder: Path) -> int:
    total = 0
    for path in folder.glob("blobs/*"):
        with suppress(OSError):  # A finished download is renamed.
            total += path.stat().st_size
    return total


def _missing_bytes(repo: str, allow: Sequence[str], ignore: Sequence[str]) -> int:
    """0 if the hub does not tell. The download itself then says what is wrong."""
    from huggingface_hub import snapshot_download

    with suppress(Exception):
        files = snapshot_download(
            repo, allow_patterns=[*allow], ignore_patterns=[*ignore], dry_run=True
        )
        return sum(file.file_size or 0 for file in files if file.will_download)
    return 0


@contextmanager
def _reporting_growth(repo: str, total: int, progress: Progress) -> Iterator[None]:
    """Report only when bytes arrive, so that a stuck download meets its deadline.

    The page draws its bar from the words "N of M MB".
    """
    done = threading.Event()
    first = _size(_repo_folder(repo))

    def watch() -> None:
        last = first
        while not done.wait(0.5):
            if (size := _size(_repo_folder(repo))) != last:
                last, arrived = size, max(size - first, 0)
                of = f" of {max(total, arrived) / 1e6:.0f}" if total else ""
                progress(f"downloading {repo}: {arrived / 1e6:.0f}{of} MB")

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(5)


def _download_failure(repo: str, error: BaseException) -> Fault:
    if isinstance(error, OSError) and error.filename:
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


def find_model(
    name: str, allow: Sequence[str], progress: Progress, ignore: Sequence[str] = ()
) -> Path:
    """Return the folder of a model, downloading the files that match `allow` if need be.

    A download that once finished is used with no network request.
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

    from huggingface_hub import model_info, snapshot_download

    def snapshot(offline: bool) -> Path:
        return Path(
            snapshot_download(
                name, allow_patterns=[*allow], ignore_patterns=[*ignore], local_files_only=offline
            )
        )

    # The hub's cache cannot tell a finished download from an interrupted one, so we keep the list.
    wanted = hashlib.sha256(repr((tuple(allow), tuple(ignore))).encode()).hexdigest()[:16]
    listing = _repo_folder(name) / f".storycast-{wanted}.list"
    cached = None
    with suppress(OSError, ValueError):
        folder = snapshot(offline=True)
        if not listing.exists():
            cached = folder
        elif all((folder / file).exists() for file in listing.read_text().splitlines()):
            return folder
    try:
        offered = [each.rfilename for each in model_info(name, timeout=30).siblings or ()]
    except Exception as error:  # The hub client raises its HTTP library's errors as well.
        if cached:  # Another program put it there, and nothing says that it is incomplete.
            return cached
        raise _download_failure(name, error) from error
    try:
        files = [each for each in offered if _matches(each, allow) and not _matches(each, ignore)]
        with suppress(OSError):  # A read-only cache may hold everything already.
            listing.parent.mkdir(parents=True, exist_ok=True)
            unfinished = listing.with_suffix(f".{os.getpid()}")
            unfinished.write_text("\n".join(files))
            unfinished.replace(listing)
        with _reporting_growth(name, _missing_bytes(name, allow, ignore), progress):
            return snapshot(offline=False)
    except Exception as error:
        raise _download_failure(name, error) from error


def is_damaged(path: Path) -> bool:
    """The cache names each file by its SHA-256, or by its git hash if it is small."""
    expected = path.resolve().name
    if not path.is_symlink() or len(expected) not in (40, 64):
        return False
    try:
        with path.open("rb") as file:
            header = f"blob {path.stat().st_size}\0".encode()
            digest = hashlib.sha256() if len(expected) == 64 else hashlib.sha1(header)
            return hashlib.file_digest(file, lambda: digest).hexdigest() != expected
    except OSError:
        return True


def load_failure(name: str, folder: Path, error: Exception) -> Fault:
    """Explain why a model did not load, naming a damaged file if there is one."""
    for path in sorted(folder.rglob("*")):
        if is_damaged(path):
            return Fault(
                "damaged_file",
                f"{path} is damaged. Delete {path.resolve()}, then run `storycast fetch`",
                Cause.UNAVAILABLE,
            )
    reason = f"{type(error).__name__}: {error}"[:300]
    return Fault("load_failed", f"{name} did not load from {folder}: {reason}", Cause.UNAVAILABLE)
