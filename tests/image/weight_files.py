"""Tiny checkpoints, LoRAs and IP-Adapters, in the layouts in which people share real ones."""

import re

import torch
from safetensors.torch import save_file

_UNET = {
    "conv_in": "input_blocks.0.0",
    "conv_norm_out": "out.0",
    "conv_out": "out.2",
    "time_embedding.linear_1": "time_embed.0",
    "time_embedding.linear_2": "time_embed.2",
    "add_embedding.linear_1": "label_emb.0.0",
    "add_embedding.linear_2": "label_emb.0.2",
    # For the two blocks of one layer that `small_unet` has.
    "down_blocks.0.resnets.0": "input_blocks.1.0",
    "down_blocks.0.downsamplers.0.conv": "input_blocks.2.0.op",
    "down_blocks.1.resnets.0": "input_blocks.3.0",
    "down_blocks.1.attentions.0": "input_blocks.3.1",
    "mid_block.resnets.0": "middle_block.0",
    "mid_block.attentions.0": "middle_block.1",
    "mid_block.resnets.1": "middle_block.2",
    "up_blocks.0.resnets.0": "output_blocks.0.0",
    "up_blocks.0.attentions.0": "output_blocks.0.1",
    "up_blocks.0.resnets.1": "output_blocks.1.0",
    "up_blocks.0.attentions.1": "output_blocks.1.1",
    "up_blocks.0.upsamplers.0": "output_blocks.1.2",
    "up_blocks.1.resnets.0": "output_blocks.2.0",
    "up_blocks.1.resnets.1": "output_blocks.3.0",
}
_RESNET = {
    "norm1": "in_layers.0",
    "conv1": "in_layers.2",
    "norm2": "out_layers.0",
    "conv2": "out_layers.3",
    "time_emb_proj": "emb_layers.1",
    "conv_shortcut": "skip_connection",
}
_VAE = {
    r"down_blocks\.(\d)\.resnets": r"down.\1.block",
    r"down_blocks\.(\d)\.downsamplers\.0": r"down.\1.downsample",
    r"up_blocks\.(\d)\.resnets": lambda m: f"up.{3 - int(m[1])}.block",
    r"up_blocks\.(\d)\.upsamplers\.0": lambda m: f"up.{3 - int(m[1])}.upsample",
    r"mid_block\.resnets\.(\d)": lambda m: f"mid.block_{int(m[1]) + 1}",
    r"mid_block\.attentions\.0": "mid.attn_1",
    "group_norm": "norm",
    r"to_out\.0": "proj_out",
    "to_([qkv])": r"\1",
    "conv_norm_out": "norm_out",
}
_OPEN_CLIP = {
    r"text_model\.": "",
    r"embeddings\.position_embedding\.weight": "positional_embedding",
    r"embeddings\.": "",
    "final_layer_norm": "ln_final",
    r"encoder\.layers": "transformer.resblocks",
    "layer_norm": "ln_",
    "fc1": "c_fc",
    "fc2": "c_proj",
    "self_attn": "attn",
}


def _renamed(key, rules):
    for pattern, name in rules.items():
        key = re.sub(pattern, name, key)
    return key


def _unet_key(key):
    return _renamed(_renamed(key, _RESNET) if "resnets" in key else key, _UNET)


def _open_clip(encoder):
    tensors = {_renamed(key, _OPEN_CLIP): each for key, each in encoder.state_dict().items()}
    tensors["text_projection"] = tensors.pop("text_projection.weight").T
    for key in [key for key in tensors if "q_proj" in key]:
        three = [tensors.pop(key.replace("q_proj", f"{each}_proj")) for each in "qkv"]
        tensors[key.replace("q_proj.", "in_proj_")] = torch.cat(three)
    return tensors


def _under(prefix, tensors, rename=str):
    return {prefix + rename(key): each for key, each in tensors.items()}


def write(path, tensors):
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({key: each.detach().contiguous().clone() for key, each in tensors.items()}, path)
    return path


