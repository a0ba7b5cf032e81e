import os
import socket
import struct
import subprocess
import sys
import time

import pytest

from daemon.system.notify import Notifier


@pytest.fixture(params=["path", "abstract"])
def manager(request, tmp_path, monkeypatch):
    name = str(tmp_path / "n") if request.param == "path" else f"@storycast-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(name.replace("@", "\0"))
        manager.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        manager.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", name)
        monkeypatch.setenv("WATCHDOG_USEC", "60000000")
        monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))
        yield manager


def received(manager):
    """Each message, with the sender's process ID as the kernel gives it."""
    while True:
        try:
            data, [(_, _, credentials)], _, _ = manager.recvmsg(4096, 64)
        except BlockingIOError:
            return
        yield data.decode(), struct.unpack("3i", credentials)[0]


def test_the_protocol(manager):
    notifier = Notifier.from_environment()
    assert notifier.watchdog_interval_s == 30
    notifier.extend(90)
    notifier.status("雨\nREADY=1\0\ud800")
    notifier.ready()
    notifier.watchdog()
    notifier.stopping()
    before = time.monotonic_ns() // 1000
    notifier.reloading()
    *messages, reloading = (text for text, _ in received(manager))
    assert messages == [
        "EXTEND_TIMEOUT_USEC=90000000",
        "STATUS=雨 READY=1  ",
        "READY=1",
        "WATCHDOG=1",
        "STOPPING=1",
    ]
    stamp = int(reloading.removeprefix("RELOADING=1\nMONOTONIC_USEC="))
    assert before <= stamp <= time.monotonic_ns() // 1000


def test_only_the_main_process_notifies(manager):
    notifier = Notifier.from_environment()
    child = "from daemon.system.notify import Notifier; Notifier.from_environment().ready()"
    subprocess.run([sys.executable, "-c", child], check=True)
    notifier.watchdog()
    assert list(received(manager)) == [("WATCHDOG=1", os.getpid())]


def test_a_manager_that_is_stuck_or_gone_does_no_harm(manager):
    notifier = Notifier.from_environment()
    for _ in range(2000):
        notifier.watchdog()
    assert 0 < len(list(received(manager))) < 2000
    manager.close()
    notifier.ready()


@pytest.mark.parametrize(
    "change", ["WATCHDOG_PID=1", "WATCHDOG_USEC=soon", "WATCHDOG_USEC=0", "NOTIFY_SOCKET="]
)
def test_a_watchdog_that_is_not_ours_is_off(manager, monkeypatch, change):
    monkeypatch.setenv(*change.split("="))
    assert Notifier.from_environment().watchdog_interval_s is None
