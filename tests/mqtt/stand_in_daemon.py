"""A process with only the MQTT service in it. SIGTERM stops it, and SIGUSR1 makes it raise."""

import asyncio
import json
import signal
import sys

from tests.mqtt.fakes import configured, serving


async def main():
    ending = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGUSR1):
        asyncio.get_running_loop().add_signal_handler(number, ending.put_nowait, number)
    async with serving(configured(**json.loads(sys.argv[1]))):
        if await ending.get() == signal.SIGUSR1:
            raise RuntimeError("scripted")


asyncio.run(main())
