"""The CPU and memory load of the default image model, without its weights.

`backend: benchmarks.sdxs_load:SdxsLoad` runs the diffusers backend, canary included, on a pipeline
of the shape of SDXS with random weights. It throws the noise away and returns a sketch.

    python -m benchmarks.sdxs_load            builds the pipeline once (1.8 GB, in the cache folder)
    python -m benchmarks.sdxs_load --measure  also compares the CPU time of a job and a canary
"""

import argparse
import os
import shutil
import string
import time
from pathlib import Path

from stages.backend import Context, Floats
from stages.canary import check_canary
from stages.faults import Cause, Fault
from stages.image.diffusion import Diffusion
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch

FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "storycast/sdxs-shaped"
UNET_PARAMETERS = 315_746_244


class SdxsLoad:
    def __init__(self, spec: ImageSpec, context: Context) -> None:
        if not FOLDER.is_dir():
            detail = f"{FOLDER} does not exist; run `python -m benchmarks.sdxs_load`"
            raise Fault("model_missing", detail, Cause.UNAVAILABLE)
        size = {"width": 512, "height": 512}
        load = {"model": str(FOLDER), "steps": 1, "guidance": 0.0, **size}
        self._load = Diffusion(spec.model_copy(update=load), context)
        self._sketch = Sketch(spec.model_copy(update=size), context)

    def paint(self, job: ImageJob) -> Floats:
        self._load.paint(job)
        return self._sketch.paint(job)

    def canary(self) -> Floats:
        return self._load.canary()

    def reclone(self) -> None:
        self._load.reclone()

    def damage(self, fault: str) -> None:
        self._load.damage(fault)

    def close(self) -> None:
        self._load.close()


def build() -> None:
    import torch
    from diffusers import (
        AutoencoderTiny,
        EulerDiscreteScheduler,
        StableDiffusionPipeline,
        UNet2DConditionModel,
    )
    from transformers import CLIPTextConfig, CLIPTextModel, CLIPTokenizer

    torch.manual_seed(0)
    unet = UNet2DConditionModel(
        sample_size=64,
        block_out_channels=(320, 640, 1280),
        layers_per_block=1,
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D", "CrossAttnDownBlock2D"),
        mid_block_type=None,
        up_block_types=("CrossAttnUpBlock2D", "CrossAttnUpBlock2D", "UpBlock2D"),
        cross_attention_dim=768,
        attention_head_dim=8,
    )
    if unet.num_parameters() != UNET_PARAMETERS:
        raise SystemExit(f"the UNet has {unet.num_parameters():,} parameters, unlike that of SDXS")
    # Every prompt is padded to 77 tokens, so the vocabulary does not change the work.
    letters = string.ascii_lowercase
    tokens = ["<|startoftext|>", "<|endoftext|>", *letters, *(f"{c}</w>" for c in letters)]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    text = CLIPTextConfig(
        hidden_size=768,
        intermediate_size=3072,
        num_attention_heads=12,
        bos_token_id=0,
        eos_token_id=1,
    )
    pipeline = StableDiffusionPipeline(
        vae=AutoencoderTiny(),
        text_encoder=CLIPTextModel(text),
        tokenizer=CLIPTokenizer(vocab=vocabulary, merges=[], model_max_length=77),
        unet=unet,
        scheduler=EulerDiscreteScheduler(
            beta_start=0.00085,
            beta_end=0.012,
            beta_schedule="scaled_linear",
            timestep_spacing="trailing",
            steps_offset=1,
        ),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    )
    # Renamed when whole, so that an interrupted build is never loaded.
    unfinished = FOLDER.with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    pipeline.save_pretrained(unfinished)
    unfinished.rename(FOLDER)


def measure(rounds: int = 2) -> None:
    spec = ImageSpec(backend="diffusers", model=str(FOLDER), steps=1, guidance=0)
    backend = Diffusion(spec, Context(threads=1))
    recorded = backend.canary()
    for seed in range(rounds):
        start = time.process_time()
        backend.paint(ImageJob("a fox on a hill", seed=seed))
        painted = time.process_time()
        check_canary(backend.canary(), recorded)
        job_s, canary_s = painted - start, time.process_time() - painted
        print(f"job {job_s:.2f} core-s, canary {canary_s:.2f} core-s: {canary_s / job_s:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build an SDXS-shaped pipeline as a load.")
    parser.add_argument("--measure", action="store_true", help="time a job and a canary")
    arguments = parser.parse_args()
    if not FOLDER.is_dir():
        build()
    print(FOLDER)
    if arguments.measure:
        measure()


if __name__ == "__main__":
    main()
