"""The colours of one picture. Everything takes its colour from the sky, so all of it agrees."""

import random
from dataclasses import dataclass, replace

import numpy as np

from stages.backend import Floats
from stages.image.sketch.scene import Scene

# Zenith, middle sky, horizon, sunlight; then far, middle and nearest land.
_SCHEMES = {
    "dawn": (
        "6683bd e6aebd ffe2b8 fff4d8 b7a3c6 5f6b9e 1f274a",
        "5f9db4 c9d3c4 ffd9a3 fff6d8 9db8b8 477886 14303f",
        "8b7fc0 f2b3b0 ffe9c4 fff8e2 cfa6bd 75659b 2a2448",
    ),
    "day": (
        "3488cf 86c6e8 e6f4ea fffbe2 93bfd6 3f8391 11353f",
        "35a0bd 9adadc fbf3d0 fffce8 95c7c4 3f8c82 12383a",
        "4f86d6 a5cdf0 fdeedd fffaea a3bbde 4d7fa3 162f49",
    ),
    "sunset": (
        "4a3778 e2647a ffc46e fff0b8 d27a80 7a3a68 23142f",
        "2c5877 e58f6e ffd98a fff4c8 cf8f78 6b4a62 1c1a30",
        "a03f5c f3824f ffd77d fff3c0 e58a5e 933a4a 2e1228",
    ),
    "dusk": (
        "1d2460 6a56a0 f5a38f ffe0bd 8269a3 3b3673 12132f",
        "12335a 39739a f0bd9a ffe8c8 60809f 26466d 0b172e",
        "2a1c58 8a4b94 fa9b96 ffdcc4 94609c 47306f 160f2e",
    ),
    "night": (
        "0c1640 1f3d7c 5b8ebb e6f0ff 3f669d 1e3568 0a112c",
        "08203c 14506c 55a5a5 e8fbee 347a8a 16455e 071827",
        "16134a 39348a 8a7cc4 f2eaff 5c57a3 2c2a6c 0e0d2c",
    ),
    "space": (
        "120c38 47217c e06a9a ffe0d8 9a4a94 4c266e 150c2e",
        "071a38 12527a 5fd6c0 e4fff4 3591a0 1b4a74 09142e",
        "1a0f38 66295e f79a62 ffeccb b85c62 5e2a54 1a0d26",
        "0a1244 2f3f9e 8fb4f5 f0f4ff 6675cc 33358a 0f0f33",
    ),
    "moon": (
        "04061a 0b1232 242e58 f4f6ff d0d2dc 9498ac 3c4058",
        "060618 10122e 2c2c54 f8f6ff d4d2d8 9a98a8 403e54",
    ),
    "mars": (
        "3a2038 a85c48 f0b488 fff0dc dc8c60 a84c34 3c1818",
        "30203c 9c5850 f4bc94 fff0dc d88458 a04430 381418",
    ),
    "underwater": (
        "48c0dc 2890c0 1c68a4 e8fcff 2c80b0 1c5888 0c2c50",
        "58ccd0 2c9cb8 1c709c e8fff8 2c88a8 1c6080 0c3048",
    ),
    "noir": (
        "151e2c 3c4c62 a4b4c0 eef1f0 687a8c 303c4d 0b0e14",
        "11222a 345860 a2c0ba ebf0e4 618584 29434a 091013",
        "1d1b28 504858 c4b0a2 f2eadc 80747c 3b3644 0e0c12",
    ),
}
_DAYLIGHT = {
    "dawn": 0.36,
    "day": 0.75,
    "sunset": 0.16,
    "dusk": 0.12,
    "night": 0.1,
    "underwater": 0.5,
}
_DAYLIGHT |= {"moon": 0.6, "mars": 0.4}
_GLOOM = {"rain": 0.45, "storm": 0.7, "fog": 0.35, "snow": 0.3}
_GROUND = {"spring": "8cc65e", "summer": "6fb04c", "autumn": "d1a044", "winter": "f2f7ff"}
_LEAVES = {"spring": "f3a9bd", "summer": "3d8f4e", "autumn": "e2702c", "winter": "c6dbe6"}


