"""Prompts such as a channel sends. Those of the trial take no part in the calibration."""

from stages.image.protocol import ImageJob

_STORYBOOK = "storybook illustration, soft light"

CALIBRATION = [
    ImageJob(scene, style, seed=seed)
    for seed, (scene, style) in enumerate(
        [
            ("Mira climbed the lighthouse at night while the sea roared below", _STORYBOOK),
            ("A red fox crossed the snow with a letter in its mouth, at noon", _STORYBOOK),
            ("The old baker's face glowed by the oven as she told them everything", _STORYBOOK),
            ("Camels rested in the desert under a burning sunset", "oil painting, vivid colours"),
            ("Rain fell on the neon streets of the city at dusk", "film still, deep shadows"),
            ("Two children lost their way in the foggy forest", "ink drawing on white paper"),
            ("The ship drifted among the stars, far from any planet", "science fiction cover"),
            ("Nobody answered, so he walked over the green hills all day", ""),
        ]
    )
]

TRIAL = [
    ImageJob(scene, style, seed=seed)
    for seed, (scene, style) in enumerate(
        [
            ("At sunset the fishermen pulled their boats out of the sea", _STORYBOOK),
            ("An owl watched the sleeping village from the forest all night", _STORYBOOK),
            ("The girl opened the parcel on the kitchen table and laughed", _STORYBOOK),
            ("A dragon circled the white mountains on a clear day", "watercolour, pale washes"),
            ("The detective waited under the only lamp on the bridge", "noir, black and white"),
            ("Lanterns lit the crowded market in the hills at dusk", "woodblock print"),
        ],
        start=100,
    )
]
