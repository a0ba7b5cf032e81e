"""`storycast check`: validates a config without loading a model."""

import argparse
import json
import os
from collections.abc import Iterator

from daemon.cli.options import add_config_arguments, config_from
from daemon.config.load import module_folders
from daemon.config.masked import masked
from daemon.config.schema import Config
from daemon.errors import UsageError
from stages.plugins import require_module


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--json", action="store_true", help="print the resolved config, with secrets masked"
    )


def _missing_files(config: Config) -> Iterator[str]:
    files = {f"mqtt.{k}": getattr(config.mqtt, k) for k in ("ca_file", "cert_file", "key_file")}
    for name, channel in config.channels.items():
        files[f"channels.{name}.read"] = channel.read
        files[f"channels.{name}.video.font"] = channel.video.font
        if channel.music and not os.path.isdir(channel.music.folder):
            yield f"channels.{name}.music.folder: there is no folder {channel.music.folder}"
    for key, path in files.items():
        if path and not (os.path.isfile(path) and os.access(path, os.R_OK)):
            yield f"{key}: there is no readable file {path}"


def _missing_backends(config: Config, folders: list[str]) -> Iterator[str]:
    lists = {f"models.{kind}": specs for kind, specs in config.models}
    for key, specs in (lists | {"moderation.classifier": config.moderation.classifier}).items():
        for index, spec in enumerate(specs):
            try:
                if ":" in spec.backend:
                    require_module(spec.backend, folders)
            except ValueError as error:
                yield f"{key}.{index}.backend: {error}"


def run(args: argparse.Namespace) -> int:
    config = config_from(args)
    source = args.config or "defaults"
    missing = [*_missing_files(config), *_missing_backends(config, module_folders(args.config))]
    if missing:
        raise UsageError("\n".join(f"{source}: {problem}" for problem in missing))
    if args.json:
        print(json.dumps(masked(config), indent=2))
        return 0
    print(f"{source}: valid")
    print(f"channels: {', '.join(config.channels)}")
    for kind, specs in config.models:
        names = (f"{spec.backend} {spec.model or ''}".strip() for spec in specs)
        print(f"{kind}: {', then '.join(names)}")
    return 0
