"""A text backend of your own: it rolls dice instead of running a model.

Put this file beside your config file, and name it there:

    models:
      text: [{backend: "custom_backend:DiceTeller", options: {hero: Odile}}]
"""

import random
from collections.abc import Generator

from stages.backend import Context
from stages.text.protocol import TextJob, TextSpec

# The daemon drops sentences that it has heard before, so the dice need many sides.
DICE = [
    "Today Tonight Later Soon Then Next Meanwhile Afterwards Suddenly Finally",
    "slowly gently proudly secretly happily carefully quickly bravely sleepily politely",
    "found painted mended carried dropped hid borrowed followed polished counted",
    "two three four five six seven eight nine ten twelve",
    "silver crooked tiny humming striped frozen golden dusty wooden glowing",
    "kites lanterns maps drums keys boats ladders teapots compasses bells",
    "by near behind beyond beside past above below around opposite",
    "sea forest castle bridge windmill lighthouse river village meadow mountain",
]


class DiceTeller:
    def __init__(self, spec: TextSpec, context: Context) -> None:
        self.hero = spec.options.get("hero", "Mira")

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        dice = random.Random(job.seed)
        for _ in range(4):
            words = [dice.choice(sides.split()) for sides in DICE]
            yield "{}, {hero} {} {} {} {} {} {} the {}. ".format(*words, hero=self.hero)
