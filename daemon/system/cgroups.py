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
