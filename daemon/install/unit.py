"""Fits the shipped unit to this environment."""

import hashlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from daemon.system.errors import UsageError

SHIPPED = Path(__file__).parents[2] / "systemd"
USER = "storycast"

_STAMP = "# Written by `storycast install-service`. Change it with `systemctl edit storycast`. {}\n"
# A user's manager lacks the privileges for these. Without the two folders, the service shares
# state and models with the commands that its user types.
_SYSTEM_ONLY = re.compile(
    r"^(User|Wants|After|(State|Cache)Directory\w*|CapabilityBoundingSet|Protect\w+|PrivateTmp"
    r"|RemoveIPC)=.*\n",
    re.MULTILINE,
)


def _literal(path: Path | str) -> str:
    if not str(path).isprintable():
        raise UsageError(f"a unit cannot name {str(path)!r}; use a path of printable characters")
    return str(path).replace("%", "%%")


def _word(path: Path | str) -> str:
    text = _literal(path)
    if re.fullmatch(r"[\w@%+=,./-]+", text):
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _argument(path: Path | str) -> str:
    return _word(path).replace("$", "$$")


def _program(python: str) -> str:
    """With -P, no `daemon` in the working folder is taken for ours."""
    if re.search(r"""["'\\$]""", python):
        # systemd refuses such a program, but takes it as an argument.
        return f"""/bin/sh -c 'exec "$$@"' - {_argument(python)} -P -m daemon"""
    return f"{_word(python)} -P -m daemon"


def _stamped(body: str) -> str:
    return _STAMP.format(hashlib.sha256(body.encode(errors="replace")).hexdigest()[:8]) + body


def is_as_written(unit: str) -> bool:
    """Whether this command wrote it, and nobody has edited it since."""
    return unit == _stamped(unit.partition("\n")[2])


def make_unit(
    config: Path,
    variables: Path,
    user: bool,
    shown: Sequence[Path] = (),
    state: Path | None = None,
    ray: bool = False,
    python: str = sys.executable,
) -> str:
    """`shown` are paths that the sandbox would hide, and `state` a state folder of the config's."""
    words = {
        "/opt/storycast/bin/storycast": _program(python),
        "/etc/storycast/config.yaml": _argument(config),
        # This one is a pattern, and takes no quotes.
        "/etc/storycast/storycast.env": re.sub(r"[*?\[\\]", r"\\\g<0>", _literal(variables)),
    }
    shipped = (SHIPPED / "storycast.service").read_text(encoding="utf-8")
    text = re.sub("|".join(map(re.escape, words)), lambda found: words[found[0]], shipped)
    if user:
        return _stamped(_SYSTEM_ONLY.sub("", text).replace("multi-user.target", "default.target"))
    if ray:
        shared = "# Ray's sockets and logs are in /tmp.\nPrivateTmp=no\nReadWritePaths=/tmp\n"
        text = text.replace("PrivateTmp=yes\n", shared)
    binds = [f"BindReadOnlyPaths=-{_word(path)}\n" for path in shown]
    binds += [f"BindPaths={_word(state)}\n"] if state else []
    if binds:
        reason = "# Homes are empty but for these. With `yes`, nothing could be bound into them.\n"
        text = text.replace("ProtectHome=yes\n", f"{reason}ProtectHome=tmpfs\n{''.join(binds)}")
    return _stamped(text)
