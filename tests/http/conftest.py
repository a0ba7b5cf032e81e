import pytest_asyncio
from playwright.async_api import expect

from tests.browser import Viewer, open_browser

expect.set_options(timeout=60_000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def window():
    """Its clock can be moved on. Its tabs get no stream, which would only cost time."""
    async with open_browser() as browser:
        context = await browser.chromium.new_context(locale="en-GB", timezone_id="Europe/Berlin")
        await context.route("**/whep*", lambda route: route.abort())
        await context.clock.install()
        await context.new_page()  # With no tab left, the window would close.
        yield context


@pytest_asyncio.fixture(loop_scope="module")
async def visit(window):
    """Opens a tab in the one window that a file's tests share."""
    viewer = Viewer(await window.new_page())

    async def go(url, width=1000, height=700):
        await viewer.page.set_viewport_size({"width": width, "height": height})
        await viewer.page.goto(url)
        return viewer

    yield go
    await viewer.page.close()
    assert viewer.errors == []
