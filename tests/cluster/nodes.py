"""A real Ray cluster on loopback addresses, inside the test run's network namespace."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from rigs.network import ROOT, free_port
from rigs.waiting import until

RAY_START = (sys.executable, "-m", "tests.cluster.ray_start")
TOKEN = "0123456789abcdef-token-of-the-test-cluster"
AUTHENTICATION = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": TOKEN}
HEAD, OTHER = "127.0.0.2", "127.0.0.3"


class Node:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def family(self):
        """Empty once it has been killed."""
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(self.process.pid)
            return [root, *root.children(recursive=True)]
        return []

    def running(self, word):
        found = []
        for process in self.family():
            with suppress(psutil.Error):
                found += [process] * (word in " ".join(process.cmdline()))
        return found

    def actors(self):
        return self.running("ray::Supervisor")

    def send(self, sent):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(sent)

    def kill(self):
        """As a power cut would: no process sees another go."""
        if self.process.poll() is None:
            self.send(signal.SIGSTOP)
            self.send(signal.SIGKILL)
            self.process.wait()

    async def started(self):
        async def is_up():
            assert self.process.poll() is None, self.log.read_text()
            return "Ray runtime started" in self.log.read_text()

        await until(is_up, "the Ray node", 180)
        return self


class Cluster:
    """`with Cluster() as cluster:` starts nothing yet, and ends every node that was started."""

    def __init__(self):
        assert not _routes(), "Ray must have no way out"
        self.port = free_port()
        self.address = f"{HEAD}:{self.port}"
        self._nodes = []

    def __enter__(self):
        # Not under pytest's folder: the path of a Unix socket has at most 107 bytes.
        self._folder = Path(tempfile.mkdtemp(prefix="ray", dir="/tmp"))
        # Without this file the head asks for cloud metadata, even with usage statistics off.
        (self._folder / "ray_bootstrap_config.yaml").write_text("{}")
        return self

    def __exit__(self, *_):
        for node in self._nodes:
            node.kill()
        shutil.rmtree(self._folder)

    async def start_head(self, *options):
        own = ["--head", f"--port={self.port}", "--include-dashboard=false", "--no-monitor"]
        return await self._start(HEAD, *own, f"--temp-dir={self._folder}", *options)

    async def join(self, *options):
        return await self._start(OTHER, f"--address={self.address}", *options)

    async def _start(self, host, *options):
        environment = {
            **os.environ,
            **AUTHENTICATION,
            "HOME": str(self._folder),
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            "RAY_USAGE_STATS_ENABLED": "0",
            # Otherwise the head reports that its statistics are off.
            "RAY_USAGE_STATS_REPORT_URL": "",
            "RAY_worker_niceness": "0",
            "RAY_enable_worker_prestart": "0",
            "RAY_prestart_worker_first_driver": "0",
            "RAY_memory_monitor_refresh_ms": "0",
        }
        common = [
            *("--block", "--disable-usage-stats", "--include-log-monitor=false"),
            *("--num-gpus=0", "--object-store-memory=80000000"),
            *("--min-worker-port=0", "--max-worker-port=0", "--dashboard-agent-listen-port=0"),
        ]
        log = self._folder / f"node{len(self._nodes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(  # noqa: ASYNC220
                [*RAY_START, host, *common, *options], stdout=output, stderr=output, env=environment
            )
        self._nodes.append(Node(process, log))
        return await self._nodes[-1].started()


def _routes():
    return subprocess.run(["ip", "route"], capture_output=True, check=True).stdout
