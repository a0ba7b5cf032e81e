"""Real diffusers architectures at tiny sizes, with random weights."""

import string
from pathlib import Path

TRAINED = Path(__file__).parent.parent / "models/tiny-diffusion"


def letter_tokenizer():
    from transformers import CLIPTokenizer

    letters = [*string.ascii_lowercase, *",."]
    names = ["<|startoftext|>", "<|endoftext|>", *letters, *(f"{c}</w>" for c in letters)]
    return CLIPTokenizer(vocab={n: i for i, n in enumerate(names)}, merges=[], model_max_length=77)


def text_config(**changes):
    from transformers import CLIPTextConfig

    sizes = {"hidden_size": 16, "intermediate_size": 32, "projection_dim": 16, "vocab_size": 64}
    ids = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 1}
    return CLIPTextConfig(num_hidden_layers=2, num_attention_heads=2, **sizes | ids | changes)


def small_vae(**changes):
    from diffusers import AutoencoderKL

    return AutoencoderKL(
        block_out_channels=(8,) * 4,
        down_block_types=("DownEncoderBlock2D",) * 4,
        up_block_types=("UpDecoderBlock2D",) * 4,
        norm_num_groups=4,
        **changes,
    )


def small_unet(**changes):
    from diffusers import UNet2DConditionModel

    return UNet2DConditionModel(
        sample_size=8,
        block_out_channels=(16, 32),
        layers_per_block=1,
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
        up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
        norm_num_groups=8,
        **{"cross_attention_dim": 16} | changes,
    )


def stable_diffusion(safety_checker=None, feature_extractor=None):
    import torch
    from diffusers import EulerDiscreteScheduler, StableDiffusionPipeline
    from transformers import CLIPTextModel

    torch.manual_seed(0)
    return StableDiffusionPipeline(
        vae=small_vae(),
        text_encoder=CLIPTextModel(text_config()),
        tokenizer=letter_tokenizer(),
        unet=small_unet(),
        scheduler=EulerDiscreteScheduler(timestep_spacing="trailing", steps_offset=1),
        safety_checker=safety_checker,
        feature_extractor=feature_extractor,
        requires_safety_checker=False,
    )


def stable_diffusion_xl():
    import torch
    from diffusers import EulerDiscreteScheduler, StableDiffusionXLPipeline
    from transformers import CLIPTextModel, CLIPTextModelWithProjection

    torch.manual_seed(0)
    return StableDiffusionXLPipeline(
        vae=small_vae(),
        text_encoder=CLIPTextModel(text_config()),
        text_encoder_2=CLIPTextModelWithProjection(text_config()),
        tokenizer=letter_tokenizer(),
        tokenizer_2=letter_tokenizer(),
        unet=small_unet(
            cross_attention_dim=32,
            addition_embed_type="text_time",
            addition_time_embed_dim=4,
            projection_class_embeddings_input_dim=40,
        ),
        scheduler=EulerDiscreteScheduler(timestep_spacing="trailing"),
    )


def flux():
    import torch
    from diffusers import FlowMatchEulerDiscreteScheduler, FluxPipeline, FluxTransformer2DModel
    from transformers import CLIPTextModel, T5Config, T5EncoderModel

    torch.manual_seed(0)
    t5 = T5Config(vocab_size=64, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    return FluxPipeline(
        vae=small_vae(shift_factor=0.1),
        text_encoder=CLIPTextModel(text_config()),
        text_encoder_2=T5EncoderModel(t5),
        tokenizer=letter_tokenizer(),
        tokenizer_2=letter_tokenizer(),
        transformer=FluxTransformer2DModel(
            in_channels=16,
            num_layers=1,
            num_single_layers=1,
            attention_head_dim=16,
            num_attention_heads=2,
            joint_attention_dim=16,
            pooled_projection_dim=16,
            axes_dims_rope=(4, 4, 8),
        ),
        scheduler=FlowMatchEulerDiscreteScheduler(),
    )


def safety_checker(flagging):
    from diffusers.pipelines.stable_diffusion.safety_checker import StableDiffusionSafetyChecker
    from transformers import CLIPConfig

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    vision = {**sizes, "num_hidden_layers": 1, "patch_size": 56}
    checker = StableDiffusionSafetyChecker(CLIPConfig(vision_config=vision, projection_dim=8))
    # Thresholds for a cosine, which lies between -1 and 1.
    checker.concept_embeds_weights.data.fill_(-2 if flagging else 2)
    return checker
