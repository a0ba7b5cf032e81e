"""A ComfyUI workflow in API format, and where each job's values go in it."""

import copy
import json
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from stages.image.protocol import ImageSpec
from stages.image.schedulers import SCHEDULERS
from stages.image.sizes import shaped
from stages.runtime.textfile import read_text

Graph = dict[str, dict[str, Any]]
"""Each node's `class_type` and `inputs`. An input is a value, or a link: `[node, output]`."""
_Field = tuple[str, str]

_MAX_BYTES = 2_000_000
_MARKS = re.compile(r"%(prompt|negative)%")
_PIXELS = re.compile(r" *[1-9]\d{0,4}(\.0)? *")
_TEXTS = ("text", "text_g", "text_l", "clip_l", "clip_g", "t5xxl", "prompt")
_SEEDS = ("seed", "noise_seed")


def _node(kind: str, **inputs: object) -> dict[str, Any]:
    return {"class_type": kind, "inputs": inputs}


def _built_in(spec: ImageSpec) -> Graph:
    if not spec.model:
        raise ValueError("comfyui needs a `workflow`, or as `model` a checkpoint on its server")
    graph, last = {"model": _node("CheckpointLoaderSimple", ckpt_name=spec.model)}, "model"
    for number, lora in enumerate(spec.loras):
        graph[f"lora{number}"] = _node(
            "LoraLoader",
            model=[last, 0],
            clip=[last, 1],
            lora_name=lora.model,
            strength_model=lora.weight,
            strength_clip=lora.weight,
        )
        last = f"lora{number}"
    return graph | {
        "prompt": _node("CLIPTextEncode", clip=[last, 1], text=""),
        "negative": _node("CLIPTextEncode", clip=[last, 1], text=""),
        "canvas": _node("EmptyLatentImage", width=1024, height=1024, batch_size=1),
        "sampler": _node(
            "KSampler",
            model=[last, 0],
            positive=["prompt", 0],
            negative=["negative", 0],
            latent_image=["canvas", 0],
            seed=0,
            steps=25,
            cfg=6.0,
            sampler_name="dpmpp_2m",
            scheduler="karras",
            denoise=1.0,
        ),
        "decode": _node("VAEDecode", samples=["sampler", 0], vae=["model", 2]),
        "picture": _node("SaveImage", images=["decode", 0], filename_prefix="storycast"),
    }