def checkpoint(pipeline):
    """Stable Diffusion or SDXL, with the tensors named as in their makers' own files."""
    tensors = _under("model.diffusion_model.", pipeline.unet.state_dict(), _unet_key)
    vae = _under("first_stage_model.", pipeline.vae.state_dict(), lambda k: _renamed(k, _VAE))
    tensors |= {
        key: each[..., None, None] if "attn_1" in key and each.ndim == 2 else each
        for key, each in vae.items()
    }
    clip = _under("transformer.text_model.", pipeline.text_encoder.state_dict())
    if not hasattr(pipeline, "text_encoder_2"):
        return tensors | _under("cond_stage_model.", clip)
    second = _under("conditioner.embedders.1.model.", _open_clip(pipeline.text_encoder_2))
    return tensors | _under("conditioner.embedders.0.", clip) | second


def lora(pipeline, layout, seed):
    """The file's tensors, and what it adds to each layer's weight at a strength of 1."""
    generator, rank, alpha = torch.Generator().manual_seed(seed), 4, 2.0
    tensors, changes = {}, {}
    two = hasattr(pipeline, "text_encoder_2")
    kohya = {"unet": "unet", "text_encoder": "te1" if two else "te", "text_encoder_2": "te2"}
    for part in kohya if layout == "kohya" else ("unet", "transformer"):
        network = getattr(pipeline, part, None) or torch.nn.Identity()
        for name, layer in network.named_modules():
            if not name.endswith(("to_q", "to_v", "to_out.0", "v_proj", "out_proj", "fc1")):
                continue
            up = torch.randn(layer.out_features, rank, generator=generator) / 3
            down = torch.randn(rank, layer.in_features, generator=generator) / 3
            if layout == "peft":
                tensors |= _under(f"{part}.{name}.lora_", {"A.weight": down, "B.weight": up})
                changes[part, name] = up @ down
                continue
            inner = _unet_key(name) if two else name
            inner = inner if part == "unet" else f"text_model.{name.removeprefix('text_model.')}"
            three = {"lora_down.weight": down, "lora_up.weight": up, "alpha": torch.tensor(alpha)}
            tensors |= _under(f"lora_{kohya[part]}_{inner.replace('.', '_')}.", three)
            changes[part, name] = up @ down * alpha / rank
    return tensors, changes


def image_encoder(folder, width=8):
    from transformers import CLIPVisionConfig, CLIPVisionModelWithProjection

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "image_size": 32, "patch_size": 8}
    config = CLIPVisionConfig(
        num_hidden_layers=2, num_attention_heads=2, projection_dim=width, **sizes
    )
    CLIPVisionModelWithProjection(config).save_pretrained(folder)
    return folder


def ip_adapter(folder, pipeline, strength=0.3):
    """An adapter for that pipeline, with its encoder beside it."""
    image_encoder(folder / "image_encoder")
    if unet := getattr(pipeline, "unet", None):
        width, head = unet.config.cross_attention_dim, "image_proj."
        layers = {
            f"ip_adapter.{number}.to_{each}_ip.weight": (attention.to_k.out_features, width)
            for number, name in enumerate(unet.attn_processors)
            if "attn2" in name and (attention := unet.get_submodule(name.rpartition(".")[0]))
            for each in "kv"
        }
    else:
        width, head = pipeline.transformer.config.joint_attention_dim, "ip_adapter_proj_model."
        inner = pipeline.transformer.inner_dim
        layers = {
            f"double_blocks.0.processor.ip_adapter_double_stream_{each}_proj.{kind}": shape
            for each in "kv"
            for kind, shape in (("weight", (inner, width)), ("bias", (inner,)))
        }
    projection = {
        "proj.weight": torch.randn(4 * width, 8),
        "proj.bias": torch.zeros(4 * width),
        "norm.weight": torch.ones(width),
        "norm.bias": torch.zeros(width),
    }
    tensors = {key: torch.randn(shape) * strength for key, shape in layers.items()}
    return write(folder / "adapter.safetensors", tensors | _under(head, projection))
