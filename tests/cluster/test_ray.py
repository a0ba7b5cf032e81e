"""Workers on a real Ray cluster of two nodes."""

import asyncio
import logging
import signal
from dataclasses import replace
from itertools import accumulate

import pytest

from daemon.config.sections.ray import Placement
from daemon.workers.cluster import link
from daemon.workers.cluster.launcher import RayLauncher
from daemon.workers.cluster.messages import Connect
from daemon.workers.cluster.nodes import Seating
from daemon.workers.protocol import Damage, Listener, Load, Run
from rigs.running import Daemon, gone
from rigs.waiting import until
from stages.faults import Cause, Fault
from stages.text.protocol import TextJob, TextSpec
from tests.cluster.nodes import AUTHENTICATION, HEAD, OTHER, TOKEN, Cluster
from tests.e2e.test_service import SMALL, book

STORY = "The fox came home at last."
SPEC = TextSpec(backend="tests.workers.backends:Convertible", api_key="hunter2")


def job(request=""):
    return Run(TextJob("main", "", request))


async def fault_of(call):
    with pytest.raises(Fault) as caught:
        await call
    return caught.value


@pytest.fixture
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
async def launcher_for(cluster, monkeypatch):
    for name, value in AUTHENTICATION.items():
        monkeypatch.setenv(name, value)
    # On a busy machine the first try may run out of patience, and here no healer makes another.
    monkeypatch.setattr(link, "_PATIENCE_S", 120)
    launchers, seating = [], Seating()

    def make(**needs):
        launchers.append(RayLauncher("text", Connect(cluster.address, Placement(**needs)), seating))
        launchers[-1].reconfigure([SPEC])
        return launchers[-1]

    yield make
    for each in launchers:
        await each.close()


async def test_replicas_are_spread_and_supervised_like_local_workers(cluster, launcher_for, caplog):
    caplog.set_level(logging.INFO, "daemon")
    head = await cluster.start_head("--num-cpus=2")
    other = await cluster.join("--num-cpus=2")
    progress = []
    listener = Listener(progress.append, lambda: None)
    launch, load = launcher_for(replicas=2, cpus=2), Load("text", SPEC)
    first = await launch(load, listener)
    second = await launch(replace(load, replica=1), listener)
    assert (len(other.actors()), len(head.actors())) == (1, 1)
    assert f"checking {SPEC.backend}" in progress
    logged = f"text model, on the Ray node {OTHER}: loaded with 2 threads"
    await until(lambda: (logging.WARNING, logged) in [e[1:] for e in caplog.record_tuples], "a log")

    assert (await first.call(job())).value == STORY
    assert (await fault_of(first.call(job("raise")))).detail == "RuntimeError: the key *** is wrong"

    # The replicas hold every CPU, and still a conversion and a successor get their turn.
    converter = await launch(replace(load, tune=True), listener)
    assert converter.abilities.runtime.detail == "at niceness 19"
    successor = await launch(load, listener)
    assert len(other.running("daemon.workers worker")) == 3
    await converter.stop()
    await successor.call(Damage("crash"))
    assert "Abort" in (await fault_of(successor.call(job()))).detail
    await successor.stop()

    crowded, impossible = await asyncio.gather(
        fault_of(launcher_for()(load, listener)),
        fault_of(launcher_for(gpus=1, resources={"brush": 2})(load, listener)),
    )
    assert "no Ray node has 1 CPU free" in crowded.detail
    assert "no Ray node has 1 CPU, 1 GPU, 2 brush;" in impossible.detail
    assert crowded.cause is impossible.cause is Cause.UNAVAILABLE

    other.send(signal.SIGSTOP)
    frozen = await fault_of(first.call(job()))
    assert (frozen.name, frozen.cause) == ("node_silent", Cause.PROCESS), frozen.detail
    assert OTHER in frozen.detail
    await first.stop()
    assert (await second.call(job())).value == STORY

    on_head = [*head.actors(), *head.running("daemon.workers")]
    await launch.close()
    await until(lambda: gone(on_head), "the end of the actor and its workers")
    assert "hunter2" not in caplog.text


@pytest.mark.timeout(600)
async def test_a_channel_outlives_the_node_of_its_image_model_and_the_whole_cluster(
    cluster, tmp_path
):
    head = await cluster.start_head("--num-cpus=1")
    other = await cluster.join("--num-cpus=1")
    settings = (
        f"ray={{address: '{cluster.address}', image: {{cpus: 1}}}}",
        "models.image.0.tuning=off",
        "models.image.1={backend: sketch, width: 320, height: 184}",
        f"channels.main={{read: {book(tmp_path, 'otter')}, video: {SMALL}, buffer_s: 15}}",
        "mqtt.broker=off",
    )
    with Daemon(tmp_path, *settings, env=AUTHENTICATION) as daemon:

        async def image_is(state, rebuilds=0):
            def reached(status):
                image = status["models"]["image"]
                return image["state"] == state and image["rebuilds"] >= rebuilds

            return (await daemon.wait(reached, f"the image model to be {state}"))["models"]["image"]

        async def a_new_picture_airs():
            """A segment that is written from now on, with a picture by the model."""
            backlog = daemon.channel()["buffer_s"]
            earlier = {each["image_url"] for each in daemon.json("/main/recent")}
            first = daemon.channel()["segments_aired"]

            def aired(status):
                later = [each for each in daemon.json("/main/recent") if each["seq"] > first + 1]
                starts = accumulate((each["duration_s"] for each in later), initial=0)
                return any(
                    start > backlog and each["image_backend"] == "diffusers"
                    for start, each in zip(starts, later, strict=False)
                    if each["image_url"] not in earlier
                )

            await daemon.wait(aired, "a new picture by the model")

        before = await image_is("healthy")
        await daemon.aired(1)
        assert (len(other.actors()), head.actors(), before["pid"]) == (1, [], None)
        assert not any("libtorch" in m.path for p in daemon.family() for m in p.memory_maps())

        other.kill()
        after = await image_is("healthy", before["rebuilds"] + 1)
        assert len(head.actors()) == 1
        await a_new_picture_airs()
        incident = [each for each in daemon.json("/api/incidents") if OTHER in each["detail"]][-1]
        assert incident["repair_s"] is not None

        head.kill()
        assert (await image_is("fallback", after["rebuilds"] + 1))["backend"] == "sketch"
        head = await cluster.start_head("--num-cpus=1")
        await image_is("healthy")
        assert daemon.channel()["dead_air_s"] == 0

        everything = [*daemon.family(), *head.actors(), *head.running("daemon.workers")]
        assert len(head.actors()) == 1
        daemon.process.kill()
        await until(lambda: gone(everything), "the end of every worker and actor")
    log = daemon.log.read_text()
    assert f"placed on the Ray node {HEAD}" in log
    assert TOKEN not in log
    assert "Traceback" not in log
