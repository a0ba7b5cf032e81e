"""Real workers. The large writer is the 135M model again, under the name of its folder."""

import json
import subprocess

import psutil
import pytest

from daemon.config.load import load_config
from daemon.doctor.entries import entries
from daemon.healing.incidents import Incidents
from daemon.models import handover
from daemon.models.auto import choice
from daemon.models.auto.machine import choice_for
from daemon.models.roster import Roster
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew
from rigs.running import STORYCAST
from rigs.waiting import until
from stages.runtime.hub import cached_folder
from stages.runtime.tuning import cache_folder
from stages.text import auto
from stages.text.checked import PROBE

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELS = "models={text: [{backend: transformers, model: auto}], image: [{backend: sketch}]}"


@pytest.fixture
def large(tmp_path, monkeypatch):
    """The tuned model is the shared one, and no speed is known."""
    (tmp_path / "storycast").mkdir()
    (tmp_path / "storycast/tuned").symlink_to(cache_folder())
    monkeypatch.setenv("HF_HUB_CACHE", str(cached_folder(MODEL).parents[2]))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv(auto.VARIABLE, f"{MODEL},{cached_folder(MODEL)}")
    # Whether this machine is quick enough is not what is tested.
    monkeypatch.setattr(choice, "busy_share", lambda speed, channels: 0.1)
    return str(cached_folder(MODEL))


async def test_fetch_times_the_writer_and_it_takes_over_at_a_storys_end(
    large, tmp_path, monkeypatch
):
    monkeypatch.setattr(handover, "_WRITING_LEAD_S", 0)
    monkeypatch.setattr(choice, "_FIRST_SPEECH_S", 0)
    config = load_config(None, [MODELS])
    assert not choice_for(config).ready
    subprocess.run([STORYCAST, "fetch", "--tune", "--set", MODELS], check=True)  # noqa: ASYNC221
    timed = choice_for(config).large.speed
    assert timed.tuned and 0 < timed.read_s < timed.write_s and timed.memory_bytes > 10**8
    assert [each.spec.model for each in entries(config)][:2] == [MODEL, large]
    assert not choice_for(load_config(None, [MODELS, "models.text.0.threads=99"])).ready

    async with crew() as tasks:
        roster = Roster(tasks, Incidents(Metrics(), lambda incident: None))
        roster.start_wanted(config, without=("image", "speech"))
        model = roster.models["text"]
        assert await model.submit(PROBE)
        before = model.status()

        async def taken_over():
            await model.story_ended()
            return model.spec.model == large

        await until(taken_over, "the large writer", 120)
        assert await model.submit(PROBE)
        after = model.status()
        assert (before.model, after.state, after.rebuilds) == (MODEL, "healthy", 0)
        assert after.pid != before.pid and not psutil.pid_exists(before.pid)

    (record,) = tmp_path.glob("storycast/speeds/*")
    for damage in ("{", json.dumps(json.loads(record.read_text()) | {"write_s": "quick"})):
        record.write_text(damage)
        assert choice_for(config).large.speed is None
