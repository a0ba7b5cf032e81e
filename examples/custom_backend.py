"""A text backend of your own: it rolls dice instead of running a model.

Put this file beside your config file, and name it there:

    models:
      text: [{backend: "custom_backend:DiceTeller", options: {hero: Odile}}]
"""

import random
from collections.abc import Generator

from stages.backend import Context
from stages.text.protocol import TextJob, TextSpec

WHEN = ["At dawn", "By noon", "At dusk", "That night", "In the rain", "Under the stars"]
DEED = ["found", "painted", "mended", "carried", "dropped", "hid", "borrowed", "followed"]
LOOK = ["silver", "crooked", "tiny", "humming", "painted", "frozen", "golden", "dusty", "wooden"]
THING = ["kite", "lantern", "map", "drum", "key", "boat", "ladder", "teapot", "compass", "bell"]
WHERE = ["by the sea", "in the forest", "near the castle", "on the bridge", "past the windmill"]


class DiceTeller:
    def __init__(self, spec: TextSpec, context: Context) -> None:
        self.hero = spec.options.get("hero", "Mira")

    def generate(self, job: TextJob) -> Generator[str, None, None]:
        roll = random.Random(job.seed).choice
        for _ in range(4):
            thing = f"{roll(LOOK)} {roll(THING)}"
            yield f"{roll(WHEN)}, {self.hero} {roll(DEED)} a {thing} {roll(WHERE)}. "
