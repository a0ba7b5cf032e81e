"""Shows a pipeline the portraits of those in a picture, through an IP-Adapter."""

from collections.abc import Sequence

import torch
from PIL import Image
from transformers import CLIPImageProcessorPil, CLIPVisionModelWithProjection

from stages.image.diffusion_clone import Pipeline, denoiser
from stages.image.diffusion_files import AdapterFiles, variant_of
from stages.image.weight_files import read_shapes, unusable

_LATENT_CELL = 8


def takes_several(pipeline: Pipeline) -> bool:
    """Only a UNet can keep each portrait to its own part of the picture."""
    return hasattr(pipeline, "unet")


def _require_its_encoder(files: AdapterFiles, encoder: CLIPVisionModelWithProjection) -> None:
    shapes, config = read_shapes(files.weights), encoder.config
    for key, width in (
        ("image_proj.proj.weight", config.projection_dim),
        ("ip_adapter_proj_model.proj.weight", config.projection_dim),
        ("image_proj.proj_in.weight", config.hidden_size),
        ("image_proj.proj.0.weight", config.hidden_size),
    ):
        if key in shapes and shapes[key][-1] != width:
            raise unusable(
                f"{files.weights} reads {shapes[key][-1]} values, but {files.encoder} gives "
                f"{width}; set `ip_adapter.encoder` to the one that it was trained with"
            )


def install_adapter(pipeline: Pipeline, files: AdapterFiles, dtype: torch.dtype) -> None:
    kind = type(pipeline).__name__
    if not hasattr(pipeline, "load_ip_adapter") or not (
        takes_several(pipeline) or kind == "FluxPipeline"
    ):
        raise unusable(f"there is no IP-Adapter for {kind} here; remove `ip_adapter`")
    encoder = CLIPVisionModelWithProjection.from_pretrained(
        files.encoder, dtype=dtype, variant=variant_of(files.encoder, ["."])
    )
    _require_its_encoder(files, encoder)
    side = encoder.config.image_size
    processor = CLIPImageProcessorPil(size=side, crop_size=side)
    pipeline.register_modules(image_encoder=encoder, feature_extractor=processor)
    try:
        pipeline.load_ip_adapter(
            str(files.weights.parent),
            subfolder="",
            weight_name=files.weights.name,
            local_files_only=True,
        )
    except (ValueError, LookupError, RuntimeError, UnboundLocalError) as error:
        detail = f"{files.weights} is not an IP-Adapter for this {kind}; correct `ip_adapter`"
        raise unusable(f"{detail} ({str(error)[:200]})", "load_failed") from error
    denoiser(pipeline).eval()


def show(
    pipeline: Pipeline,
    portraits: Sequence[Image.Image | None],
    strength: float,
    size: tuple[int | None, int | None],
) -> dict[str, object]:
    """Set the strength on a clone, and return the arguments for its next call.

    `portraits` go from left to right. `None` keeps a place for someone who has none.
    """
    places = [at for at, portrait in enumerate(portraits) if portrait]
    pipeline.set_ip_adapter_scale(float(strength) if places else 0.0)
    # Once it has an adapter, a pipeline refuses a call without a picture.
    pictures = [portraits[at] for at in places] or [Image.new("RGB", (64, 64))]
    if len(portraits) < 2 or not places:
        return {"ip_adapter_image": pictures}
    # Without masks, everyone would get a blend of all the faces.
    width, height = ((side or 512) // _LATENT_CELL for side in size)
    columns = torch.arange(width) * len(portraits) // width
    masks = torch.stack([(columns == at).float().expand(height, -1) for at in places])
    return {
        "ip_adapter_image": [pictures],
        "cross_attention_kwargs": {"ip_adapter_masks": [masks[None]]},
    }
