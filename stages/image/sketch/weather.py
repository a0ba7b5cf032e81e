"""What is in the air: lightning behind the land, the rest in front of it."""

from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import FLAME, WARM, WHITE, mix
from stages.image.sketch.plants import LEAF
from stages.image.sketch.shapes import Shape, disc, place, polygon, stroke


def paint_lightning(e: Easel) -> None:
    if e.scene.weather != "storm":
        return
    bolt = [(e.sun[0], 0.16)]
    while bolt[-1][1] < e.horizon:
        x, y = bolt[-1]
        bolt.append((x + e.rng.uniform(-0.03, 0.03), y + e.rng.uniform(0.02, 0.045)))
    x, y = bolt[3]
    fork = [(x, y)] + [(x + i * 0.025 + e.rng.gauss(0, 0.01), y + i * 0.03) for i in range(1, 5)]
    e.canvas.glow(x, y, 0.2, e.palette.light, 0.45, 1.2)
    e.canvas.fill(stroke(bolt, 0.007, 0.002) + stroke(fork, 0.004, 0), WHITE)


def paint_air(e: Easel) -> None:
    """Fog and shafts of sun, which lie between the landscape and the figures."""
    if e.scene.weather == "fog":
        for drop, depth in ((-0.1, 0.09), (0.06, 0.05), (0.2, 0.06)):
            e.canvas.mist(e.horizon + drop, depth, e.palette.horizon, 0.5)
    elif e.scene.terrain in ("forest", "cave") and e.scene.weather in ("clear", "clouds"):
        shafts: Shape = []
        for index in range(-3, 4):
            x = e.sun[0] + (index + e.rng.uniform(-0.3, 0.3)) * 0.3
            shafts += polygon(e.sun, (x, 0.9), (x + e.rng.uniform(0.05, 0.16), 0.9))
        e.canvas.fill(shafts, e.palette.light, 0.1 if e.dark else 0.2, fade=True)


def paint_weather(e: Easel) -> None:
    scene = e.scene
    if scene.terrain in ("space", "underwater"):
        return
    if scene.weather in ("rain", "storm"):
        _rain(e)
    elif scene.weather == "snow":
        _snow(e)
    elif scene.place and scene.place.floor:
        return
    elif scene.terrain in ("forest", "hills", "lake", "village") and scene.season != "winter":
        if e.dark:
            _fireflies(e)
        elif scene.season != "summer":
            _leaves(e)


def _rain(e: Easel) -> None:
    slant = e.facing * (0.45 if e.scene.weather == "storm" else 0.18)
    for count, long, half, alpha in ((420, 0.035, 0.0003, 0.2), (90, 0.07, 0.0007, 0.3)):
        drops: Shape = []
        for _ in range(count):
            x, y = e.anywhere(), e.rng.uniform(-0.05, 1)
            end = x + slant * long
            drops += polygon((x, y), (end - half, y + long), (end + half, y + long))
        e.canvas.fill(drops, e.rim, alpha)


def _snow(e: Easel) -> None:
    for count, radius, alpha in ((420, 0.0016, 0.6), (110, 0.0036, 0.8)):
        flakes: Shape = []
        for _ in range(count):
            flakes += disc(e.anywhere(), e.rng.random(), radius * e.rng.uniform(0.6, 1.2))
        e.canvas.fill(flakes, WHITE, alpha)


def _fireflies(e: Easel) -> None:
    for _ in range(30):
        x, y, size = e.anywhere(), e.rng.gauss(0.7, 0.09), e.rng.uniform(0.0012, 0.003)
        e.canvas.glow(x, y, size * 4.5, mix(WARM, FLAME, 0.3), 0.4)
        e.canvas.fill(disc(x, y, size), FLAME)


def _leaves(e: Easel) -> None:
    leaves: Shape = []
    for _ in range(26):
        size, tilt = e.rng.uniform(0.01, 0.02), e.rng.uniform(0, 6)
        leaves += place(LEAF, e.anywhere(), e.rng.uniform(0.15, 0.9), size, 1, tilt)
    e.canvas.fill(leaves, mix(e.palette.leaves, e.palette.horizon, 0.25), 0.85)
