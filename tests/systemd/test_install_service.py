import os
import re
import shlex
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from daemon.cli import main
from daemon.config.load import load_config
from daemon.install import manager, sandbox
from daemon.install.unit import make_unit

UNIT = "etc/systemd/system/storycast.service"


def install(root, *words):
    return main(["install-service", "--root", str(root), *map(str, words)])


def setting(unit, name):
    return re.findall(rf"^{name}=(.*)$", unit, re.MULTILINE)


def as_systemd_reads(unit, *flags, **env):
    """Its own account of the unit, which must draw no complaint."""
    command = ["systemd-analyze", *flags, "verify", unit]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | env)
    assert result.returncode == 0 and "storycast" not in result.stdout + result.stderr, result
    env |= {"SYSTEMD_LOG_LEVEL": "debug"}
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | env).stdout


def test_a_system_install_is_whole_and_accepted_by_systemd(tmp_path, capsys):
    umask = os.umask(0o077)
    try:
        assert install(tmp_path) == 0
    finally:
        os.umask(umask)
    assert "systemctl enable storycast" in capsys.readouterr().out
    folder = tmp_path / "etc/storycast"
    paths = (folder, folder / "config.yaml", folder / "storycast.env")
    assert [stat.S_IMODE(each.stat().st_mode) for each in paths] == [0o755, 0o644, 0o600]
    assert load_config(folder / "config.yaml") == load_config(None)
    command = f"{sys.executable} -P -m daemon run --config /etc/storycast/config.yaml"
    assert command in as_systemd_reads(tmp_path / UNIT)
    rating = ["systemd-analyze", "security", "--offline=true", "--threshold=25", tmp_path / UNIT]
    subprocess.run(rating, check=True, capture_output=True)
    subprocess.run(["systemd-sysusers", f"--root={tmp_path}", "storycast.conf"], check=True)
    assert (tmp_path / "etc/passwd").read_text().startswith("storycast:")


def test_a_user_install_asks_for_no_privilege(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CONFIG_HOME", "/home/mira/100% conf")
    assert install(tmp_path, "--user") == 0
    assert "systemctl --user enable" in capsys.readouterr().out
    file = tmp_path / "home/mira/100% conf/systemd/user/storycast.service"
    assert not (tmp_path / "etc").exists()
    assert not setting(file.read_text(), r"(?:User|Protect\w+|PrivateTmp|Capability\w+|Bind\w+)")
    assert setting(file.read_text(), "WantedBy") == ["default.target"]
    read = as_systemd_reads(file, "--user", XDG_RUNTIME_DIR=str(tmp_path))
    assert "EnvironmentFile: -/home/mira/100% conf/storycast/storycast.env" in read


def test_edits_are_never_lost(tmp_path, capsys):
    assert install(tmp_path) == 0
    files = [tmp_path / "etc/storycast" / name for name in ("config.yaml", "storycast.env")]
    for file in files:
        file.write_text("# mine\n")
    assert install(tmp_path, "-c", "noir") == 0
    assert "noir.yaml" in (tmp_path / UNIT).read_text()
    edited = (tmp_path / UNIT).read_text().replace("WatchdogSec=60", "WatchdogSec=90")
    (tmp_path / UNIT).write_text(edited)
    assert install(tmp_path) == 1
    assert "--force" in capsys.readouterr().err and (tmp_path / UNIT).read_text() == edited
    assert install(tmp_path, "--force") == 0
    assert (tmp_path / f"{UNIT}.old").read_text() == edited != (tmp_path / UNIT).read_text()
    assert [file.read_text() for file in files] == ["# mine\n"] * 2


def test_print_and_a_bad_config_change_nothing(tmp_path, capsys):
    assert install(tmp_path, "--print") == 0
    assert "[Service]" in capsys.readouterr().out
    (tmp_path / "c.yaml").write_text("htp: {}")
    assert install(tmp_path, "-c", tmp_path / "c.yaml") == 2
    assert not (tmp_path / "etc").exists()


def test_a_secret_that_only_the_shell_has_is_asked_for(tmp_path, monkeypatch, capsys):
    (config := tmp_path / "c.yaml").write_text("http: {token: '${STORY_TOKEN}'}")
    config.chmod(0o644)
    monkeypatch.setenv("STORY_TOKEN", "hunter2")
    assert install(tmp_path, "-c", config) == 1
    printed = "".join(capsys.readouterr())
    assert "STORY_TOKEN" in printed and "hunter2" not in printed + (tmp_path / UNIT).read_text()
    (tmp_path / "etc/storycast/storycast.env").write_text('# note\r\nSTORY_TOKEN="hunter2"\r\n')
    assert install(tmp_path, "-c", config) == 0
    config.chmod(0o600)
    assert install(tmp_path, "-c", config) == 1
    assert f"chmod o+rX {config}" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["my env 100%h", 'o\'brien "$HOME" ${x}\\n', "é:;*"])
