"""What each further channel costs: python -m benchmarks.channels [--counts 1 3 10]

The real daemon with the default voice, the sketch painter and a viewer on every channel. The text
model is the 135M one, and the video 360p, so that ten channels come near to fitting on two cores.
"""

import argparse
import asyncio
from contextlib import AsyncExitStack

from benchmarks.observer import hardware
from daemon.bench.audience import LOOPBACK, audience
from daemon.bench.trial import Trial, trial
from daemon.bench.usage import Reading, cores_per_channel, read
from daemon.config.schema import Config
from rigs.network import leave_the_network

MODELS = {
    "text": [
        {
            "backend": "transformers",
            "model": "HuggingFaceTB/SmolLM2-135M-Instruct",
            "cache_slots": 16,
        }
    ],
    "image": [{"backend": "sketch"}],
}
CHANNEL = {"picture_every_s": 15, "video": {"width": 640, "height": 360}}


async def watch(daemon: Trial, names: list[str], seconds: float) -> tuple[Reading, Reading]:
    async with AsyncExitStack() as stack:
        for name in names:
            viewers = await stack.enter_async_context(audience(f"{daemon.url}/{name}/whep"))
            await viewers.grow_to(1)
        first = read(daemon)
        await asyncio.sleep(seconds)
        return first, read(daemon)


def measure(count: int, seconds: float) -> None:
    names = [f"c{number}" for number in range(count)]
    config = Config.model_validate(
        {"models": MODELS, "channels": dict.fromkeys(names, CHANNEL), "webrtc": LOOPBACK}
    )
    with trial(config) as daemon:
        daemon.wait(
            lambda now: (
                sum(each["segments_aired"] > 2 for each in now["channels"].values()) == count
            ),
            "three segments on each channel",
            600,
        )
        first, last = asyncio.run(watch(daemon, names, seconds))
        status = daemon.status()
    cores = cores_per_channel(first, last)
    economies = {each["economy"] for each in status["channels"].values()}
    print(
        f"| {count} | {sum(cores.values()):.3f}: "
        + ", ".join(f"{role} {share:.3f}" for role, share in cores.items())
        + f" | {last.memory_gib:.2f} GiB | {last.dead_air_s - first.dead_air_s:.1f} s "
        f"| {', '.join(sorted(economies))}; {status['models']['text']['runtime']} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[1, 3, 10])
    parser.add_argument("--seconds", type=float, default=90)
    args = parser.parse_args()
    leave_the_network()
    print(f"{hardware()}\n\n| Channels | Cores for each | Memory | Dead air | State |")
    print("|---" * 5 + "|")
    for count in args.counts:
        measure(count, args.seconds)


if __name__ == "__main__":
    main()
