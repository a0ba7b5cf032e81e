"""Paint a contact sheet of `sketch` pictures: python scripts/sketch_gallery.py -o sheet.jpg"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from stages.backend import Context
from stages.image.protocol import ImageJob, ImageSpec, Shot
from stages.image.sketch import Sketch

SCENES = (
    "At sunset a fox brought the girl a letter, and gulls circled the lighthouse.",
    "A grandmother and a boy laughed over a cake in the kitchen at noon.||close",
    "The detective and a black cat waited under a street lamp in the night rain.|noir",
    "Two robots found a telescope on the moon.||medium",
    "A wizard showed an owl a map in the library at night.||medium",
    "A turtle, an octopus and a mermaid found a pearl under the sea.",
    "A panda sold a melon to a goat in a blue apron at the market in the morning.||medium",
    "A mole and a hedgehog in a red cap shared a teapot in the burrow.||insert",
    "A knight walked with a green dragon past the castle by the lake at dawn.",
    "A pirate and a parrot stood on the deck at sunset with a compass.||medium",
    "The aurora shone on the glacier, the cabin, a polar bear and a penguin.",
    "A nurse brought an old man a bouquet in the ward in the afternoon.||medium",
)
WIDTH, HEIGHT, GAP = 640, 360, 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=SCENES, help='"scene|style|framing"')
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    sketch = Sketch(ImageSpec(backend="sketch"), Context())
    columns = min(3, len(args.scenes))
    rows = -(-len(args.scenes) // columns)
    size = (columns * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP)
    sheet = Image.new("RGB", size, "white")
    for index, text in enumerate(args.scenes):
        scene, style, framing, *_ = f"{text}||".split("|")
        shot = Shot(framing=framing or "wide", world=str(args.seed))
        pixels = sketch.paint(ImageJob(scene, style, seed=args.seed + index, shot=shot))
        picture = Image.fromarray(np.uint8(pixels * 255 + 0.5)).resize((WIDTH, HEIGHT))
        row, column = divmod(index, columns)
        sheet.paste(picture, (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
    sheet.save(args.output, quality=88)


if __name__ == "__main__":
    main()
