"""A real `storycast run` in a process of its own, seen from outside."""

import asyncio
import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from rigs.network import ROOT, free_port
from rigs.waiting import until

STORYCAST = Path(sys.executable).with_name("storycast")
SMOKE = ROOT / "configs/smoke.yaml"


class Daemon:
    """`with Daemon(folder, "key=value") as daemon:`. Its state and log go into `folder`."""

    def __init__(self, folder, *settings, config=SMOKE, env=None):
        self.url = f"http://127.0.0.1:{free_port()}"
        self.log = folder / "daemon.log"
        self.state_dir = folder / "state"
        own = [f"state_dir={self.state_dir}", f"http.listen={self.url.removeprefix('http://')}"]
        self.options = ["-c", str(config)] if config else []
        self.options += [word for each in (*own, *settings) for word in ("--set", each)]
        self.env = {**os.environ, "PYTHONPATH": str(ROOT), **(env or {})}
        self.process = None

    def __enter__(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [STORYCAST, "run", *self.options], stdout=log, stderr=log, env=self.env
            )
        self.started_at = time.monotonic()
        return self

    def __exit__(self, error, *_):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            if error:
                print(self.log.read_text()[-8000:])

    def family(self):
        process = psutil.Process(self.process.pid)
        return [process, *process.children(recursive=True)]

    def get(self, path, body=None, headers=()):
        """The HTTP status and the body."""
        url = path if path.startswith("http") else self.url + path
        try:
            request = urllib.request.Request(url, body, dict(headers))
            with urllib.request.urlopen(request, timeout=90) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def json(self, path):
        return json.loads(self.get(path)[1])

    def status(self):
        return self.json("/api/status")

    def channel(self, name="main"):
        return self.status()["channels"][name]

    def model(self, kind):
        return self.status()["models"][kind]

    def command(self, action, channel="main", **fields):
        payload = json.dumps({"action": action, **fields}).encode()
        code, reply = self.get(f"/{channel}/command", payload)
        return code, json.loads(reply)

    async def cli(self, *words):
        """Run a subcommand with this daemon's config. Gives its exit status and output."""
        process = await asyncio.create_subprocess_exec(
            STORYCAST, *words, *self.options, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        output, _ = await process.communicate()
        return process.returncode, output.decode()

    async def wait(self, check, what, timeout_s=180):
        """Poll until `check(status)` holds, and return that status."""

        async def passing():
            assert self.process.poll() is None, "the daemon has ended"
            with suppress(OSError):
                if check(status := await asyncio.to_thread(self.status)):
                    return status
            return await asyncio.sleep(0.15)

        return await until(passing, what, timeout_s)

    async def aired(self, count, channel="main"):
        def enough(status):
            return status["channels"].get(channel, {}).get("segments_aired", 0) >= count

        return await self.wait(enough, f"{count} segments on {channel}")

    async def hurry(self, full_s):
        """Use up the buffer whenever it is full, so that the models get their next jobs sooner."""
        while True:
            await self.wait(lambda now: now["channels"]["main"]["buffer_s"] > full_s, "room", 900)
            self.command("skip")
            await asyncio.sleep(0.4)

    async def ready_for_trouble(self, buffer_s=35):
        def ready(status):
            return all(each["state"] == "healthy" for each in status["models"].values()) and all(
                each["buffer_s"] >= buffer_s for each in status["channels"].values()
            )

        return await self.wait(ready, "healthy models and a full buffer")


def gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))
