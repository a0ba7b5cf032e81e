"""Runs a pipeline on a card that is too small for it, by lending it the weights in turns.

The offloading of diffusers moves the weights themselves, which template and clone share. Here they
stay in main memory, and a clone's layers get a copy for as long as they work. Nothing is copied
back, and a call that fails leaves the template as it was.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial, update_wrapper
from typing import Any, Literal

import torch
from accelerate.utils import send_to_device
from torch.nn import Module, ModuleList, Parameter

Offload = Literal["off", "model", "layers"]

_GIB = 2**30
# An estimate: a VAE holds about five full-size maps of 256 channels as it decodes.
_VALUES_FOR_A_PIXEL = 5 * 256
_LEAST_BLOCKS = 16
_TILE_PIXELS = 512


def _bytes(module: Module) -> int:
    return sum(each.nbytes for each in module.parameters())


def free_bytes(device: torch.device) -> int | None:
    """`None` for a device that has no memory of its own."""
    if device.type != "cuda":
        return None
    unused = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return torch.cuda.mem_get_info(device)[0] + unused


def choose_offload(
    wanted: Offload | Literal["auto"], parts: Mapping[str, Module], pixels: int, free: int | None
) -> Offload:
    if free is None:
        return "off"
    if wanted != "auto":
        return wanted
    sizes = [_bytes(each) for each in parts.values()]
    width = next(parts["vae"].parameters()).element_size() if "vae" in parts else 2
    work = max(_GIB, pixels * _VALUES_FOR_A_PIXEL * width)
    if sum(sizes) + work <= free:
        return "off"
    # The denoiser has left the card by the time that the VAE needs its room.
    return "model" if max(max(sizes) + _GIB, work) <= free else "layers"


def decode_in_tiles(vae: Any) -> None:
    if type(vae).__name__ == "AutoencoderKL":
        vae.enable_tiling()
        vae.tile_sample_min_size = _TILE_PIXELS
        vae.tile_latent_min_size = _TILE_PIXELS >> len(vae.config.block_out_channels) - 1


def _blocks(module: Module, most_bytes: float) -> Iterator[Module]:
    """The members of its lists, and theirs where they are large.

    Not each layer: some read a neighbour's weights without calling it.
    """
    for child in module.children():
        listed = isinstance(module, ModuleList) and not isinstance(child, ModuleList)
        if listed:
            yield child
        if not listed or _bytes(child) > most_bytes:
            yield from _blocks(child, most_bytes)


def _own_layers(module: Module, blocks: set[Module]) -> Iterator[Module]:
    yield module
    for child in module.children():
        if child not in blocks:
            yield from _own_layers(child, blocks)


class _Loan:
    """Weights that come and go together."""

    def __init__(self, layers: Iterable[Module], device: torch.device) -> None:
        self._device = device
        self._places = [
            (layer, name, tensor)
            for layer in layers
            for named in (layer.named_parameters, layer.named_buffers)
            for name, tensor in named(recurse=False)
        ]

    def lend(self, *_: object) -> None:
        copies: dict[int, torch.Tensor] = {}
        for layer, name, tensor in self._places:
            if id(tensor) not in copies:  # Two layers may share one.
                copy = tensor.detach().to(self._device, copy=True)
                is_weight = isinstance(tensor, Parameter)
                copies[id(tensor)] = Parameter(copy, requires_grad=False) if is_weight else copy
            setattr(layer, name, copies[id(tensor)])

    def take_back(self, *_: object) -> None:
        for layer, name, tensor in self._places:
            setattr(layer, name, tensor)


class Lender:
    """Keeps one of a clone's networks on the device at a time: all of it, or block by block."""

    def __init__(self, networks: Iterable[Module], offload: Offload, device: torch.device) -> None:
        self._device = device
        self._lent: _Loan | None = None
        for network in networks:
            most_bytes = _bytes(network) / _LEAST_BLOCKS
            blocks = set(_blocks(network, most_bytes) if offload == "layers" else ())
            for block in blocks:
                loan = _Loan(_own_layers(block, blocks), device)
                block.register_forward_pre_hook(loan.lend)
                block.register_forward_hook(loan.take_back, always_call=True)
            rest = _Loan(_own_layers(network, blocks), device)
            for way_in in ("forward", "decode"):
                if method := getattr(network, way_in, None):
                    entry = update_wrapper(partial(self._enter, rest, method), method)
                    setattr(network, way_in, entry)

    def _enter(self, loan: _Loan, method: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if loan is not self._lent:
            self.take_back()
            self._lent = loan
            loan.lend()
        return method(*send_to_device(args, self._device), **send_to_device(kwargs, self._device))

    def take_back(self) -> None:
        if self._lent:
            self._lent.take_back()
        self._lent = None
