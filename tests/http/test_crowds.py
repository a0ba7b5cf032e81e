"""More clients than the server has room for."""

import asyncio
import sys
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import aiohttp
import pytest

from daemon.http import connections, server
from rigs.waiting import until
from stages.outputs.hls import HlsOutput
from tests.http.station import serving

TOKEN = {"Authorization": "Bearer dummy"}
FEW_FILES = """
import asyncio, resource, sys
from tests.http.station import serving

async def main():
    async with serving() as station:
        print(station.url, flush=True)
        await asyncio.to_thread(sys.stdin.read)

resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
asyncio.run(main())
"""


class Unchanging(HlsOutput):
    """Holds each request for the playlist until the test ends."""

    def __init__(self):
        self.held, self.over = 0, asyncio.Event()

    async def wait_for_news(self, client):
        self.held += 1
        await self.over.wait()

    def playlist(self):
        return "#EXTM3U"

    def segment(self, number, client=""):
        return bytes(8_000_000)


async def ask(stack, url, path=None):
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
    stack.callback(writer.close)
    if path:
        writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return reader


async def operate(url):
    for path in ("/healthz", "/api/status", "/metrics") * 3:
        async with aiohttp.request("GET", url + path, headers=TOKEN) as response:
            assert response.status == 200, path


@pytest.mark.parametrize("token", [None, "dummy"])
async def test_players_fill_their_share_and_the_operator_gets_in(monkeypatch, token):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 16)
    hls = Unchanging()
    async with serving(token=token) as station, AsyncExitStack() as stack, asyncio.timeout(120):
        station.running_outputs = lambda channel: [hls]
        stack.callback(hls.over.set)
        for _ in range(4):
            await ask(stack, station.url, "/main/hls/index.m3u8")
        await until(lambda: hls.held == 4, "held requests")
        assert b"200" in await (await ask(stack, station.url, "/main/hls/index.m3u8")).readline()

        answers = [
            await (await ask(stack, station.url, "/main/hls/1.ts")).readline() for _ in range(30)
        ]
        assert [int(line.split()[1]) for line in answers] == [200] * 8 + [503] * 22
        await operate(station.url)


async def test_players_do_not_spend_the_requests_of_an_operator_at_their_address(monkeypatch):
    monkeypatch.setattr(server, "REQUEST_BURST", 10)
    monkeypatch.setattr(server, "REQUESTS_PER_S", 0)
    async with serving() as station:
        for _ in range(11):
            async with station.http.get("/main/hls/index.m3u8") as response:
                status = response.status
        assert status == 429
        await operate(station.url)


async def test_idle_clients_cannot_use_up_a_low_limit_on_files():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", FEW_FILES, **pipes)
    try:
        async with AsyncExitStack() as stack, asyncio.timeout(120):
            url = (await child.stdout.readline()).decode().strip()
            await asyncio.gather(*(ask(stack, url) for _ in range(300)))
            await operate(url)
    finally:
        _, log = await child.communicate(b"")
    assert log == b""
