"""Paint a contact sheet of `sketch` pictures: python scripts/sketch_gallery.py -o sheet.jpg"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from stages.backend import Context
from stages.image.protocol import ImageJob, ImageSpec
from stages.image.sketch import Sketch

SCENES = (
    "At sunset a fox brought the girl a letter, and gulls circled the lighthouse.",
    "An owl and a rabbit hung lanterns in the moonlit wood.|pastel",
    "The detective and a cat waited under a street lamp in the night rain.|noir",
    "The captain and her robot watched the starship cross the alien planet.",
    "A deer stood by the lake at dawn, and a boat drifted past the castle.",
    "A balloon rose over the windmill and the summer meadow at noon.",
    "The aurora shone on the glacier, the cabin and a bear.",
    "A train crossed the mountains on an autumn morning.",
    "A whale followed the ship over the sea at dusk.",
    "A traveller lit a campfire in the desert at sunset.",
    "Snow fell on the village that evening as a dragon passed the tower.",
    "The girl and her dog looked out of the cave at sunrise.",
)
WIDTH, HEIGHT, GAP = 640, 360, 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=SCENES, help='"scene" or "scene|style"')
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    sketch = Sketch(ImageSpec(backend="sketch"), Context())
    columns = min(3, len(args.scenes))
    rows = -(-len(args.scenes) // columns)
    size = (columns * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP)
    sheet = Image.new("RGB", size, "white")
    for index, text in enumerate(args.scenes):
        scene, _, style = text.partition("|")
        pixels = sketch.paint(ImageJob(scene, style, seed=args.seed + index))
        picture = Image.fromarray(np.uint8(pixels * 255 + 0.5)).resize((WIDTH, HEIGHT))
        row, column = divmod(index, columns)
        sheet.paste(picture, (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
    sheet.save(args.output, quality=88)


if __name__ == "__main__":
    main()
