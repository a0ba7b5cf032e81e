"""The network that tests run in: loopback and nothing else."""

import ctypes
import os
import socket
import subprocess
from pathlib import Path

CLONE_NEWUSER = 0x10000000
CLONE_NEWNET = 0x40000000
ROOT = Path(__file__).parent.parent


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def leave_the_network():
    os.environ["PATH"] += os.pathsep + os.pathsep.join([str(ROOT / ".tools/bin"), "/usr/sbin"])
    os.environ["HF_HUB_OFFLINE"] = "1"
    uid, gid = os.geteuid(), os.getegid()
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.unshare(CLONE_NEWNET | (CLONE_NEWUSER if uid else 0)):
        reason = os.strerror(ctypes.get_errno())
        raise SystemExit(f"The tests need a network namespace of their own: {reason}")
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {uid} 1")
        Path("/proc/self/gid_map").write_text(f"0 {gid} 1")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
