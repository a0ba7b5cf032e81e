"""Brings files of one commit from the hub into its cache, and clears up after earlier tries."""

import fcntl
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path

STALL_S = 300.0
_WATCH_S = 0.5
_ABANDONED_S = 60.0


class Stalled(Exception):
    """No byte has arrived for `STALL_S`."""


def _is_locked(lock: Path) -> bool:
    try:
        with lock.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        pass
    except BlockingIOError:
        return True
    return False


def sweep(repo_folder: Path) -> None:
    """Delete what stopped downloads have left. The hub's client never resumes them."""
    locks = repo_folder.parent / ".locks" / repo_folder.name
    for path in repo_folder.glob("blobs/*.incomplete"):
        with suppress(OSError):
            # The age matters too, as some network file systems grant every lock.
            old = time.time() - path.stat().st_mtime > _ABANDONED_S
            if old and not _is_locked(locks / f"{path.name.partition('.')[0]}.lock"):
                path.unlink()


def _size(repo_folder: Path) -> int:
    total = 0
    for path in repo_folder.glob("blobs/*"):
        with suppress(OSError):  # A finished download is renamed.
            total += path.stat().st_size
    return total


@contextmanager
def _without_xet_after_failure(repo_folder: Path) -> Iterator[None]:
    """Xet uses other hosts than plain HTTP does, and a firewall may drop their traffic."""
    from huggingface_hub import constants

    mark, was = repo_folder / ".storycast-no-xet", constants.HF_HUB_DISABLE_XET
    constants.HF_HUB_DISABLE_XET = was or mark.exists()
    # Made beforehand, because a worker that is killed for its silence can leave no note.
    with suppress(OSError):
        mark.touch()
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = was
    with suppress(OSError):
        mark.unlink()


class Download:
    def __init__(self, repo: str, repo_folder: Path, commit: str, files: Sequence[str]) -> None:
        self._repo = repo
        self._folder = repo_folder
        self._commit = commit
        self._files = files
        self._total = 0
        self._outcome: Future[None] = Future()

    def run(self, progress: Callable[[str], None]) -> None:
        """Report only when bytes arrive. The page draws its bar from the words "N of M MB"."""
        first = last = _size(self._folder)
        grew_at = time.monotonic()
        with _without_xet_after_failure(self._folder):
            # A stuck transfer cannot be cancelled, so it must not keep the process alive.
            threading.Thread(target=self._transfer, daemon=True).start()
            while not wait([self._outcome], _WATCH_S).done:
                if (size := _size(self._folder)) != last:
                    last, arrived, grew_at = size, max(size - first, 0), time.monotonic()
                    of = f" of {max(self._total, arrived) / 1e6:.0f}" if self._total else ""
                    progress(f"downloading {self._repo}: {arrived / 1e6:.0f}{of} MB")
                elif time.monotonic() - grew_at > STALL_S:
                    raise Stalled
            self._outcome.result()

    def _transfer(self) -> None:
        """File by file: `snapshot_download` needs the hub's tree API, which mirrors may lack."""
        from huggingface_hub import hf_hub_download

        repo, commit = self._repo, self._commit
        try:
            plans = [hf_hub_download(repo, f, revision=commit, dry_run=True) for f in self._files]
            self._total = sum(plan.file_size or 0 for plan in plans if plan.will_download)
            for file in self._files:
                hf_hub_download(repo, file, revision=commit)
        except Exception as error:  # The hub client raises its HTTP library's errors as well.
            self._outcome.set_exception(error)
        else:
            self._outcome.set_result(None)
