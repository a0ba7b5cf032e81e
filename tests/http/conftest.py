import pytest_asyncio
from playwright.async_api import expect

from tests.browser import WAIT_MS, Viewer, open_browser

NO_PLAYER = "delete window.RTCRtpReceiver; delete window.MediaSource"

expect.set_options(timeout=60_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def window():
    """Its clock can be moved on."""
    async with open_browser() as browser:
        context = await browser.chromium.new_context(locale="en-GB", timezone_id="Europe/Berlin")
        context.set_default_timeout(WAIT_MS)
        await context.clock.install()
        await context.new_page()  # With no tab left, the window would close.
        yield context


@pytest_asyncio.fixture(loop_scope="module")
async def visit(window):
    """Opens a tab in the one window that a file's tests share."""
    viewer = Viewer(await window.new_page())

    async def go(url, width=1000, height=700, plays=False):
        if not plays:  # It would only cost time.
            await viewer.page.add_init_script(NO_PLAYER)
        await viewer.page.set_viewport_size({"width": width, "height": height})
        await viewer.page.goto(url)
        return viewer

    yield go
    await viewer.page.close()
    assert viewer.errors == []
