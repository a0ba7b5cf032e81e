"""Runs every text and image drill on this machine's GPU: python -m benchmarks.device_drills

It needs no download. The models have the shapes of SmolLM2-1.7B and SDXS with random weights,
and run in real workers under the healer. `--small` takes tiny ones, which suit a CPU.
"""

import argparse
import asyncio
import json
import tempfile
import time
from pathlib import Path

import psutil

from daemon.api.drills import drills_for
from daemon.bench import sdxs_shape
from daemon.config.load import load_config
from daemon.healing.incidents import Incidents
from daemon.models.jobs import SetAside
from daemon.models.roster import Roster
from daemon.observe.metrics import Metrics
from daemon.system.tasks import crew, run_to_the_end
from stages.image.protocol import ImageJob, ImageSpec
from stages.text.local.backend import TransformersBackend
from stages.text.protocol import Sampling, TextJob

TRAINED = Path(__file__).parent.parent / "tests/models/tiny-diffusion"
LARGE_SHAPE = {
    "layers": 24,
    "spread": 0.02,
    "hidden_size": 2048,
    "intermediate_size": 8192,
    "num_attention_heads": 32,
    "num_key_value_heads": 32,
}
HEALTHY_JOBS = 40
DEADLINE_S = 120


class Asserting(TransformersBackend):
    """Adds a drill that trips a real assertion on the card, after which it refuses all work."""

    def damage(self, fault):
        import torch

        if fault != "device_assert":
            return super().damage(fault)
        torch.zeros(1, device="cuda")[torch.tensor([9], device="cuda")]
        return None


def job(kind, seed):
    if kind == "image":
        return ImageJob("a boat on a lake", seed=seed)
    lengths = dict.fromkeys(("target_tokens", "min_tokens", "max_tokens"), 12)
    sampling = Sampling(temperature=1.0)
    return TextJob("main", "Tell.", f"Go {seed}.", sampling=sampling, seed=seed, **lengths)


async def work(model, kind, seed):
    try:
        await model.submit(job(kind, seed))
    except SetAside as reason:
        print(f"{kind}: a job was set aside: {reason}")


async def drill(model, kind, fault, incidents):
    """Gives the incidents, once they are closed and a job has succeeded after them."""
    known = len(incidents.all())
    await model.drill(fault)
    async with asyncio.timeout(DEADLINE_S):
        while not (new := incidents.all()[known:]) or any(each.repair_s is None for each in new):
            await work(model, kind, time.monotonic_ns() % 2**31)
            await asyncio.sleep(0.2)
        await model.submit(job(kind, 0))
    return new


async def exercise(model, kind, incidents):
    await work(model, kind, 0)
    began = time.monotonic()
    for seed in range(HEALTHY_JOBS):
        await work(model, kind, seed)
    each_s, status = (time.monotonic() - began) / HEALTHY_JOBS, model.status()
    memory = psutil.Process(status.pid).memory_info().rss / 2**30
    alarms = [each.fault for each in incidents.all() if each.model == kind]
    print(f"{kind}: {status.runtime}, {each_s:.2f} s a job, {memory:.1f} GiB, incidents: {alarms}")
    real = ["device_assert"] if model.spec.backend.endswith(":Asserting") else []
    for fault in (*real, *drills_for(kind, "")):
        try:
            new = await drill(model, kind, fault, incidents)
        except TimeoutError:
            print(f"  {fault}: NOT REPAIRED in {DEADLINE_S} s: {model.status()}")
            continue
        seen = (f"{each.fault}, {'+'.join(each.remedies)}, {each.repair_s} s" for each in new)
        print(f"  {fault}: {'; '.join(seen)}; now {model.status().runtime}")


async def run(config, kind):
    incidents = Incidents(Metrics(), lambda incident: None)
    async with crew() as tasks:
        roster = Roster(tasks, incidents)
        roster.start_wanted(config, {"text", "image", "speech", "moderation"} - {kind})
        await exercise(roster.models[kind], kind, incidents)


def entry(kind, small, folder):
    if kind == "text":
        from rigs.tiny_text import save_tiny

        if small:
            return {"backend": "transformers", "model": str(save_tiny(folder))}
        model = str(save_tiny(folder, **LARGE_SHAPE))
        return {"backend": "benchmarks.device_drills:Asserting", "model": model}
    if small:
        return {"backend": "diffusers", "model": str(TRAINED)}
    sdxs_shape.stands_in(ImageSpec(backend="diffusers", model=str(folder / "none")), quick=False)
    return {"backend": "daemon.bench.sdxs_load:SdxsLoad"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["text", "image"], metavar="KIND")
    parser.add_argument("--small", action="store_true")
    args = parser.parse_args()
    for kind in args.kinds:
        with tempfile.TemporaryDirectory() as folder:
            spec = entry(kind, args.small, Path(folder)) | {"tuning": "off"}
            run_to_the_end(run(load_config(None, [f"models.{kind}={json.dumps([spec])}"]), kind))


if __name__ == "__main__":
    main()
