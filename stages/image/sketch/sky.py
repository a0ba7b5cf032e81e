"""The sky and what hangs in it."""

import numpy as np

from stages.image.sketch.cutouts import paste
from stages.image.sketch.easel import Easel
from stages.image.sketch.palette import WHITE, mix, rgb
from stages.image.sketch.shapes import Shape, box, disc, drawing, place, stroke, wave
from stages.image.sketch.vectors import Drawing, twemoji

_SPARKLE = drawing("0,100 12,12 100,0 12,-12 0,-100 -12,-12 -100,0 -12,12")
_CLOUDS = {"clear": 1, "clouds": 4, "rain": 6, "storm": 8, "snow": 3, "rainbow": 3}


def paint_sky(e: Easel) -> None:
    p, canvas = e.palette, e.canvas
    stops = np.array([0, 0.52, 0.95]) * e.horizon
    if e.view == "orbit":
        stops *= 3
    for plane, levels in zip(canvas.planes, np.stack([p.zenith, p.sky, p.horizon], 1), strict=True):
        plane[:] = np.interp(canvas.ys, stops, levels)
    if e.scene.terrain == "underwater":
        return
    if e.scene.terrain == "space":
        if not e.scene.body:
            _nebula(e)
        _stars(e, 90 if e.scene.body == "mars" else 520)
        if e.scene.body != "mars":
            (_earth if e.scene.body else _planets)(e)
        return
    veiled = e.scene.weather in ("rain", "storm")
    if e.dark and not veiled:
        if e.scene.time == "night" and e.scene.weather == "clear":
            _nebula(e)
        _stars(e, 300 if e.scene.time == "night" else 90)
    if e.scene.weather == "aurora":
        _aurora(e)
    canvas.glow(*e.sun, 0.42, mix(p.horizon, p.light, 0.3), 0.3 if e.dark else 0.55, 0.7)
    if not veiled:
        _sun_or_moon(e)
    if e.scene.weather == "rainbow":
        _rainbow(e)
    _streaks(e)
    for index in range(_CLOUDS.get(e.scene.weather, 0)):
        _cloud(e, index, veiled)


def _sun_or_moon(e: Easel) -> None:
    p, canvas, (x, y) = e.palette, e.canvas, e.sun
    radius = e.rng.uniform(0.045, 0.075) * (1.4 if e.scene.time == "sunset" else 1)
    canvas.glow(x, y, radius * 2.3, p.light, 0.28 if e.dark else 0.6)
    if e.rng.random() < 0.5:
        for ring in (1.5, 2.2, 3.1):
            canvas.fill(disc(x, y, radius * ring), p.light, 0.055)
    if e.dark and e.rng.random() < 0.5:
        bite = disc(x + radius * 0.45 * e.facing, y - radius * 0.25, radius * 0.88)
        canvas.fill(disc(x, y, radius), p.light, holes=bite)
        return
    canvas.fill(disc(x, y, radius), mix(p.light, WHITE, 0.4), to=p.light)
    if e.dark:
        seas = drawing("o -35,30,24; o 30,-35,17; o 25,42,11; o -22,-42,9; o 58,5,8; o -12,14,15")
        canvas.fill(place(seas, x, y, radius, 1, e.rng.uniform(0, 6)), p.far, 0.17)


