"""One pen goes round our drawings and Twemoji's alike, which makes them one picture."""

from PIL import Image, ImageChops, ImageFilter

_INK = (54, 32, 52)
_SHADE, _SUN = (60, 28, 76), (255, 244, 208)
_FAINTEST = 14
"""A smaller step between two colours is shading, and gets no line."""


def inked(picture: Image.Image, width: float, strength: float) -> Image.Image:
    """Draws a line, about `width` pixels wide, round each shape of an RGBA picture."""
    step = max(round(width), 1)
    flat = picture.convert("RGBa")
    levels = Image.merge("RGB", (flat.getchannel("R"), flat.getchannel("G"), flat.getchannel("B")))
    edges = Image.new("L", picture.size)
    for band in (levels.convert("L"), picture.getchannel("A")):
        for right, down in ((step, 0), (0, step)):
            before, after = (
                band.crop((x, y, x + band.width, y + band.height))
                for x, y in ((-(right // 2), -(down // 2)), (-(-right // 2), -(-down // 2)))
            )
            edges = ImageChops.lighter(edges, ImageChops.difference(before, after))
    most = 255 * strength * min(width, 1)
    line = Image.new("RGBA", picture.size, _INK)
    line.putalpha(edges.point([int(min(max(n - _FAINTEST, 0) / 90, 1) * most) for n in range(256)]))
    return Image.alpha_composite(picture, line)


def modelled(picture: Image.Image, depth: float, light: int) -> Image.Image:
    """Shades the side away from the light, which is on the left for -1 and the right for 1."""
    alpha = picture.getchannel("A")
    soft = alpha.filter(ImageFilter.BoxBlur(depth / 3))
    right, up = round(depth * light), round(depth * 0.6)
    for colour, strength, way in ((_SHADE, 0.3, -1), (_SUN, 0.3, 1)):
        x, y = (right, -up) if way > 0 else (-right * 2, up)
        beyond = soft.crop((x // 2, y // 2, x // 2 + soft.width, y // 2 + soft.height))
        edge = ImageChops.invert(beyond).point([int(n * strength) for n in range(256)])
        picture = Image.composite(Image.new("RGBA", picture.size, colour), picture, edge)
    picture.putalpha(alpha)
    return picture


def shadow_of(picture: Image.Image, blur: float) -> Image.Image:
    """Its outline, softened, as a mask."""
    small = picture.getchannel("A").reduce(4).filter(ImageFilter.BoxBlur(blur / 4))
    return small.resize(picture.size, Image.Resampling.BILINEAR)
