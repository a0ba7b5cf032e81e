"""Runs a Stable Diffusion safety checker on the pictures of any pipeline."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from stages.backend import Floats
from stages.faults import Cause, Fault


class SafetyChecker:
    def __init__(self, network: Any, processor: Any) -> None:
        self._network = network
        self._processor = processor

    @classmethod
    def load(cls, folder: Path, device: torch.device, dtype: torch.dtype) -> "SafetyChecker":
        from diffusers.pipelines.stable_diffusion.safety_checker import (
            StableDiffusionSafetyChecker,
        )
        from transformers import CLIPImageProcessorPil

        network = StableDiffusionSafetyChecker.from_pretrained(folder, dtype=dtype)
        has_own = (folder / "preprocessor_config.json").exists()
        processor = CLIPImageProcessorPil.from_pretrained(folder) if has_own else None
        return cls(network.to(device), processor or CLIPImageProcessorPil())

    def move(self, device: torch.device, dtype: torch.dtype) -> None:
        self._network.to(device, dtype)

    def check(self, pixels: Floats) -> None:
        picture = Image.fromarray(np.round(pixels.clip(0, 1) * 255).astype(np.uint8))
        seen = self._processor([picture], return_tensors="pt").pixel_values
        seen = seen.to(self._network.device, self._network.dtype)
        with torch.inference_mode():
            # It blanks the pictures that it is given, so it gets a stand-in.
            _, flags = self._network(clip_input=seen, images=np.zeros((1, 1, 1, 3)))
        if any(flags):
            raise Fault("filtered", "the safety checker withheld the picture", Cause.FILTERED)