def _from_file(spec: ImageSpec) -> Graph:
    assert spec.workflow
    if spec.loras:
        raise ValueError("`loras` are for the built-in workflow; put them in your own")
    try:
        graph = json.loads(read_text(spec.workflow, _MAX_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{spec.workflow} is not JSON: {error}") from None
    nodes = [*graph.values()] if isinstance(graph, dict) else []
    if not nodes or not all(
        isinstance(node, dict)
        and isinstance(node.get("class_type"), str)
        and isinstance(node.get("inputs"), dict)
        for node in nodes
    ):
        raise ValueError(f"{spec.workflow} is not in API format; in ComfyUI, use Export (API)")
    return dict(graph)


class Workflow:
    def __init__(self, spec: ImageSpec) -> None:
        """Raise `ValueError` with the reason and the cure."""
        self._graph = _from_file(spec) if spec.workflow else _built_in(spec)
        self.outputs = self._keep_nothing()
        """The nodes that saved a picture."""
        self._marked = [
            (name, key)
            for name, node in self._graph.items()
            for key, value in node["inputs"].items()
            if isinstance(value, str) and _MARKS.search(value)
        ]
        marks = {mark for field in self._marked for mark in _MARKS.findall(self._value(field))}
        prompts = self._texts_behind("positive") or self._texts_behind("conditioning")
        if not prompts and "prompt" not in marks:
            raise ValueError(f"{spec.workflow} shows no place for the scene; write %prompt% in one")
        self._prompts = set() if "prompt" in marks else prompts
        # A negative prompt may be the positive one, zeroed.
        negatives = self._texts_behind("negative") - prompts
        self._negatives = set() if "negative" in marks else negatives
        self._canvases = [
            name
            for name, _ in self._fields("width")
            if re.match("Empty.*Latent", self._graph[name]["class_type"])
            and (name, "height") in self._fields("height")
        ]
        self._sized = bool(spec.width or spec.height)
        self._apply(spec)
        for name, side in product(self._canvases, ("width", "height")):
            if not _PIXELS.fullmatch(size := str(self._value((name, side)))):
                raise ValueError(f"{spec.workflow}: node {name} needs a {side} in pixels: {size!r}")

    def _value(self, field: _Field) -> Any:
        return self._graph[field[0]]["inputs"][field[1]]

    def _fields(self, *keys: str) -> list[_Field]:
        """The inputs of those names that hold a value of their own."""
        return [
            (name, key)
            for name, node in self._graph.items()
            for key in keys
            if isinstance(node["inputs"].get(key), str | int | float)
        ]

    def _sources(self, name: str, *keys: str) -> Iterator[str]:
        for key, value in self._graph[name]["inputs"].items():
            linked = isinstance(value, list) and value and str(value[0]) in self._graph
            if linked and re.fullmatch("|".join(keys), key):
                yield str(value[0])

    def _texts_behind(self, side: str) -> set[_Field]:
        waiting = [source for name in self._graph for source in self._sources(name, side)]
        seen = set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                waiting += self._sources(name, side, "conditioning.*")
        texts = (field for field in self._fields(*_TEXTS) if field[0] in seen)
        return {field for field in texts if isinstance(self._value(field), str)}

    def _apply(self, spec: ImageSpec) -> None:
        """What the entry sets outranks the file. Nothing that it sets is dropped in silence."""
        scheduler = SCHEDULERS[spec.scheduler] if spec.scheduler else None
        width, height = spec.width or spec.height, spec.height or spec.width
        for setting, value, fields in (
            ("model", spec.model, self._fields("ckpt_name") or self._fields("unet_name")),
            ("steps", spec.steps, self._fields("steps")),
            ("guidance", spec.guidance, self._fields("guidance") or self._fields("cfg")),
            ("scheduler", scheduler and scheduler.comfy_sampler, self._fields("sampler_name")),
            ("scheduler", scheduler and scheduler.comfy_scheduler, self._fields("scheduler")),
            ("width", width, [(name, "width") for name in self._canvases]),
            ("height", height, [(name, "height") for name in self._canvases]),
        ):
            if value is not None and not fields:
                raise ValueError(f"{spec.workflow} has no place for `{setting}`; remove that key")
            for name, key in fields if value is not None else ():
                self._graph[name]["inputs"][key] = value
        for name, key in self._fields("batch_size"):
            if name in self._canvases:
                self._graph[name]["inputs"][key] = 1

    def _keep_nothing(self) -> list[str]:
        """Thousands of pictures a day would bury the owner's own in the output folder."""
        saving = [name for name, node in self._graph.items() if node["class_type"] == "SaveImage"]
        for name in saving:
            images = self._graph[name]["inputs"].get("images")
            self._graph[name] = _node("PreviewImage", images=images)
        return saving

    def filled(self, prompt: str, negative: str, seed: int, aspect: float | None) -> Graph:
        graph = copy.deepcopy(self._graph)
        texts = {"prompt": prompt, "negative": negative}
        for name, key in self._marked:
            graph[name]["inputs"][key] = _MARKS.sub(lambda m: texts[m[1]], self._value((name, key)))
        for name, key in self._prompts:
            graph[name]["inputs"][key] = prompt
        for name, key in self._negatives:
            inputs = graph[name]["inputs"]
            inputs[key] = ", ".join(filter(None, (inputs[key].strip(), negative)))
        for name, key in self._fields(*_SEEDS):
            graph[name]["inputs"][key] = seed
        # Another node with a size of its own, such as an upscaler, would stretch a new shape.
        if aspect and not self._sized and len(self._fields("width")) == len(self._canvases) == 1:
            canvas = graph[self._canvases[0]]["inputs"]
            area = int(float(canvas["width"]) * float(canvas["height"]))
            canvas["width"], canvas["height"] = shaped(area, aspect)
        return graph
