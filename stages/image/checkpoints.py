"""Tells from the names of its tensors what a single-file checkpoint is, and what it holds."""

from pathlib import Path

from stages.image.weight_files import Shapes, unusable

_SD_1 = "stable-diffusion-v1-5/stable-diffusion-v1-5"
_SD_2_TEXT_WIDTH = 1024
_SDXL = "stabilityai/stable-diffusion-xl-base-1.0"
_FLUX = "black-forest-labs/FLUX.1-"
_PREFIXES = {
    "text_encoder": ("cond_stage_model.", "conditioner.embedders.0.", "text_encoders.clip_l."),
    "text_encoder_2": ("conditioner.embedders.1.", "text_encoders.clip_g."),
}


def refuse_lora(path: Path, shapes: Shapes) -> None:
    if any("lora" in key for key in shapes):
        raise unusable(f"{path} is a LoRA; list it under `loras`, and give its model as `model`")


def base_of(path: Path, shapes: Shapes) -> str:
    """The pipeline that has the settings and tokenizers, which no checkpoint holds."""
    denoiser = {key.removeprefix("model.diffusion_model."): each for key, each in shapes.items()}
    if "double_blocks.0.img_attn.qkv.weight" in denoiser and "vector_in.in_layer.bias" in denoiser:
        return _FLUX + ("dev" if "guidance_in.in_layer.bias" in denoiser else "schnell")
    if "input_blocks.0.0.weight" in denoiser:
        if "label_emb.0.0.weight" in denoiser:
            return _SDXL
        # Stable Diffusion 2 comes in two kinds, which the file does not tell apart.
        widths = {each[-1] for key, each in denoiser.items() if key.endswith("attn2.to_k.weight")}
        if _SD_2_TEXT_WIDTH not in widths:
            return _SD_1
    raise unusable(
        f"{path} is not Stable Diffusion 1, SDXL or FLUX.1; set `base` to the pipeline that it "
        "was made from"
    )


def holds(shapes: Shapes, part: str, kind: str) -> bool:
    """Whether the file has the weights of a pipeline's part, whose class is `kind`."""
    if kind == "T5EncoderModel":
        prefixes: tuple[str, ...] = ("text_encoders.t5xxl.",)
    elif kind == "AutoencoderKL":
        prefixes = ("first_stage_model.", "vae.")
    else:
        prefixes = _PREFIXES.get(part, ())
    return part in ("unet", "transformer") or any(key.startswith(prefixes) for key in shapes)


def scheduling(shapes: Shapes) -> dict[str, object]:
    """Empty tensors mark a model that was trained otherwise than its base. It would paint noise."""
    settings: dict[str, object] = {}
    if "v_pred" in shapes:
        settings["prediction_type"] = "v_prediction"
    if "ztsnr" in shapes:
        settings |= {"rescale_betas_zero_snr": True, "timestep_spacing": "trailing"}
    return settings