def _stars(e: Easel, count: int) -> None:
    for alpha, radius, share in ((0.5, 0.0009, 0.7), (0.9, 0.0014, 0.3)):
        stars: Shape = []
        for _ in range(int(count * share)):
            stars += disc(e.anywhere(), e.rng.random() * e.horizon, radius)
        e.canvas.fill(stars, e.palette.light, alpha, fade=True, span=(0.15, e.horizon))
    for _ in range(count // 40):
        x, y, size = e.anywhere(), e.rng.uniform(0.03, 0.3), e.rng.uniform(0.006, 0.014)
        e.canvas.glow(x, y, size, e.palette.light, 0.3)
        e.canvas.fill(place(_SPARKLE, x, y, size), WHITE)
    if e.rng.random() < 0.25:
        x, y = e.anywhere(), e.rng.uniform(0.1, 0.2)
        e.canvas.fill(stroke([(x, y), (x + 0.17, y - 0.07)], 0.003, 0), WHITE, 0.7)


def _nebula(e: Easel) -> None:
    canvas = e.canvas
    rows = max(1, int(e.horizon * canvas.rows))
    slope = e.rng.choice([-1, 1]) * e.rng.uniform(0.2, 0.45)
    away = canvas.ys[:rows] - 0.22 - slope * (canvas.xs - e.width / 2)
    dust = canvas.field(9, 5, rows) * 0.6 + canvas.field(30, 12, rows) * 0.28
    dust += canvas.field(90, 36, rows) * 0.12
    strength = 0.8 if e.scene.terrain == "space" else 0.45
    mask = (
        dust * dust * np.exp(-((away / 0.13) ** 2)) * strength * (1 - canvas.ys[:rows] / e.horizon)
    )
    canvas.blend(mask * 1.6, mix(e.palette.horizon, rgb("f0b4ff"), 0.4 * e.palette.colourful))


def _earth(e: Easel) -> None:
    x, y = e.width - e.sun[0] + 0.12 * e.facing, 0.2
    e.canvas.glow(x, y, 0.14, rgb("6090f0"), 0.5)
    paste(e, Drawing(twemoji("🌍")), x, y + 0.1, 0.2, daylight=0.9)
    e.canvas.fill(disc(x, y, 0.101), e.palette.zenith, 0.6, holes=disc(x - 0.03, y - 0.025, 0.105))


def _planets(e: Easel) -> None:
    x, y = e.sun
    _planet(e, x, y + 0.08, e.rng.uniform(0.1, 0.21), ringed=e.rng.random() < 0.65)
    for shift in (0.3, 0.62):
        spot = (x + e.width * (shift + e.rng.uniform(0, 0.1))) % e.width
        _planet(e, spot, e.rng.uniform(0.08, 0.3), e.rng.uniform(0.015, 0.045), ringed=False)


def _planet(e: Easel, x: float, y: float, radius: float, *, ringed: bool) -> None:
    p, canvas = e.palette, e.canvas
    tint = mix(p.light, p.lit(e.rng.choice(["ffb070", "ff8fa0", "8fe0e8", "ffd890"])), 0.6)
    tilt = e.rng.uniform(-0.45, 0.45)

    def ring(start: float) -> None:
        turn = np.linspace(start, start + np.pi, 50)
        arc = np.stack([np.cos(turn), np.sin(turn) * 0.2], 1)
        for inner, outer, alpha in ((1.3, 1.62, 0.7), (1.68, 1.85, 0.45)) if ringed else ():
            band = [np.concatenate([arc * inner, arc[::-1] * outer])]
            canvas.fill(place(band, x, y, radius, 1, tilt), p.light, alpha)

    canvas.glow(x, y, radius * 1.35, p.horizon, 0.5)
    ring(np.pi)
    canvas.fill(disc(x, y, radius), tint, to=mix(tint, p.sky, 0.6))
    for _ in range(6):
        top = e.rng.uniform(-0.9, 0.7)
        levels = np.linspace(top, top + e.rng.uniform(0.05, 0.25), 5)
        edge = np.stack([np.sqrt(1 - levels**2), levels], 1)
        belt = [np.concatenate([edge, edge[::-1] * (-1, 1)])]
        canvas.fill(place(belt, x, y, radius, 1, tilt), e.rng.choice([p.far, p.light]), 0.22)
    for reach in (0.18, 0.36, 0.58):
        day = disc(x - radius * reach, y - radius * reach * 0.6, radius * 1.08)
        canvas.fill(disc(x, y, radius), p.zenith, 0.24, holes=day)
    ring(0)


def _aurora(e: Easel) -> None:
    canvas = e.canvas
    rows = max(1, int(e.horizon * canvas.rows))
    xs = canvas.xs.astype(np.float64)
    for code, level in (("c07af0", 0.24), ("5cf5b0", 0.36)):
        hem = (level + 0.1 * wave(e.rng, xs, 2.2)).astype(np.float32)
        rays = (0.62 + 0.14 * wave(e.rng, xs, 40) + 0.25 * wave(e.rng, xs, 3)).astype(np.float32)
        above = hem - canvas.ys[:rows]
        curtain = np.exp(-np.maximum(above / 0.11, -above / 0.012))
        canvas.blend(curtain * rays, rgb(code))


def _rainbow(e: Easel) -> None:
    x, y = e.width - e.sun[0], e.horizon + 0.1
    for index, code in enumerate(("ff6b6b", "ffab5c", "ffe873", "7fdc8a", "6bb5ff", "a58af0")):
        radius = 0.56 - index * 0.013
        hole = disc(x, y, radius - 0.013)
        e.canvas.fill(disc(x, y, radius), rgb(code), 0.6, holes=hole, fade=True, span=(0.2, y))


def _streaks(e: Easel) -> None:
    lens = drawing("~ -100,0! -45,4 -20,8 15,6 45,3 100,0! 30,-2 -40,-2")
    for _ in range(e.rng.randint(3, 7)):
        x, y = e.anywhere(), e.rng.uniform(0.25, 0.85) * e.horizon
        size = e.rng.uniform(0.15, 0.4)
        shape = place(lens, x, y, size) + place(lens, x + size * 0.5, y + 0.016, size * 0.6, -1)
        e.canvas.fill(shape, e.rim, 0.12 if e.dark else 0.33)


def _cloud(e: Easel, index: int, heavy: bool) -> None:
    p, rng = e.palette, e.rng
    x = (e.sun[0] + e.width * (0.3 + index * 0.382 + rng.uniform(-0.06, 0.06))) % e.width
    y = rng.uniform(0.1, 0.27) if heavy else rng.uniform(0.3, 0.75) * e.horizon
    size = rng.uniform(0.3, 0.5) if heavy else rng.uniform(0.13, 0.3)
    if not heavy and abs(x - e.sun[0]) < size + 0.08:
        # Veil the foot of the sun or moon at most.
        y = max(y, e.sun[1] + 0.04 + size * 0.3)
    top = mix(p.sky, e.rim, 0.4 if e.dark else 0.8)
    base = mix(p.sky, p.horizon, 0.25)
    if heavy:
        top, base = mix(p.sky, p.horizon, 0.2), mix(p.zenith, p.middle, 0.5)
    elif e.scene.time == "day":
        top = mix(top, WHITE, 0.8)
    for scale, shift in ((1.0, 0.0), (0.62, rng.uniform(-0.4, 0.4))):
        puffs = disc(x + size * shift, y, size * scale * 1.3, size * scale * 0.07)
        for at in np.linspace(-0.85, 0.85, 13):
            radius = size * scale * (0.06 + 0.24 * (1 - abs(at)) ** 1.2) * rng.uniform(0.6, 1.25)
            puffs += disc(x + size * (at * scale + shift), y - radius * 0.3, radius * 1.35, radius)
        floor = box(x - 2 * size, y, x + 2 * size, y + size)
        e.canvas.fill(puffs, top, 0.88, to=base, span=(y - size * scale * 0.25, y), holes=floor)
        y += size * 0.035
