"""A real MediaMTX on loopback, with only the protocols that a test names.

async with MediaMtx(tmp_path, "webrtc", "rtsp") as server:
    publish_to(server.url("webrtc", "story/whip"))
    await server.wait_ready("story")
"""

import asyncio
import json
import os
import socket
from contextlib import asynccontextmanager, suppress

import aiohttp

from rigs.network import ROOT, free_port
from rigs.waiting import until

SCHEMES = {"api": "http", "webrtc": "http", "hls": "http"}
PROTOCOLS = ("rtsp", "rtmp", "srt", "hls", "webrtc")
SHIPPED = ROOT / "configs/mediamtx/mediamtx.yml"
SHIPPED_WEBRTC, SHIPPED_HLS = "127.0.0.1:8889", "127.0.0.1:8888"


class MediaMtx:
    def __init__(self, folder, *protocols, **settings):
        """`settings` are further keys of MediaMTX's own config file."""
        self.ports = {name: free_port() for name in ("api", *protocols)}
        self.log = folder / "mediamtx.log"
        self._config = folder / "mediamtx.yml"
        self._process = None
        config = {
            **{name: name in self.ports for name in ("api", *PROTOCOLS)},
            **{f"{name}Address": f"127.0.0.1:{port}" for name, port in self.ports.items()},
            "rtspTransports": ["tcp"],
            "webrtcLocalUDPAddress": f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}",
            "webrtcIPsFromInterfaces": False,
            "webrtcAdditionalHosts": ["127.0.0.1"],
            "paths": {"all_others": {}},
            **settings,
        }
        self._config.write_text(json.dumps(config))

    def url(self, protocol, path=""):
        return f"{SCHEMES.get(protocol, protocol)}://127.0.0.1:{self.ports[protocol]}/{path}"

    async def paths(self):
        """What is being published, by name, as the API describes it. `None` if it is not up."""
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", self.url("api", "v3/paths/list")) as reply:
                return {path["name"]: path for path in (await reply.json())["items"]}

    async def _wait(self, check, what, timeout_s=60):
        for _ in range(timeout_s * 20):
            if self._process.returncode is not None:
                break
            if check(paths := await self.paths()):
                return paths
            await asyncio.sleep(0.05)
        raise AssertionError(f"MediaMTX never had {what}:\n{self.log.read_text()}")

    async def wait_ready(self, name):
        paths = await self._wait(lambda paths: (paths or {}).get(name, {}).get("ready"), name)
        return paths[name]

    async def start(self):
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                "mediamtx", self._config, stdout=log, stderr=log, cwd=self._config.parent
            )
        await self._wait(lambda paths: paths is not None, "its API up")

    async def stop(self):
        """Without a goodbye to its clients. `start` brings it back on the same ports."""
        if self._process and self._process.returncode is None:
            self._process.kill()
            await self._process.wait()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.stop()
            raise
        return self

    async def __aexit__(self, *exception):
        await self.stop()


@asynccontextmanager
async def shipped_mediamtx(folder, password=None):
    """The config that ships, untouched and on its own ports. Yields the process."""
    env = {"MTX_AUTHINTERNALUSERS_0_PASS": password} if password else {}
    log = folder / "mediamtx.log"
    with log.open("wb") as file:
        process = await asyncio.create_subprocess_exec(
            "mediamtx", SHIPPED, stdout=file, stderr=file, cwd=folder, env=os.environ | env
        )

    def listening():
        assert process.returncode is None, log.read_text()
        return "[WebRTC] listener opened" in log.read_text()

    try:
        await until(listening, "MediaMTX")
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
