"""Opens the page in a real Chromium and reads what its player receives.

async with open_browser() as browser:
    viewer = await browser.watch(url)
    await viewer.wait_playing()
    await viewer.wait_picture_change()
    await viewer.wait_sound()
    assert (await viewer.stats()).connections == 1  # It never had to reconnect.
"""

import errno
import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass

import numpy as np
from axe_playwright_python.async_playwright import Axe
from playwright.async_api import async_playwright

from rigs.waiting import until

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
WAIT_MS = 120_000
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]

# With no network but loopback, Chromium opens WebRTC sockets only if it has both of these.
LOOPBACK_FLAG = "--allow-loopback-in-peer-connection"
LOOPBACK_PERMISSIONS = ["microphone"]

# The page has no hooks for tests, so its connections are noted as they are made.
NOTE_PEERS = """
window.peers = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(...given) { super(...given); peers.push(this); }
};
"""

READ_STATS = """async () => {
  const peer = peers.at(-1);
  const open = peer && peer.connectionState !== "closed";
  const reports = open ? [...(await peer.getStats()).values()] : [];
  const inbound = (kind) => reports.find((r) => r.type === "inbound-rtp" && r.kind === kind) ?? {};
  const video = inbound("video");
  return {
    state: peer?.connectionState ?? "none",
    connections: peers.length,
    frames: video.framesDecoded ?? 0,
    width: video.frameWidth ?? 0,
    height: video.frameHeight ?? 0,
    codec: reports.find((r) => r.id === video.codecId)?.mimeType ?? "",
    audio_energy: inbound("audio").totalAudioEnergy ?? 0,
  };
}"""

READ_PICTURE = """([width, height]) => {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(document.querySelector("video"), 0, 0, width, height);
  return [...context.getImageData(0, 0, width, height).data];
}"""


@dataclass(frozen=True)
class Stats:
    state: str
    connections: int
    """How many the page has made. Unchanged means that it is still the same connection."""
    frames: int
    """Decoded on the current connection."""
    width: int
    height: int
    codec: str
    audio_energy: float
    """Rises with audible sound, once the sound is on."""


class Viewer:
    def __init__(self, page):
        self.page = page
        self.errors = []
        """Uncaught exceptions and violations of the content security policy."""
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda m: "Security Policy" in m.text and self.errors.append(m.text))

    async def stats(self):
        return Stats(**await self.page.evaluate(READ_STATS))

    async def poll(self):
        """Have the page ask for the status now."""
        await self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    async def barriers(self):
        """What axe-core finds in the way of keyboards, screen readers and weak sight."""
        found = (await Axe().run(self.page)).response["violations"]
        return [(each["id"], node["html"]) for each in found for node in each["nodes"]]

    async def picture(self, width=64, height=36):
        """What the player shows, as height × width × RGB from 0 to 255."""
        pixels = await self.page.evaluate(READ_PICTURE, [width, height])
        return np.array(pixels, dtype=float).reshape(height, width, 4)[..., :3]

    async def wait_stats(self, check, what, timeout_s=60):
        async def passing():
            stats = await self.stats()
            return check(stats) and stats

        return await until(passing, what, timeout_s)

    async def wait_playing(self, frames=10, timeout_s=60):
        """Wait until this many more frames are decoded."""
        before = await self.stats()

        def playing(now):
            start = before.frames if now.connections == before.connections else 0
            return now.state == "connected" and now.frames >= start + frames

        return await self.wait_stats(playing, "decoded video", timeout_s)

    async def wait_picture_change(self, by=2.0, timeout_s=60):
        """Wait until the mean pixel differs from the present picture's by this many levels."""
        before = await self.picture()

        async def changed():
            return np.abs(await self.picture() - before).mean() >= by

        await until(changed, "the picture to change", timeout_s)

    async def wait_sound(self, energy=1e-3, timeout_s=60):
        """Turn the sound on as a person would, and wait until something audible has played."""
        if await self.page.evaluate("document.querySelector('video').muted"):
            await self.page.get_by_role("button", name="Sound on").click()
        wanted = (await self.stats()).audio_energy + energy
        return await self.wait_stats(lambda s: s.audio_energy >= wanted, "sound", timeout_s)


class Browser:
    def __init__(self, chromium, stock):
        self.chromium = chromium
        self._stock = stock

    async def watch(self, url, width=1440, height=900, **options):
        """Open a URL in a fresh profile. `options` are those of Playwright's `new_page`."""
        page = await self.chromium.new_page(
            viewport={"width": width, "height": height},
            permissions=[] if self._stock else LOOPBACK_PERMISSIONS,
            **options,
        )
        page.set_default_timeout(WAIT_MS)
        viewer = Viewer(page)
        await page.add_init_script(NOTE_PEERS)
        if not self._stock:
            await page.add_init_script("delete window.MediaSource")
        await page.goto(url)
        return viewer


@asynccontextmanager
async def open_browser(stock=False):
    """By default the page can play by WebRTC alone. A `stock` browser is left as it comes."""
    flags = FLAGS if stock else [*FLAGS, LOOPBACK_FLAG]
    program = shutil.which("chromium")
    if not program:
        raise FileNotFoundError(errno.ENOENT, "not on PATH", "chromium")
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield Browser(chromium, stock)
        finally:
            await chromium.close()
