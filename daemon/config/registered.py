"""Checks names against the backends and outputs that exist, importing none of them."""

import importlib
import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from daemon.config.schema import ChannelSettings
from daemon.config.tree import Key
from daemon.config.values import nearest
from stages.image.problems import USED_BY
from stages.image.protocol import ImageSpec
from stages.moderation.settings import ClassifierSpec
from stages.speech.protocol import SpeechSpec
from stages.text.protocol import TextSpec

KINDS: dict[type[BaseModel], str] = {
    TextSpec: "text",
    ImageSpec: "image",
    SpeechSpec: "speech",
    ClassifierSpec: "moderation",
}
_REMOTE = ("openai", "automatic1111", "comfyui")
_OWN_BACKEND = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*:[^\W\d]\w*")


def built_in_backends(kind: str) -> list[str]:
    return list(importlib.import_module(f"stages.{kind}.backends").BACKENDS)


def check_section(
    model: type[BaseModel], data: Mapping[str, object], folders: Sequence[str]
) -> Iterator[tuple[Key, str]]:
    """Yield problems by their key in the section. The data is not yet validated."""
    if model in KINDS:
        yield from _check_backend(KINDS[model], data)
    elif model is ChannelSettings and isinstance(outputs := data.get("outputs"), list):
        from stages.outputs.registry import check_output

        for index, url in enumerate(outputs):
            try:
                if isinstance(url, str):
                    check_output(url, folders)
                    if url in outputs[:index]:
                        raise ValueError("this output is listed twice; keep one")
            except ValueError as error:
                yield ("outputs", index), str(error)


def _check_backend(kind: str, data: Mapping[str, object]) -> Iterator[tuple[Key, str]]:
    name, url = data.get("backend"), data.get("url")
    if not isinstance(name, str) or _OWN_BACKEND.fullmatch(name):
        return
    known = built_in_backends(kind)
    if name not in known:
        advice = f"{nearest(name, known)} (one of your own is written module:Class)"
        yield ("backend",), f"unknown {kind} backend {name[:40]!r}; {advice}"
    elif name in _REMOTE and not url:
        yield ("url",), f"the {name} backend needs the address of its server"
    elif kind == "moderation" and not data.get("model"):
        yield ("model",), "a classifier needs a model; there is no default"
    elif isinstance(url, str) and not re.match(r"(?i)https?://[^/\s]\S*$", url):
        yield ("url",), "expected an address that starts with http:// or https://"
    for key, users in USED_BY.items() if kind == "image" and name in known else ():
        if name not in users and data.get(key) not in (None, [], "auto"):
            yield (key,), f"the {name} backend has no use for this; it is for {' and '.join(users)}"
