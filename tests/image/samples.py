"""Seeded pictures for the checks: hard ones that must pass, and broken ones."""

import io

import numpy as np
from PIL import Image, ImageDraw


def to_image(pixels):
    return Image.fromarray(np.round(np.clip(pixels, 0, 1) * 255).astype(np.uint8))


def to_floats(image):
    return np.asarray(image.convert("RGB"), np.float32) / 255


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    to_image(pixels).save(file, kind, **options)
    return file.getvalue()


def through_jpeg(pixels, quality=80):
    return to_floats(Image.open(io.BytesIO(encoded(pixels, "JPEG", quality=quality))))


def rgb(grey):
    return np.repeat(grey[..., None], 3, axis=2).astype(np.float32)


def clouds(side, rng, slope=1.5):
    """Detail at every scale, as in nature, with a spread of one."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.rfftfreq(side), indexing="ij"))
    frequency[0, 0] = np.inf
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(side, side))) / frequency**slope)
    return field / field.std()


def landscape(side, rng):
    y, x = np.mgrid[:side, :side] / side
    pixels = np.array([0.35, 0.55, 0.85]) + 0.25 * y[..., None]
    pixels[np.hypot(x - rng.uniform(0.2, 0.8), y - 0.25) < 0.08] = (1, 0.95, 0.7)
    for height, colour in ((0.55, (0.35, 0.5, 0.4)), (0.75, (0.15, 0.35, 0.15))):
        pixels[y > height + 0.07 * np.sin(7 * x + rng.uniform(0, 6))] = colour
    return (pixels + 0.02 * clouds(side, rng, 1)[..., None]).astype(np.float32)


def stars(side, rng, share):
    return rgb((rng.random((side, side)) < share) * rng.uniform(0.3, 1, (side, side)))


def letterboxed(side, rng, pillars=False):
    pixels = landscape(side, rng)
    bars = pixels.swapaxes(0, 1) if pillars else pixels
    bars[: side * 2 // 7] = bars[-side * 2 // 7 :] = 0
    return pixels


def on_paper(side, rng, paper="white", left=0.3):
    image = Image.new("RGB", (side, side), paper)
    draw = ImageDraw.Draw(image)
    draw.ellipse([side * v for v in (left, 0.5, left + 0.4, 0.9)], "orange", "brown")
    draw.polygon([side * v for v in (left, 0.6, left + 0.1, 0.4, left + 0.2, 0.6)], "red")
    return to_floats(image)


def silhouette(side, rng):
    y, x = np.mgrid[:side, :side] / side
    return landscape(side, rng) * (y < 0.55 + 0.04 * np.sin(9 * x))[..., None]


def flat_ground(level):
    def make(side, rng):
        pixels = landscape(side, rng)
        pixels[round(side * 0.7) :] = level
        return pixels

    return make


def weave(side, rng):
    y, x = np.mgrid[:side, :side]
    cloth = 0.5 + 0.15 * np.sin(x * 1.3) + 0.15 * np.sin(y * 1.3) + rng.normal(0, 0.04, x.shape)
    return rgb(cloth) * (1, 0.8, 0.6)


GOOD = {
    "landscape": landscape,
    "night": lambda n, r: landscape(n, r) * (0.05, 0.06, 0.1) + r.normal(0, 0.004, (n, n, 3)),
    "few stars": lambda n, r: stars(n, r, 0.002),
    "many stars": lambda n, r: stars(n, r, 0.03) + np.array([0.01, 0.01, 0.05]),
    "grainy stars": lambda n, r: stars(n, r, 0.01) + r.normal(0.03, 0.01, (n, n, 3)),
    "fog": lambda n, r: 0.72 + 0.1 * landscape(n, r) + r.normal(0, 0.004, (n, n, 3)),
    "snow": lambda n, r: rgb(0.94 + 0.02 * clouds(n, r)),
    "sand": lambda n, r: rgb(0.6 + 0.1 * clouds(n, r, 0.7)) * (1, 0.85, 0.6),
    "weave": weave,
    "film grain": lambda n, r: landscape(n, r) + r.normal(0, 0.05, (n, n, 3)),
    "letterbox": letterboxed,
    "pillarbox": lambda n, r: letterboxed(n, r, pillars=True),
    "on white": on_paper,
    "on white, to one side": lambda n, r: on_paper(n, r, left=0.05),
    "on black": lambda n, r: on_paper(n, r, "black"),
    "silhouette": silhouette,
    "flat black ground": flat_ground(0),
    "snowfield or margin": flat_ground(1),
}


def blobs(side, rng, resample=Image.Resampling.BICUBIC, mix=None, cell=8):
    """Random latents of four channels, enlarged and mixed into colours as a VAE does."""
    latents = rng.normal(size=(4, side // cell, side // cell)).astype(np.float32)
    planes = [np.asarray(Image.fromarray(each).resize((side, side), resample)) for each in latents]
    return 0.5 + np.stack(planes, axis=2) @ (0.2 * np.eye(4, 3) if mix is None else mix)


def dead(where, value):
    def make(side, rng):
        pixels = landscape(side, rng)
        top, bottom, left, right = (round(side * each) for each in where)
        region = pixels[top:bottom, left:right]
        region[:] = rng.random(region.shape) if value is None else value
        return pixels

    return make


# Mostly brightness and a little colour, like the latents of Stable Diffusion.
_MUDDY = 0.4 * np.array([[3, 2, 2], [2, 3, 2], [-1.5, 2, 2.5], [-2, -2.7, -4.7]]) / 10

BROKEN = {
    "black": ("black_frame", lambda n, r: np.zeros((n, n, 3))),
    "nearly black": ("black_frame", lambda n, r: r.random((n, n, 3)) * 0.008),
    "white": ("white_frame", lambda n, r: np.ones((n, n, 3))),
    "grey": ("flat_frame", lambda n, r: np.full((n, n, 3), 0.5)),
    "brown": ("flat_frame", lambda n, r: np.zeros((n, n, 3)) + np.array([0.5, 0.4, 0.3])),
    "dark, with a rim": ("flat_frame", lambda n, r: rgb(np.pad(np.full((n - 4, n - 4), 0.12), 2))),
    "random pixels": ("noise", lambda n, r: r.random((n, n, 3))),
    "static": ("noise", lambda n, r: rgb(r.random((n, n)))),
    "salt and pepper": ("noise", lambda n, r: rgb(r.random((n, n)) < 0.5)),
    "faint noise": ("noise", lambda n, r: r.normal(0.5, 0.03, (n, n, 3))),
    "dark noise": ("noise", lambda n, r: r.normal(0.03, 0.04, (n, n, 3))),
    "blobs": ("noise", blobs),
    "blocks": ("noise", lambda n, r: blobs(n, r, Image.Resampling.NEAREST)),
    "soft blobs": ("noise", lambda n, r: blobs(n, r, Image.Resampling.BILINEAR)),
    "small blobs": ("noise", lambda n, r: blobs(n, r, cell=4)),
    "muddy blobs": ("noise", lambda n, r: blobs(n, r, mix=_MUDDY)),
    "black half": ("partly_dead", dead((0.5, 1, 0, 1), 0)),
    "black side": ("partly_dead", dead((0, 1, 0, 0.4), 0)),
    "white half": ("partly_dead", dead((0.5, 1, 0, 1), 1)),
    "grey foot": ("partly_dead", dead((0.75, 1, 0, 1), 0.5)),
    "grey half": ("partly_dead", dead((0.5, 1, 0, 1), 0.5)),
    "white side": ("partly_dead", dead((0, 1, 0.5, 1), 1)),
    "black corner": ("partly_dead", dead((0, 0.5, 0.5, 1), 0)),
    "black tile": ("partly_dead", dead((0.25, 0.75, 0.25, 0.75), 0)),
    "noisy half": ("partly_dead", dead((0.5, 1, 0, 1), None)),
}
