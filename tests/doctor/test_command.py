import json
import subprocess
import sys

from rigs.network import free_port
from rigs.running import SMOKE, Daemon

DOCTOR = """
import sys
from daemon.cli import main
status = main(sys.argv[1:])
sys.exit(9 if "torch" in sys.modules else status)
"""


def doctor(*options):
    command = [sys.executable, "-c", DOCTOR, "doctor", *map(str, options)]
    return subprocess.run(command, capture_output=True, text=True, timeout=280)


def test_a_sound_machine_with_real_models(tmp_path):
    free = [f"--set={key}.listen=127.0.0.1:{free_port()}" for key in ("http", "mqtt")]
    result = doctor("-c", SMOKE, "--json", f"--set=state_dir={tmp_path}/state", *free)
    assert result.returncode == 0, result
    findings = json.loads(result.stdout)["findings"]
    checks = {"device", "memory", "disk", "state", "models", "ports", "broker", "extras"}
    assert checks <= {each["check"] for each in findings}
    assert sum("is complete" in each["detail"] for each in findings) == 3
    assert all(bool(each["cure"]) == (each["level"] != "ok") for each in findings)
    assert not list(tmp_path.iterdir())


async def test_our_own_daemon_is_told_from_another(tmp_path):
    (tmp_path / "book.txt").write_text("The fox came.")
    (tmp_path / "mute.py").write_text("")
    (tmp_path / "c.yaml").write_text(f"""
        http: {{token: hunter2, public_watch: false}}
        mqtt: {{listen: "127.0.0.1:{free_port()}"}}
        models: {{image: [{{backend: "mute:None_"}}], speech: [{{backend: "mute:None_"}}]}}
        channels: {{main: {{read: book.txt, video: {{width: 160, height: 90, fps: 5}}}}}}
    """)
    with Daemon(tmp_path, config=tmp_path / "c.yaml") as daemon:
        await daemon.wait(lambda _: "MQTT" in daemon.log.read_text(), "the broker")
        ours = doctor(*daemon.options)
        another = doctor(*daemon.options, f"--set=state_dir={tmp_path}/other")
    assert ours.returncode == 0 and "running daemon" in ours.stdout, ours
    assert "held by the same daemon" in ours.stdout
    assert another.returncode == 1 and "a storycast with another state folder" in another.stdout
    assert "cure: Stop it" in another.stdout and "hunter2" not in str([ours, another])


def test_a_bad_config_is_status_2():
    assert doctor("--set", "htp=1").returncode == 2
