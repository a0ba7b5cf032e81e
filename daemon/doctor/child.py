"""Calls a function in a process of its own, where a driver may hang or crash."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from stages.runtime.children import die_with_parent

T = TypeVar("T")


class ChildFailed(Exception):
    pass


def in_child(deadline_s: float, function: Callable[..., T], *arguments: Any) -> T:
    """The hub is offline there, so nothing is downloaded."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "HF_HUB_OFFLINE": "1"},
    )
    try:
        answer, errors = child.communicate(pickle.dumps((function, arguments)), deadline_s)
    except subprocess.TimeoutExpired:
        child.kill()
        with suppress(subprocess.TimeoutExpired):  # Stuck in a driver, it may never end.
            child.communicate(timeout=2)
        raise ChildFailed(f"no answer within {deadline_s:g} s") from None
    if child.returncode < 0:
        raise ChildFailed(f"it crashed with signal {-child.returncode}")
    if child.returncode or not answer:
        lines = errors.decode(errors="replace").strip().splitlines()
        raise ChildFailed(lines[-1][:300] if lines else f"it ended with status {child.returncode}")
    result: T = pickle.loads(answer)
    return result


def _answer() -> None:
    die_with_parent(int(sys.argv[1]))
    with os.fdopen(os.dup(1), "wb") as channel:
        os.dup2(2, 1)  # Libraries print.
        function, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(function(*arguments), channel)
    os._exit(0)  # torch takes a second to unload.


if __name__ == "__main__":
    _answer()
