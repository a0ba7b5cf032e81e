import asyncio

import pytest

from tests.twitch.server import Server


@pytest.fixture
async def chat():
    server = Server()
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0) as listener:
        port = listener.sockets[0].getsockname()[1]
        server.settings = {"channel": "tales", "server": f"irc://127.0.0.1:{port}"}
        yield server
        for writer in server.writers:
            writer.close()
