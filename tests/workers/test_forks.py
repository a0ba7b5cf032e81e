"""Workers that come from a fork server."""

import asyncio
import errno
import os
import signal
import socket
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

from daemon.workers import forks, local
from daemon.workers.imports import Imports
from daemon.workers.local import LocalLauncher
from daemon.workers.protocol import Listener, Load, Run
from rigs.network import ROOT
from rigs.running import gone
from rigs.waiting import until
from stages.faults import Fault
from stages.text.protocol import TextJob, TextSpec

LOAD = Load("text", TextSpec(backend="own:Teller", threads=3))
OWN = """
import os, sys
START = "forked" if "wave" in sys.modules else "fresh"
import random, wave, numpy.random

class Teller:
    def __init__(self, spec, context):
        if spec.options.get("unforkable") and START == "forked":
            os.abort()

    def generate(self, job):
        if job.request == "exit":
            os._exit(3)
        yield {
            "start": f"The {START} fox came home.",
            "dice": f"It threw {random.getrandbits(40)} and {numpy.random.randint(2**40)} then.",
            "threads": f"It had {os.environ['OMP_NUM_THREADS']} threads.",
        }.get(job.request, "The fox came home at last.")
"""


@pytest.fixture(autouse=True)
def own_backend(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    before = psutil.Process().children()
    yield
    assert psutil.Process().children() == before


@pytest.fixture
async def launcher():
    launcher = LocalLauncher()
    yield launcher
    await launcher.close()


@asynccontextmanager
async def worker(launcher, load=LOAD):
    launched = await launcher(load, Listener(lambda message: None, lambda: None))
    try:
        yield launched
    finally:
        await launched.stop()
    assert not psutil.pid_exists(launched.pid)


async def ask(launched, request):
    return (await launched.call(Run(TextJob("main", "", request)))).value


async def start_of(launcher, load=LOAD):
    async with worker(launcher, load) as launched:
        return (await ask(launched, "start")).split()[1]


def servers():
    return [each for each in psutil.Process().children() if each.name() == "fork-server"]


async def test_a_forked_worker_is_like_any_other_and_reads_the_users_code_afresh(
    launcher, tmp_path
):
    async with worker(launcher) as first:
        assert "fresh" in await ask(first, "start")
        niceness = psutil.Process(first.pid).nice()
        assert {"wave", "numpy.random"} <= {*first.imports.modules}
        assert not {"own", "torch"} & {*first.imports.modules}

    async with worker(launcher) as second:
        assert await ask(second, "start") == "The forked fox came home."
        process = psutil.Process(second.pid)
        assert (process.ppid(), os.getpgid(second.pid)) == (os.getpid(), second.pid)
        assert (process.nice(), await ask(second, "threads")) == (niceness, "It had 3 threads.")
        dice = await ask(second, "dice")
        with pytest.raises(Fault, match="status 3"):
            await ask(second, "exit")

    (tmp_path / "own.py").write_text(OWN.replace("fox", "heron"))
    async with worker(launcher) as third:
        assert await ask(third, "start") == "The forked heron came home."
        assert {*(await ask(third, "dice")).split()} & {*dice.split()} == {
            *("It", "threw", "and", "then.")
        }
        os.kill(third.pid, signal.SIGKILL)
        assert (await until(lambda: third.death, "its death")).name == "worker_killed"

    other = Load("text", LOAD.spec.model_copy(update={"threads": 2}))
    async with worker(launcher, other) as fourth:
        assert await ask(fourth, "threads") == "It had 2 threads."


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_dead_or_hung_server_costs_one_slow_start(launcher, monkeypatch, sent):
    await start_of(launcher)
    async with worker(launcher) as forked:
        (server,) = servers()
        server.send_signal(sent)
        assert "forked" in await ask(forked, "start")
    with monkeypatch.context() as patch:
        patch.setattr(forks, "_FORK_S", 0.2)
        assert await start_of(launcher) == "fresh"
    assert not server.is_running()
    assert await start_of(launcher) == "forked"


async def test_libraries_that_start_a_thread_are_never_forked(launcher, tmp_path, caplog):
    (tmp_path / "busy.py").write_text(
        "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()"
    )
    local._preload_for(LOAD).keep(Imports(("wave", "no_such_module", "busy")), "")
    assert await start_of(launcher) == "fresh"
    assert "starts a thread" in caplog.text
    assert servers() == []


async def test_a_model_that_loads_only_in_a_fresh_process_gets_one(launcher):
    load = Load("text", TextSpec(backend="own:Teller", options={"unforkable": True}))
    assert [await start_of(launcher, load) for _ in range(2)] == ["fresh", "fresh"]
    assert servers() == []


async def test_a_damaged_list_is_learned_again(launcher):
    file = local._preload_for(LOAD).file
    file.parent.mkdir(parents=True)
    file.write_bytes(b'["", "wa\xff')
    assert await start_of(launcher) == "fresh"
    assert "wave" in local._preload_for(LOAD).modules


async def test_a_lack_of_descriptors_is_a_fault_like_any_other(launcher, monkeypatch):
    def none_left():
        raise OSError(errno.EMFILE, "Too many open files")

    local._preload_for(LOAD).keep(Imports(("wave",)), "")
    monkeypatch.setattr(socket, "socketpair", none_left)
    with pytest.raises(Fault, match="Too many open files"):
        await start_of(launcher)


DAEMON = """
import asyncio
from daemon.workers.local import LocalLauncher
from daemon.workers.protocol import Damage, Listener, Load, Run
from stages.text.protocol import TextJob, TextSpec

async def main():
    load = Load("text", TextSpec(backend="own:Teller", threads=3))
    launcher = LocalLauncher()
    worker = await launcher(load, Listener(lambda message: None, lambda: None))
    start = await worker.call(Run(TextJob("main", "", "start")))
    await worker.call(Damage("hang"))
    hung = asyncio.create_task(worker.call(Run(TextJob("main", "", ""))))
    await asyncio.sleep(0)
    print(start.value, flush=True)
    await hung

asyncio.run(main())
"""


async def test_the_next_daemon_forks_at_once_and_its_sigkill_leaves_nothing(launcher, tmp_path):
    await start_of(launcher)
    daemon = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", DAEMON),
        stdout=asyncio.subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": f"{ROOT}:{tmp_path}"},
    )
    try:
        assert b"forked" in await daemon.stdout.readline()
        family = psutil.Process(daemon.pid).children(recursive=True)
        assert sorted(each.name() for each in family) == ["fork-server", "text-work"]
    finally:
        daemon.kill()
        await daemon.wait()
    await until(lambda: gone(family), "the end of the worker and the server")
