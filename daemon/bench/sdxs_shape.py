"""A pipeline of the shape of SDXS with random weights: the default model's work, but only noise."""

import shutil
import string
from pathlib import Path

from stages.faults import Cause, Fault
from stages.image.diffusion_files import DEFAULT_MODEL, find_files
from stages.image.protocol import ImageSpec
from stages.runtime.hub import cached_folder, names_folder
from stages.runtime.tuning import cache_folder

LABEL = "RANDOM WEIGHTS of the shape of SDXS"
_UNET_PARAMETERS = 315_746_244


def folder() -> Path:
    return cache_folder().with_name("sdxs-shaped")


def in_place_of(spec: ImageSpec) -> ImageSpec:
    as_sdxs = {"steps": 1, "guidance": 0.0, "width": 512, "height": 512}
    return spec.model_copy(update={"model": str(folder()), **as_sdxs})


def _at_hand(spec: ImageSpec, quick: bool) -> bool:
    name = spec.model or DEFAULT_MODEL
    if quick and not (names_folder(name) or cached_folder(name)):
        return False
    try:
        find_files(spec, lambda message: None)
    except Fault as fault:
        if fault.name != "model_missing":
            raise
        return False
    return True


def stands_in(spec: ImageSpec, quick: bool) -> bool:
    """Whether `spec`'s model cannot be had, and this pipeline is now ready to take its place.

    A quick run neither starts a download nor builds anything.
    """
    if spec.backend != "diffusers" or _at_hand(spec, quick):
        return False
    if not folder().is_dir():
        if quick:
            detail = f"{spec.model or DEFAULT_MODEL} is not here; run `storycast fetch`"
            raise Fault("model_missing", detail, Cause.UNAVAILABLE)
        _build()
    return True


def _build() -> None:
    """Takes 1.8 GB in the cache folder."""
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
    if unet.num_parameters() != _UNET_PARAMETERS:
        raise ValueError(f"the UNet has {unet.num_parameters():,} parameters, unlike that of SDXS")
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
    unfinished = folder().with_suffix(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    pipeline.save_pretrained(unfinished)
    unfinished.rename(folder())
