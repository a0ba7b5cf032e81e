"""The command and its arithmetic. No test looks at how large a measured figure is."""

import json
import subprocess

import pytest

from daemon.bench.capacity import Machine, capacity
from daemon.bench.rows import Row
from daemon.bench.table import table
from daemon.bench.usage import Reading, cores_per_channel
from rigs.running import SMOKE, STORYCAST

COSTS = {
    "text.core_s_per_aired_s": 0.2,
    "text.batched_core_s_per_aired_s": 0.1,
    "image.core_s_per_picture": 1.5,
    "speech.core_s_per_aired_s": 0.05,
    "video.cores_moving": 0.15,
    "channel.memory_gib": 2.0,
}


def machine(cores, memory_gib=64, threads=8):
    return Machine(cores, memory_gib, dict.fromkeys(("text", "image", "speech"), threads))


@pytest.mark.parametrize(
    ("on", "channels", "limit"),
    [
        (machine(0.5), 0, "the cores"),
        (machine(1.6), 2, "the cores"),
        (machine(8), 16, "the cores"),
        (machine(64, threads=1), 8, "the text worker"),
        (machine(64, memory_gib=4), 5, "memory"),
    ],
)
def test_the_tightest_limit_gives_the_number_of_channels(on, channels, limit):
    found = capacity(COSTS, on, picture_s=15)
    assert (found.channels, found.limited_by) == (channels, limit)
    assert found.cores_each == pytest.approx(0.5)


def test_no_number_of_channels_is_given_without_every_figure():
    assert capacity({"speech.core_s_per_aired_s": 0.1}, machine(2), 15) is None


def test_the_table_says_which_targets_are_missed():
    rows = [
        Row("a", "Quick", "tokens/s", 30, "theirs", 10, more_is_better=True, target_gain=2.5),
        Row("b", "Dear", "cores", 0.6, "theirs", 0.8, target_gain=2, note="random weights"),
        Row("c", "Large", "GiB", 4.5, limit=4),
        Row("d", "Absent", "s", None, target_gain=2, note="not installed"),
    ]
    quick, dear, large, absent, _, *notes = table(rows).splitlines()[2:]
    assert all(word in quick for word in ("30 tokens/s", "3.00×", "2.5×, met"))
    assert all(word in dear for word in ("Dear [1]", "1.33×", "MISSED"))
    assert "≤ 4, MISSED" in large
    assert "not measured" in absent and "met" not in absent
    assert notes == ["[1] random weights", "[2] not installed"]


def test_models_are_not_credited_for_living_off_the_buffer():
    first = Reading(0, {"text": 5, "daemon": 1}, 1, buffers_s=45, dead_air_s=0, channels=1)
    last = Reading(100, {"text": 25, "daemon": 11}, 1, buffers_s=0, dead_air_s=15, channels=1)
    assert cores_per_channel(first, last) == {"text": 0.5, "daemon": 0.1}


def bench(*words):
    command = [STORYCAST, "bench", "-c", SMOKE, "--quick", *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=280)


def test_stages_are_measured_on_real_models_and_a_real_daemon():
    done = bench("--json", "--only", "speech", "--only", "channel")
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    ours = {row["key"]: row["ours"] for row in report["rows"]}
    assert ours.pop("channel.dead_air_s") >= 0
    assert set(ours) == {"speech.core_s_per_aired_s", "channel.cores", "channel.memory_gib"}
    assert min(ours.values()) > 0
    assert report["capacity"] is None


def test_a_stage_that_cannot_run_names_the_cause():
    done = bench("--only", "speech", "--set", "models.speech=[{backend: piper, model: gone.onnx}]")
    assert done.returncode == 1
    assert "not measured" in done.stdout and "gone.onnx does not exist" in done.stdout