def rgb(code: str) -> Floats:
    return np.array(list(bytes.fromhex(code)), np.float32) / np.float32(255)


def mix(first: Floats, second: Floats, share: float) -> Floats:
    return (first + (second - first) * share).astype(np.float32)


WARM = rgb("ffc562")
FLAME = rgb("fff1bf")
WHITE = rgb("ffffff")


@dataclass(frozen=True)
class Palette:
    zenith: Floats
    sky: Floats
    horizon: Floats
    light: Floats
    far: Floats
    middle: Floats
    ink: Floats
    ground: Floats
    leaves: Floats
    daylight: float
    """How much of a thing's own colour shows."""
    colourful: float

    def land(self, near: float, own: Floats | None = None) -> Floats:
        """The colour of land from the horizon (0) to the viewer's feet (1)."""
        if near < 0.5:
            air = mix(self.far, self.middle, near * 2)
        else:
            air = mix(self.middle, self.ink, near * 2 - 1)
        if own is None:
            return air
        share = self.daylight * min(1, 0.15 + near * 2.2) * min(1, 2.5 * (1.05 - near))
        return mix(air, own * (1.08 - 0.55 * near**2), share)

    def lit(self, code: str) -> Floats:
        """A painted or furred thing, which keeps enough of its colour to be known at night."""
        return self.toned(rgb(code)[:, None, None], self.daylight)[:, 0, 0]

    def toned(self, planes: Floats, daylight: float) -> Floats:
        """Three planes of colour, as they look in this light."""
        if self.colourful < 1:
            planes = mix(planes.mean(axis=0, keepdims=True), planes, self.colourful)
        gain = mix(mix(self.horizon, WHITE, 0.5) * np.float32(0.72), WHITE, daylight)
        air = self.middle * np.float32(0.28 * (1 - daylight))
        return planes * gain[:, None, None] + air[:, None, None]

    def indoors(self, dark: bool) -> "Palette":
        """Lamplight, with some of the sky's colour in the shadows."""
        return replace(
            self,
            horizon=rgb("ffc890" if dark else "ffe8c8") if self.colourful == 1 else self.horizon,
            middle=mix(self.middle, rgb("503048"), 0.5),
            daylight=0.36 if dark else 0.95,
        )

    @property
    def haze(self) -> Floats:
        return mix(self.horizon, self.far, 0.3)

    @property
    def snow(self) -> Floats:
        return mix(mix(self.horizon, self.far, 0.25), WHITE, 0.2 + self.daylight)


def choose_palette(scene: Scene, rng: random.Random) -> Palette:
    scheme = scene.body or (scene.terrain if scene.terrain in _SCHEMES else scene.time)
    daylight = _DAYLIGHT.get(scheme, 0.05)
    schemes = _SCHEMES["noir" if scene.mood == "noir" else scheme]
    first, second = ([rgb(code) for code in s.split()] for s in rng.sample(schemes, 2))
    share = rng.uniform(0, 0.25)
    colours = [mix(a, b, share) for a, b in zip(first, second, strict=True)]
    if scene.mood == "noir":
        colours = [colour ** np.float32(1 - 0.6 * daylight) for colour in colours]
        daylight = 0.03
    gloom = _GLOOM.get(scene.weather, 0) * (0.3 if scene.mood == "noir" else 1)
    slate = rgb("78a8e8") if scene.weather == "storm" else rgb("c8e2ff") * 1.12
    colours = [mix(colour, colour.mean() * slate, gloom) for colour in colours]
    if scene.mood == "soft":
        colours = [mix(colour, rgb("ffd8ec"), 0.04 + 0.3 * colour.mean()) for colour in colours]
    zenith, sky, horizon, light, far, middle, ink = colours
    ground, leaves = rgb(_GROUND[scene.season]), rgb(_LEAVES[scene.season])
    if scene.terrain == "desert":
        ground, leaves = rgb("f2b263"), rgb("4f8a58")
    if scene.body:
        ground = far
    return Palette(
        zenith, sky, horizon, light, far, middle, ink, ground, leaves,
        daylight=daylight * (1 - 0.7 * gloom),
        colourful=0.15 if scene.mood == "noir" else 1,
    )  # fmt: skip
