"""What tests need from the machine, and what to do where it is missing."""

import shutil
import socket
from fnmatch import fnmatch

import pytest

from rigs.network import ROOT

QUICK = (
    "auto/*",
    "chunking/*",
    "config/*",
    "healing/*",
    "rating/*",
    "released/*",
    "store/*",
    "story/*",
    "books/test_reader.py",
    "books/test_text.py",
    "channel/test_governor.py",
    "channel/test_metrics.py",
    "channel/test_overview.py",
    "channel/test_polls.py",
    "editing/test_layers.py",
    "http/test_drills.py",
    "http/test_trends.py",
    "image/test_checked.py",
    "install/test_manual.py",
    "moderation/test_blocklist.py",
    "moderation/test_contacts.py",
    "mqtt/test_outbox.py",
    "playout/test_captions.py",
    "playout/test_schedule.py",
    "speech/test_checked.py",
    "speech/test_spoken_form.py",
    "test_docs.py",
    "test_wording.py",
)
"""The files of `make quick`. They need no model, browser or system program."""
NOT_QUICK = ("*/test_chaos.py", "*/test_with_model.py", "store/test_disks.py")

_PACKAGES = {
    "chromium": "chromium",
    "ffmpeg": "ffmpeg",
    "ffprobe": "ffmpeg",
    "firefox-esr": "firefox-esr",
    "git": "git",
    "ip": "iproute2",
    "llama-server": "llama.cpp",
    "mediamtx": "mediamtx",
    "mosquitto": "mosquitto",
    "mosquitto_passwd": "mosquitto",
    "mount": "mount",
    "nft": "nftables",
    "openssl": "openssl",
    "systemd-analyze": "systemd",
    "systemd-sysusers": "systemd",
    "turnserver": "coturn",
    "unshare": "util-linux",
}


def is_quick(path):
    name = path.relative_to(ROOT / "tests") if path.is_relative_to(ROOT / "tests") else path
    return any(fnmatch(name, each) for each in QUICK) and not any(
        fnmatch(name, each) for each in NOT_QUICK
    )


def _with_causes(error):
    yield error
    for inner in (*getattr(error, "exceptions", ()), error.__cause__ or error.__context__):
        if inner:
            yield from _with_causes(inner)


def cures(error):
    """For each of our programs that the error shows to be missing. No test has to list its own."""
    for each in _with_causes(error):
        program = each.filename if isinstance(each, FileNotFoundError) else None
        if program in _PACKAGES and not shutil.which(program):
            yield f"{program} is not on PATH: install {_PACKAGES[program]} (see CONTRIBUTING.md)"


def require_libsrt(url="srt"):
    from stages.outputs.push import libsrt

    if url.startswith("srt") and not libsrt.find():
        pytest.skip(libsrt.MISSING)


class Offline:
    """An audit hook for a run with no namespace. A child process would be out of its reach."""

    _WITH_A_SOCKET = ("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg")
    _OTHERS = (
        *("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo"),
        *("subprocess.Popen", "os.exec", "os.fork", "os.posix_spawn", "os.system"),
    )

    def __init__(self):
        self.has_refused = False

    def __call__(self, event, arguments):
        if event.startswith(self._OTHERS) or (
            event in self._WITH_A_SOCKET and arguments[0].family != socket.AF_UNIX
        ):
            self.has_refused = True
            raise PermissionError(f"{event} is not allowed outside a network namespace")
