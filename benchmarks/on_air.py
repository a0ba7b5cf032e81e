"""The default channel under the load of an SDXS-shaped pipeline: python -m benchmarks.on_air

The models must be in the cache: `storycast bench` puts them there, tuned.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from benchmarks.observer import Observer, metric
from rigs.network import leave_the_network
from rigs.running import Daemon

LOAD = "models.image=[{backend: 'daemon.bench.sdxs_load:SdxsLoad'}]"


async def measure(daemon: Daemon, minutes: float) -> None:
    observer = Observer(daemon)
    await daemon.wait(lambda status: daemon.get("/")[0] == 200, "the page")
    page_s = observer.elapsed_s()
    async with observer.watching():
        await daemon.aired(1)
        speech_s = observer.elapsed_s()
        await asyncio.sleep(minutes * 60)
        roles = observer.roles(daemon.status())
        cores = {
            role: sum(each.cpu_times()[:2]) / observer.elapsed_s() for role, each in roles.items()
        }
    settled = [each.buffers_s["main"] for each in observer.samples if each.at_s > speech_s + 120]
    peak = max(observer.samples, key=lambda each: sum(each.memory_mb.values()))
    observer.report(
        {
            "Page up": f"{page_s:.1f} s",
            "First speech": f"{speech_s:.1f} s",
            "Peak memory (sum of PSS)": f"{sum(peak.memory_mb.values()) / 1024:.2f} GiB: "
            + ", ".join(f"{role} {size:.0f} MiB" for role, size in peak.memory_mb.items()),
            "Lowest buffer after 2 min": f"{min(settled)} s" if settled else "not reached",
            "Pictures made": round(metric(daemon, "stage_seconds_count", stage="image")),
            "Cores": f"{sum(cores.values()):.2f}: "
            + ", ".join(f"{role} {share:.2f}" for role, share in cores.items()),
            "Incidents": [
                (each["fault"], each["remedy"]) for each in daemon.json("/api/incidents")
            ],
        }
    )
    print("\n" + "\n".join(each["text"] for each in observer.judged.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder), LOAD, config=None) as daemon:
        asyncio.run(measure(daemon, minutes))


if __name__ == "__main__":
    main()
