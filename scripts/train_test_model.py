"""Train the one-step test model on `sketch` pictures: python scripts/train_test_model.py FOLDER

Random weights give noise, which the picture checks reject, so the tests need a model that has
learned something. Text encoder, UNet and decoder are trained together by regression on the picture.
"""

import argparse
import json
import random
import string
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import torch
from diffusers import AutoencoderTiny, DDIMScheduler, StableDiffusionPipeline, UNet2DConditionModel
from torch.nn import functional
from transformers import CLIPTextConfig, CLIPTextModel, CLIPTokenizer

from stages.image.sketch import words as _words
from stages.image.sketch.painter import paint_scene
from stages.image.sketch.scene import Scene

SIZE, LATENT, TOKENS, BATCH, TIMESTEP = 64, 8, 77, 16, 999
LAYOUTS = 4
"""One for each latent channel: the channel with the highest mean picks the layout."""
# The first of each is what a prompt gets when it names none.
TIMES = ("dawn", "day", "sunset", "dusk", "night")
TERRAINS = ("hills", "sea", "forest", "mountains", "desert", "snow")
FILLER = """a an the and but or of in on at to from with over under by for as into was were is had
have she he it they her his their you i we that this there then when said looked came went saw
found walked opened took knew could would not one old little small long quiet warm soft bright fox
letter letters lighthouse keeper door window light wind voice eyes friend story time storybook
illustration watercolor painting picture book style colors gentle detailed landscape"""


def build_tokenizer() -> CLIPTokenizer:
    """Known words are one token each, and other words are spelled out in pieces."""
    known = [FILLER, *(_words.TIMES[t] for t in TIMES), *(_words.TERRAINS[t] for t in TERRAINS)]
    merges: dict[tuple[str, str], int] = {}
    for word in " ".join(known).split():
        pieces = [*word[:-1], word[-1] + "</w>"]
        while len(pieces) > 1:
            pairs = list(pairwise(pieces))
            pair = min(pairs, key=lambda pair: merges.get(pair, len(merges)))
            merges.setdefault(pair, len(merges))
            at = pairs.index(pair)
            pieces[at : at + 2] = ["".join(pair)]
    letters = string.ascii_lowercase + string.digits + string.punctuation
    tokens = [*letters, *(letter + "</w>" for letter in letters), *map("".join, merges)]
    tokens = [*dict.fromkeys(tokens), "<|startoftext|>", "<|endoftext|>"]
    vocab = {token: index for index, token in enumerate(tokens)}
    return CLIPTokenizer(vocab=vocab, merges=list(merges), model_max_length=TOKENS)


def build_pipeline() -> StableDiffusionPipeline:
    tokenizer = build_tokenizer()
    text = CLIPTextConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=TOKENS,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    unet = UNet2DConditionModel(
        sample_size=LATENT,
        block_out_channels=(32, 48),
        layers_per_block=1,
        down_block_types=("CrossAttnDownBlock2D", "DownBlock2D"),
        up_block_types=("UpBlock2D", "UpBlock2D"),
        cross_attention_dim=32,
        attention_head_dim=4,
        norm_num_groups=4,
    )
    vae = AutoencoderTiny(
        encoder_block_out_channels=(16,) * 4,
        decoder_block_out_channels=(16,) * 4,
        num_encoder_blocks=(1, 1, 1, 1),
        num_decoder_blocks=(1, 1, 1, 0),
        upsample_fn="bilinear",
    )
    scheduler = DDIMScheduler(
        prediction_type="sample", timestep_spacing="trailing", clip_sample=False, steps_offset=1
    )
    return StableDiffusionPipeline(
        vae, CLIPTextModel(text), tokenizer, unet, scheduler, None, None, None, False
    )


