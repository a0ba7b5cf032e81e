"""Opens the page in the system's Firefox, which Playwright cannot drive, by WebDriver BiDi."""

import asyncio
import itertools
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager, suppress

import aiohttp

from rigs.network import free_port
from rigs.waiting import until

# Nothing here changes how it plays. It reports to nobody, and fetches nothing.
PREFERENCES = {
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self.tab = None
        self.errors = []
        """Uncaught exceptions."""

    async def call(self, method, **params):
        asked = next(self._ids)
        await self._socket.send_json({"id": asked, "method": method, "params": params})
        while (message := await self._socket.receive_json(timeout=120)).get("id") != asked:
            if (entry := message["params"]).get("type") == "javascript":
                self.errors.append(entry["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def goto(self, url):
        await self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    async def evaluate(self, expression):
        """It counts as something that a person did, so it may turn the sound on."""
        reply = await self.call(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self.tab},
            awaitPromise=True,
            userActivation=True,
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])


@asynccontextmanager
async def open_firefox(folder):
    """`folder` is its home and its profile."""
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    port = free_port()
    process = await asyncio.create_subprocess_exec(
        *("firefox-esr", "--headless", "--profile", folder, f"--remote-debugging-port={port}"),
        env={"PATH": os.environ["PATH"], "HOME": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

    async def connect():
        assert process.returncode is None, "Firefox has ended"
        with suppress(aiohttp.ClientError):
            return await http.ws_connect(f"ws://127.0.0.1:{port}/session")
        return await asyncio.sleep(0.2)

    try:
        async with aiohttp.ClientSession() as http:
            firefox = Firefox(await until(connect, "Firefox to listen", 120))
            await firefox.call("session.new", capabilities={})
            await firefox.call("session.subscribe", events=["log.entryAdded"])
            firefox.tab = (await firefox.call("browsingContext.getTree"))["contexts"][0]["context"]
            yield firefox
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
