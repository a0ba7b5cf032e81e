"""`storycast paint`: one scene, given in plain words, as a channel would paint it."""

import argparse
import io
from functools import partial
from pathlib import Path

from PIL import Image

from daemon.app.paint import paint
from daemon.cli.options import (
    add_channel_choice,
    add_config_arguments,
    chosen_channel,
    config_from,
    with_show,
)
from daemon.cli.progress import ProgressLine
from daemon.cli.startup import interrupt_on_sigterm, prepare
from daemon.system.errors import Failure, UsageError
from daemon.system.tasks import run_to_the_end
from stages.segment import Picture

_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}
_MOST_CHARACTERS = 2000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument("scene", metavar="SCENE", help="who does what, where")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .jpg, .png or .webp"
    )
    add_channel_choice(parser)


def _save(output: Path, kind: str, picture: Picture) -> None:
    try:
        if kind == "JPEG":
            output.write_bytes(picture.jpeg)
        else:
            Image.open(io.BytesIO(picture.jpeg)).save(output, kind)
    except OSError as error:
        raise Failure(f"{output} cannot be written: {error.strerror or error}") from None
    print(f"{output}: painted by {picture.backend}")


def run(args: argparse.Namespace) -> int:
    prepare(args)
    config = config_from(args)
    channel, output = chosen_channel(args, config), args.output
    config = with_show(args, config, channel)
    if not 0 < len(args.scene.strip()) <= _MOST_CHARACTERS:
        raise UsageError(f"SCENE must have from 1 to {_MOST_CHARACTERS} characters")
    if not (kind := _FORMATS.get(output.suffix.lower())):
        raise UsageError(f"{output}: the name must end in {', '.join(_FORMATS)}")
    if not output.parent.is_dir():
        raise UsageError(f"{output}: there is no folder {output.parent}")
    interrupt_on_sigterm()
    save = partial(_save, output, kind)
    run_to_the_end(paint(config, channel, args.scene, save, ProgressLine().update))
    return 0
