import re
import subprocess
import sys
from pathlib import Path

import pytest

UNIT = (Path(__file__).parents[2] / "systemd/storycast.service").read_text()


def setting(name):
    return re.findall(rf"^{name}=(.*)$", UNIT, re.MULTILINE)


@pytest.fixture
def installed(tmp_path):
    program = tmp_path / "storycast"
    program.symlink_to(sys.executable)  # The check only wants something that can be run.
    unit = tmp_path / "storycast.service"
    unit.write_text(UNIT.replace("/opt/storycast/bin/storycast", str(program)))
    return unit


def analyze(*arguments):
    return subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)


def test_systemd_accepts_it_without_a_warning(installed):
    result = analyze("verify", installed)
    assert result.returncode == 0 and "storycast" not in result.stdout + result.stderr, result
    installed.write_text(installed.read_text().replace("ProtectHome", "ProtectHom"))
    assert "ProtectHom" in analyze("verify", installed).stderr


def test_systemd_rates_it_as_hardened(installed):
    assert analyze("security", "--offline=true", "--threshold=25", installed).returncode == 0


def test_only_the_daemon_is_started_heard_and_signalled():
    assert setting("ExecStart")[0].split()[:2] == ["/opt/storycast/bin/storycast", "run"]
    assert setting("Type") + setting("NotifyAccess") == ["notify", "main"]
    assert setting("KillMode") + setting("OOMPolicy") == ["mixed", "continue"]
    assert setting("ExecReload")[-1].endswith("kill -HUP $MAINPID")
    assert setting("WatchdogSec") and setting("StateDirectory") and setting("CacheDirectory")


def test_the_hardening_leaves_what_models_and_webrtc_need():
    families = set(setting("RestrictAddressFamilies")[0].split())
    assert families == {"AF_INET", "AF_INET6", "AF_UNIX", "AF_NETLINK"}
    assert re.search(r"^# .*\nMemoryDenyWriteExecute=no$", UNIT, re.MULTILINE)
    assert setting("PrivateDevices") == ["no"]
    # These hide the GPU, or /proc/cpuinfo and /proc/meminfo.
    assert not setting("(?:ProtectClock|DeviceAllow|DevicePolicy|ProcSubset)")
