"""Real worker processes."""

import asyncio
import logging
import os
import signal
from contextlib import asynccontextmanager

import psutil
import pytest

from daemon.observe.logs import _Formatter
from daemon.workers.limits import Limits
from daemon.workers.process import launch_process
from daemon.workers.protocol import Damage, Listener, Load, Reload, Run, RunBatch, Verify
from stages.faults import Cause, Fault
from stages.text.protocol import TextJob, TextSpec

STORY = "The fox came home at last."


def job(request=""):
    return Run(TextJob("main", "", request))


@asynccontextmanager
async def worker(backend="tests.workers.backends:Scripted", **keys):
    died = asyncio.Event()
    load = Load("text", TextSpec(backend=backend, api_key="hunter2", **keys))
    launched = await launch_process(load, Listener(lambda message: None, died.set))
    launched.died = died
    try:
        yield launched
    finally:
        await launched.stop()
    assert not psutil.pid_exists(launched.pid)


async def fault_of(launched, request):
    with pytest.raises(Fault) as caught:
        await launched.call(request)
    return caught.value


async def test_an_exception_fails_its_job_alone_and_shows_no_secret():
    async with worker() as launched:
        fault = await fault_of(launched, job("raise"))
        assert (fault.cause, fault.detail) == (Cause.OUTPUT, "RuntimeError: the key *** is wrong")
        assert (await launched.call(job())).value == STORY
        for request in ("assert", "memory"):
            assert (await fault_of(launched, job(request))).cause is Cause.PROCESS


async def test_a_plausible_result_is_withheld_when_the_canary_after_it_fails():
    async with worker() as launched:
        assert (await fault_of(launched, job("drift"))).name == "canary_drift"
        assert (await fault_of(launched, Verify())).name == "canary_drift"
        await launched.call(Reload())
        assert (await launched.call(job())).value == STORY


async def test_silence_is_a_hang_but_slow_progress_is_not():
    async with worker(stall_s=2.5) as launched:
        assert (await launched.call(job("slow"))).value == STORY
        assert (await fault_of(launched, job("stall"))).name == "hang"


async def test_an_exit_and_a_native_abort_are_named():
    async with worker() as launched:
        assert "status 3" in (await fault_of(launched, job("exit"))).detail
    async with worker() as launched:
        await launched.call(Damage("crash"))
        assert "Abort" in (await fault_of(launched, job())).detail


@pytest.mark.parametrize(
    ("sent", "fault"), [(signal.SIGKILL, "worker_killed"), (signal.SIGSTOP, "frozen")]
)
async def test_a_signal_is_noticed_while_idle(sent, fault):
    async with worker() as launched:
        os.kill(launched.pid, sent)
        await asyncio.wait_for(launched.died.wait(), 60)
        assert launched.death.name == fault


async def test_growth_past_the_limit_ends_the_worker():
    async with worker(memory_limit_mb=400) as launched:
        await launched.call(Damage("leak"))
        await asyncio.wait_for(launched.died.wait(), 60)
        assert launched.death.name == "memory_limit"


async def test_a_backend_that_cannot_be_imported_leaves_nothing_behind():
    me = psutil.Process()
    children = me.children()
    with pytest.raises(Fault, match="no_such_module") as caught:
        async with worker("no_such_module:Backend"):
            pass
    assert caught.value.cause is Cause.UNAVAILABLE
    assert me.children() == children


def test_text_cannot_forge_a_log_line():
    record = logging.makeLogRecord({"msg": "a\n<0>b\x1b[2J", "levelname": "INFO"})
    assert _Formatter(journal=True, as_json=False).format(record) == r"<6>a\n<0>b\x1b[2J"


@pytest.mark.parametrize(("set_mb", "limits_mb"), [(None, [1174, 1774, 1774]), (500, [500] * 3)])
def test_the_default_memory_limit_leaves_room_for_the_caches_of_a_batch(set_mb, limits_mb):
    limits = Limits(Load("text", TextSpec(backend="paced", memory_limit_mb=set_mb)))
    limits.loaded(100 * 2**20, job_bytes=300 * 2**20)
    requests = (job(), RunBatch((1, 2, 3)), None)
    assert [limits.memory_during(each) >> 20 for each in requests] == limits_mb


def test_a_new_worker_inherits_the_measured_pace():
    load = Load("text", TextSpec(backend="paced"))
    first = Limits(load)
    assert first.silence_s(job()) == 180
    first.finished(job(), 0.1)
    assert first.silence_s(job()) == 6
    first.hung(6)
    assert Limits(load).silence_s(job()) == 18
