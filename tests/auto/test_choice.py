"""Which writer a machine gets, and what that leaves."""

import pytest

from daemon.config.load import load_config
from daemon.config.profiles import profiles
from daemon.config.schema import Config
from daemon.doctor.writer import check_writer
from daemon.models.auto import machine
from daemon.models.auto.machine import choice_for, cores_left, with_chosen_writer
from stages.story.planning.choice import plans, writer_of
from tests.auto.rig import LARGE, SMALL, config, pretend, speed

SERVER = "{backend: openai, url: 'http://127.0.0.1:1/v1'}"


def chosen(settings):
    return [spec.model for spec in with_chosen_writer(settings).models.text]


@pytest.mark.parametrize(
    ("cores", "gigabytes", "channels", "large", "words"),
    [
        (2, 16, 1, speed(12), "writer-1.7B fits: it writes 12.0 tokens/s"),
        (2, 6, 1, speed(12), "fits"),
        (2, 16, 1, speed(5), "writes 5.0 tokens/s here, and one channel would need"),
        (2, 16, 2, speed(12), "2 channels would need"),
        (16, 16, 4, speed(60, cores=7), "fits"),
        (1, 16, 1, speed(20, cores=4), "cores for one channel, and 0.7 are left"),
        (2, 4, 1, speed(12), "needs 2.5 GB of memory to run"),
        (64, 7, 8, speed(500), "needs 6.0 GB of memory to run"),
    ],
)
def test_speed_memory_and_channels_decide(monkeypatch, cores, gigabytes, channels, large, words):
    pretend(monkeypatch, cores, gigabytes, {LARGE: large})
    settings = config(channels=channels)
    assert words in choice_for(settings).why
    assert chosen(settings) == ([LARGE, SMALL] if "fits" in words else [SMALL])


def test_a_hopeless_machine_is_spared_the_download(monkeypatch):
    speeds = pretend(monkeypatch)
    assert choice_for(config()).worth_preparing and chosen(config()) == [SMALL]
    speeds[SMALL] = speed(33)
    assert choice_for(config()).worth_preparing
    assert not choice_for(config(channels=3)).worth_preparing
    speeds[SMALL] = speed(9)
    assert "going by writer-360M" in choice_for(config()).why


def test_the_tightest_limit_on_memory_counts(monkeypatch):
    pretend(monkeypatch, gigabytes=64)
    assert "to be prepared" in choice_for(config("models.text.0.memory_limit_mb=3000")).why
    monkeypatch.setattr(machine, "cgroup_limit", lambda: 8.4 * 10**9)
    assert not choice_for(config()).worth_preparing
    assert choice_for(config("models.image=[{backend: sketch}]")).worth_preparing


def test_books_do_not_count_as_channels_to_write_for(monkeypatch):
    pretend(monkeypatch, cores=4, speeds={LARGE: speed(12)})
    assert choice_for(config("channels.c1.read=book.txt", channels=2)).ready
    assert choice_for(config("channels.c0.read=book.txt")) is None


def test_a_named_model_is_kept_and_the_other_keys_carry_over(monkeypatch):
    pretend(monkeypatch, speeds={LARGE: speed(12)})
    assert chosen(config(f"models.text.0.model={SMALL}")) == [SMALL]
    assert chosen(config("models.text=[{backend: 'own:Writer', model: auto}]")) == ["auto"]
    entries = f"[{SERVER}, {{backend: transformers, batch: 2}}, {{backend: transformers}}]"
    specs = with_chosen_writer(config(f"models.text={entries}")).models.text
    assert [(each.model, each.batch) for each in specs[1:]] == [(LARGE, 2), (SMALL, 2), (SMALL, 4)]


def test_nothing_is_prepared_for_a_fallback_or_a_cluster(monkeypatch):
    speeds = pretend(monkeypatch)
    behind = config(f"models.text=[{SERVER}, {{backend: transformers, model: auto}}]")
    assert not choice_for(behind).worth_preparing
    speeds[LARGE] = speed(12)
    assert chosen(config("ray={address: '127.0.0.1:1', text: {}}")) == [SMALL]


def test_the_cores_left_allow_for_a_writer_that_is_still_to_come(monkeypatch):
    speeds = pretend(monkeypatch)
    served, small = config(f"models.text=[{SERVER}]"), config(f"models.text.0.model={SMALL}")
    unmeasured = cores_left(config())
    assert unmeasured == cores_left(config(f"models.text.0.model={LARGE}"))
    speeds[LARGE] = speed(20)
    assert 0 < unmeasured < cores_left(config()) < cores_left(small) < cores_left(served) < 2
    speeds[LARGE] = speed(2)
    assert cores_left(config()) == cores_left(small)
    assert cores_left(config(channels=20)) == 0


def test_the_doctor_says_what_would_give_a_better_writer(monkeypatch):
    speeds = pretend(monkeypatch)
    (first,) = check_writer(config())
    assert "storycast fetch --tune" in first.detail and "3.4 GB" in first.detail
    (named,) = check_writer(config(f"models.text.0.model={SMALL}"))
    assert named.level == "ok" and "`model: auto` takes" in named.detail
    for other in (f"models.text.0.model={LARGE}", f"models.text=[{SERVER}]", "channels.c0.read=b"):
        assert list(check_writer(config(other))) == []
    speeds[LARGE] = speed(12)
    (well,), (crowded,) = (check_writer(config(channels=n)) for n in (1, 3))
    assert (well.level, well.cure, crowded.level) == ("ok", "", "warn")
    assert "times as quick, or at most one channel, writer-1.7B would plan" in crowded.cure
    assert "--profile remote" in well.detail and "--profile remote" in crowded.cure


@pytest.mark.parametrize("name", ["default", "bedtime", "noir", "space", "gpu", "remote"])
def test_the_shipped_profiles_plan_where_the_model_can(monkeypatch, name):
    pretend(monkeypatch, speeds={LARGE: speed(12)})
    for settings, planned in (([], True), (["channels.main.openings=true"], False)):
        profile = with_chosen_writer(load_config(profiles()[name], settings))
        assert plans(profile.channels["main"], writer_of(profile.models.text[0])) == planned
        assert not plans(profile.channels["main"], "small")


def test_no_test_can_come_by_the_large_model():
    assert choice_for(Config()).specs(large=True) == choice_for(Config()).specs(large=False)
