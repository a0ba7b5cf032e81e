"""Finds the control groups whose limits hold for this process, in either version of cgroups."""

from contextlib import suppress
from pathlib import Path


def cgroup_folders(controller: str, root: Path = Path("/")) -> list[Path]:
    """This process's group and those above it. A container sees its own at the top."""
    folders = []
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                mount = root / "sys/fs/cgroup" / controllers
                folders += [mount / each for each in (group, *group.parents)]
    return folders


def cgroup_limit(root: Path = Path("/")) -> int | None:
    """The tightest limit from this process's group upward, in either version of cgroups."""
    limits = []
    for folder in cgroup_folders("memory", root):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # No limit is written as `max`.
                limits.append(int((folder / name).read_text()))
    return min(limits, default=None)