def paint_targets() -> torch.Tensor:
    """Time × terrain × layout × RGB × height × width."""
    pictures = [
        paint_scene(Scene(time, terrain, "clear", season), random.Random(layout), 128, 128)
        for time, terrain, layout in product(TIMES, TERRAINS, range(LAYOUTS))
        for season in ["winter" if terrain == "snow" else "summer"]
    ]
    small = functional.avg_pool2d(torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2), 2)
    return small.reshape(len(TIMES), len(TERRAINS), LAYOUTS, 3, SIZE, SIZE)


def write_prompt(rng: random.Random) -> tuple[str, int, int]:
    """Words for a time and a terrain, lost among known and unknown filler."""
    words = [
        rng.choice(FILLER.split()) + rng.choice(["", "", "", "", ",", "."])
        if rng.random() < 0.75
        else "".join(rng.choices(string.ascii_lowercase + "aeiouetnrs'", k=rng.randint(2, 8)))
        for _ in range(rng.choice([0, 2, 4, 8, 14, 22, 30]))
    ]
    labels = []
    for names, table in ((TIMES, _words.TIMES), (TERRAINS, _words.TERRAINS)):
        label = rng.randrange(len(names))
        if label or rng.random() < 0.4:
            choices = table[names[label]].split()
            word = choices[0] if rng.random() < 0.5 else rng.choice(choices)
            words.insert(rng.randint(0, min(len(words), 22)), word)
        labels.append(label)
    return " ".join(words), labels[0], labels[1]


def train(pipeline: StableDiffusionPipeline, steps: int, rng: random.Random) -> None:
    targets = paint_targets()
    # Naming the scene from the text alone is a second loss, which teaches the words much sooner.
    namer = torch.nn.Linear(32, len(TIMES) + len(TERRAINS))
    # Every token tints the picture a little, so that no two prompts give the same one.
    tints = torch.randn(len(pipeline.tokenizer), 3)
    tints[-2:] = 0
    parts = torch.nn.ModuleList([pipeline.text_encoder, pipeline.unet, pipeline.vae.decoder, namer])
    parts.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(parts.parameters(), betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, steps, pct_start=0.08)
    for step in range(steps):
        prompts, *labels = zip(*(write_prompt(rng) for _ in range(BATCH)), strict=True)
        times, terrains = map(torch.tensor, labels)
        ids = pipeline.tokenizer(
            list(prompts), padding="max_length", truncation=True, return_tensors="pt"
        ).input_ids
        latents = torch.randn(BATCH, 4, LATENT, LATENT)
        shares = (latents.mean((2, 3)) * LATENT * 3).softmax(1)
        wanted = torch.einsum("bl,blchw->bchw", shares, targets[times, terrains])
        wash = functional.interpolate(
            functional.avg_pool2d(latents[:, :3], 4), size=SIZE, mode="bilinear"
        )
        tint = (tints[ids].sum(1) / 4).tanh()[:, :, None, None]
        wanted = (wanted + 0.1 * wash + 0.04 * tint).clamp(0.03, 0.97)

        text = pipeline.text_encoder(ids).last_hidden_state
        picture = pipeline.vae.decode(pipeline.unet(latents, TIMESTEP, text).sample).sample
        error = functional.smooth_l1_loss(picture, wanted * 2 - 1, beta=0.1)
        named = namer(text).amax(1).split([len(TIMES), len(TERRAINS)], 1)
        naming = sum(map(functional.cross_entropy, named, (times, terrains)))
        optimizer.zero_grad()
        (error + 0.05 * naming).backward()
        torch.nn.utils.clip_grad_norm_(parts.parameters(), 1)
        optimizer.step()
        schedule.step()
        if step % 100 == 0:
            print(f"{step}/{steps}: picture {error:.4f}, words {naming:.3f}", flush=True)
    parts.to(memory_format=torch.contiguous_format)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    pipeline = build_pipeline()
    train(pipeline, args.steps, random.Random(args.seed))
    pipeline.save_pretrained(args.folder)
    (args.folder / "storycast.json").write_text(json.dumps({"steps": 1, "guidance": 0}) + "\n")


if __name__ == "__main__":
    main()
