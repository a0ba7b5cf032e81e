"""Looks for the files and modules that a valid config names, and reads its books."""

import os
from collections.abc import Iterator, Sequence

from daemon.config.schema import Config
from stages.books.shelf import Shelf
from stages.image.artwork import read_artwork
from stages.image.problems import file_problems
from stages.runtime.plugins import require_module


def _files(config: Config) -> Iterator[tuple[str, str]]:
    files = {f"mqtt.{k}": getattr(config.mqtt, k) for k in ("ca_file", "cert_file", "key_file")}
    for key, persona in config.personas("read").items():
        if persona.read:
            yield from ((f"{key}.read", each) for each in Shelf(persona.read).problems())
    for name, channel in config.channels.items():
        files[f"channels.{name}.video.font"] = channel.video.font
        if channel.music and not os.path.isdir(channel.music.folder):
            yield f"channels.{name}.music.folder", f"there is no folder {channel.music.folder}"
    # A model on Ray reads the files of another machine.
    for at, spec in enumerate(config.models.image):
        if spec.url or not (config.ray and config.ray.placement("image")):
            yield from ((f"models.image.{at}.{key}", why) for key, why in file_problems(spec))
    for key, path in files.items():
        if path and not (os.path.isfile(path) and os.access(path, os.R_OK)):
            yield key, f"there is no readable file {path}"


def _artwork(config: Config) -> Iterator[tuple[str, str]]:
    paths = {f"channels.{name}.logo": channel.logo for name, channel in config.channels.items()}
    for part in ("cast", "backdrops"):
        for key, persona in config.personas(part).items():
            drawn = enumerate(getattr(persona, part))
            paths |= {f"{key}.{part}.{at}.picture": one.picture for at, one in drawn}
    for key, path in paths.items():
        try:
            if path:
                read_artwork(path)
        except ValueError as error:
            yield key, str(error)


def _backends(config: Config, folders: Sequence[str]) -> Iterator[tuple[str, str]]:
    lists = {f"models.{kind}": specs for kind, specs in config.models}
    for key, specs in (lists | {"moderation.classifier": config.moderation.classifier}).items():
        for index, spec in enumerate(specs):
            try:
                if ":" in spec.backend:
                    require_module(spec.backend, folders)
            except ValueError as error:
                yield f"{key}.{index}.backend", str(error)


def missing(config: Config, folders: Sequence[str]) -> list[tuple[str, str]]:
    """Each key, with what it lacks."""
    return [*_files(config), *_artwork(config), *_backends(config, folders)]
