"""The network that tests and benchmarks run in: loopback and nothing else."""

import ctypes
import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
ROOT = Path(__file__).parent.parent

_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


class NoNamespace(SystemExit):
    """The process is as it was, and still on the real network."""


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _enter_a_namespace():
    uid, gid = os.geteuid(), os.getegid()
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.unshare(CLONE_NEWNET | (CLONE_NEWUSER if uid else 0)):
        raise OSError(os.strerror(ctypes.get_errno()))
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {uid} 1")
        Path("/proc/self/gid_map").write_text(f"0 {gid} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def leave_the_network():
    os.environ["PATH"] += os.pathsep + os.pathsep.join([str(ROOT / ".tools/bin"), "/usr/sbin"])
    os.environ["HF_HUB_OFFLINE"] = "1"
    # Some systems refuse only halfway, from where there is no way back, so a child tries first.
    trial = subprocess.run([sys.executable, "-I", "-S", __file__], capture_output=True, timeout=60)
    if trial.returncode:
        reason = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NoNamespace(
            f"this needs a network namespace of its own ({reason}): use Linux as root, allow "
            "unprivileged user namespaces, or give the container SYS_ADMIN and NET_ADMIN"
        )
    _enter_a_namespace()


if __name__ == "__main__":
    _enter_a_namespace()
