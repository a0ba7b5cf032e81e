"""The `ray` section, the choice of node, and clusters that are not there."""

import pytest

from daemon.app.reload import _needs_restart
from daemon.config.load import load_config
from daemon.config.sections.ray import Placement
from daemon.system.errors import UsageError
from daemon.workers.cluster.launcher import RayLauncher
from daemon.workers.cluster.messages import Connect, Node
from daemon.workers.cluster.nodes import Seating, Trouble
from daemon.workers.protocol import Listener, Load
from rigs.network import free_port
from stages.faults import Cause, Fault
from stages.text.protocol import TextSpec

ADDRESS = "ray.address=127.0.0.1:6379"
ONE_CPU = {"CPU": 1}


def node(name, total=4, free=4, is_local=False):
    return Node(name, name, {"CPU": total}, {"CPU": free}, is_local)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["ray={address: local, image: {}}"], "HOST:PORT"),
        (["ray={address: auto, image: {}}"], "HOST:PORT"),
        (["ray={address: 'ray://head:10001', image: {}}"], "HOST:PORT"),
        (["ray.image.cpus=2"], "ray.address.*required"),
        ([ADDRESS], "no model is placed"),
        ([ADDRESS, "ray.image.gpus=1.5"], "ray.image.gpus.*whole number"),
        ([ADDRESS, "ray.image.replicas=0"], "ray.image.replicas"),
        ([ADDRESS, "ray.image.resources.GPU=1"], "use `cpus` or `gpus`"),
        ([ADDRESS, "ray.speech={}", "models.speech=[{backend: piper}, {backend: piper}]"], "apart"),
    ],
)
def test_a_bad_section_is_explained(settings, message):
    with pytest.raises(UsageError, match=message):
        load_config(None, settings)


def test_fallbacks_and_servers_stay_on_this_machine():
    large, small = TextSpec(backend="transformers", model="a"), TextSpec(backend="transformers")
    server = TextSpec(backend="openai", url="http://127.0.0.1:1/v1")
    assert Placement().on_ray([large, small]) == [large]
    assert Placement(entries=3).on_ray([large, server, small]) == [large, small]


def test_a_reload_says_that_a_new_placement_needs_a_restart():
    one, two = (load_config(None, [ADDRESS, f"ray.image.replicas={n}"]) for n in (1, 2))
    assert _needs_restart(one, two) == ["ray"]


def test_replicas_are_spread_and_the_daemons_node_comes_last():
    seating, nodes = Seating(), [node("home", 8, 8, is_local=True), node("a"), node("b")]
    chosen = [seating.claim(replica, "image", ONE_CPU, nodes, 0).id for replica in range(6)]
    assert chosen == ["a", "b", "home"] * 2


def test_room_is_not_promised_twice():
    seating, nodes = Seating(), [node("a", free=1)]
    seating.claim("first", "image", ONE_CPU, nodes, 0)
    with pytest.raises(Fault, match="no Ray node has 1 CPU free"):
        seating.claim("second", "text", ONE_CPU, nodes, 0)


def test_a_silent_node_is_shunned_for_a_while_and_an_unfit_one_comes_last():
    seating, a, b = Seating(), node("a"), node("b")
    seating.claim("first", "image", ONE_CPU, [a], 0)
    seating.release("first", Trouble.SILENT, 0)
    with pytest.raises(Fault, match="silent"):
        seating.claim("second", "text", ONE_CPU, [a], 10)
    assert seating.claim("second", "image", ONE_CPU, [a, b], 100) == a
    seating.release("second", Trouble.UNFIT, 100)
    assert [seating.claim(each, "image", ONE_CPU, [a, b], 101) for each in "xy"] == [b, b]


@pytest.mark.parametrize("installed", [True, False])
async def test_without_a_cluster_only_the_first_replica_falls_back(
    installed, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    if not installed:
        (tmp_path / "ray.py").write_text("raise ModuleNotFoundError('No module named ray')")
        monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("daemon.workers.cluster.link._PATIENCE_S", 120)
    advice = "correct `ray.address`" if installed else "its `ray` extra"
    first, fallback = (TextSpec(backend="tests.workers.backends:Scripted", model=n) for n in "ab")
    launch = RayLauncher("text", Connect(f"127.0.0.1:{free_port()}", Placement()), Seating())
    launch.reconfigure([first, fallback])
    listener = Listener(lambda message: None, lambda: None)
    try:
        for spec in (first, fallback):
            with pytest.raises(Fault, match=advice) as caught:
                await launch(Load("text", spec, replica=1), listener)
            assert caught.value.cause is Cause.UNAVAILABLE
        worker = await launch(Load("text", fallback), listener)
        assert worker.pid
        await worker.stop()
    finally:
        await launch.close()
