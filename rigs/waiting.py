"""Waits for something that no event announces."""

import asyncio
import inspect
import time


async def until(check, what="the condition", timeout_s=60):
    """Poll a plain or async function until it gives something true, and return that."""
    deadline = time.monotonic() + timeout_s
    while True:
        result = check()
        if result := (await result if inspect.isawaitable(result) else result):
            return result
        assert time.monotonic() < deadline, f"waited {timeout_s} s for {what}"
        await asyncio.sleep(0.02)