def test_odd_paths_reach_systemd_as_they_are(tmp_path, name):
    (folder := tmp_path / name).mkdir()
    (python := folder / "python").symlink_to(sys.executable)
    unit = make_unit(folder / "c.yaml", folder / "env", False, [folder], python=str(python))
    (tmp_path / "storycast.service").write_text(unit)
    read = as_systemd_reads(tmp_path / "storycast.service")
    assert f"BindReadOnlyPaths: -{folder}:{folder}:rbind" in read
    line = re.search(r"Command Line: (.* run .*)", read)[1]
    # It prints for a shell, and turns $$ into $ only as it starts the command.
    words = [word.replace("\\$", "$").replace("$$", "$") for word in shlex.split(line)]
    assert words[-7:] == [str(python), "-P", "-m", "daemon", "run", "--config", f"{folder}/c.yaml"]


def test_the_service_finds_everything_with_the_homes_hidden(tmp_path, capsys):
    """It builds the mounts that the unit asks for, and runs the unit's own check among them."""
    for name in ("conf", "books", "private"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("The fox came.")
    (config := tmp_path / "conf/c.yaml").write_text("channels: {a: {read: ../books/a.txt}}")
    assert main(["install-service", "--print", "-c", str(config)]) == 0
    unit = capsys.readouterr().out
    assert setting(unit, "ProtectHome") == ["tmpfs"]
    script = ["set -e", "mount -t tmpfs none /dev/shm"]
    for word in setting(unit, "BindReadOnlyPaths"):
        path = Path(shlex.split(word[1:])[0])
        source, target = shlex.quote(str(path)), shlex.quote(f"/dev/shm{path}")
        script += [
            f'mkdir -p "$(dirname {target})"',
            f"{'mkdir' if path.is_dir() else 'touch'} {target}",
        ]
        script += [f"mount --rbind {source} {target}"]
    for hidden in filter(Path.is_dir, sandbox.HIDDEN):
        script += [f"mkdir -p /dev/shm{hidden}", f"mount --rbind /dev/shm{hidden} {hidden}"]
    script += [f"test ! -e {tmp_path}/private", setting(unit, "ExecReload")[0]]
    command = ["unshare", "--mount", "sh", "-c", "\n".join(script)]
    result = subprocess.run(command, capture_output=True, text=True, cwd="/")
    assert "valid" in result.stdout, result.stderr


def test_where_systemd_runs_it_is_enabled_and_started(tmp_path, monkeypatch, capsys):
    (tmp_path / "systemd").mkdir()
    (systemctl := tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n')
    systemctl.chmod(0o755)
    for name in ("PATH", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    assert manager.systemd_runs(user=True)
    for words in ([], [], ["--no-start"]):
        assert main(["install-service", "--user", *words]) == 0
    calls = (tmp_path / "calls").read_text().replace("--user ", "").replace(" storycast", "")
    assert calls.splitlines() == [
        *("daemon-reload", "enable", "--no-block restart"),
        *("daemon-reload", "enable", "--no-block start"),
        "daemon-reload",
    ]
    systemctl.write_text("#!/bin/sh\nexit 1\n")
    assert main(["install-service", "--user"]) == 1
    assert "daemon-reload` failed" in capsys.readouterr().err


def test_a_state_folder_and_ray_open_the_sandbox_for_themselves(tmp_path):
    config = tmp_path / "c.yaml"
    config.write_text("state_dir: /srv/my stories\nray: {address: 'h:1', image: {cpus: 1}}")
    config.chmod(0o644)
    assert install(tmp_path, "-c", config) == 0
    read = as_systemd_reads(tmp_path / UNIT)
    assert "BindPaths: /srv/my stories:/srv/my stories" in read and "PrivateTmp: no" in read
