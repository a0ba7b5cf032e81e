"""Every model of configs/smoke.yaml unloadable for ten minutes: python -m benchmarks.outage"""

import argparse
import asyncio
import tempfile
from itertools import groupby, pairwise
from pathlib import Path

from benchmarks.observer import Observer
from rigs.network import leave_the_network
from rigs.removable import RemovableModels
from rigs.running import Daemon


async def measure(daemon: Daemon, models: RemovableModels, minutes: float) -> None:
    observer = Observer(daemon)
    await daemon.wait(bool, "the page")
    async with observer.watching():
        await daemon.aired(1)
        await asyncio.sleep(minutes * 60)
        reserve_s = daemon.channel()["reserve_s"]
        models.remove(daemon)
        await asyncio.sleep(minutes * 60)
        states = {kind: each["state"] for kind, each in daemon.status()["models"].items()}
        models.restore()
        restored_s = observer.elapsed_s()
        await daemon.wait(lambda now: not now["channels"]["main"]["rerun"], "live story", 600)
        back_s = observer.elapsed_s() - restored_s
        await asyncio.sleep(minutes * 6)
    segments = [*observer.judged.values()]
    channel = daemon.channel()
    observer.report(
        {
            "Reserve when the models went": f"{reserve_s:.0f} s",
            "Models at the end of the outage": states,
            "Unspoken segments": channel["segments_unspoken"],
            "Live story back": f"{back_s:.0f} s after the models were restored",
            "Each seq one above the last": all(
                b["seq"] == a["seq"] + 1 for a, b in pairwise(segments)
            ),
            "Longest silence at the viewer": f"{observer.longest_silence_s:.1f} s",
            "State at the end": daemon.status()["state"],
        }
    )
    for (rerun, title), run in groupby(segments, lambda each: (each["rerun"], each["title"])):
        texts = [each["text"] for each in run]
        print(f"\n{'Rerun' if rerun else 'Live'}: {title}, {len(texts)} segments\n  {texts[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="on air, and then in the outage")
    minutes = parser.parse_args().minutes
    leave_the_network()
    with tempfile.TemporaryDirectory() as folder:
        models = RemovableModels(Path(folder))
        with Daemon(Path(folder), models.setting, env=models.env) as daemon:
            asyncio.run(measure(daemon, models, minutes))


if __name__ == "__main__":
    main()
