"""The colours and shapes that all overlays share."""

from PIL import Image, ImageDraw

from stages.graphics.settings import VideoSettings
from stages.graphics.typeset import Type

Colour = tuple[int, int, int]

PAPER = (250, 246, 236)
GOLD = (255, 205, 112)
MIST = (186, 194, 214)
NIGHT = (10, 12, 20)


def sized(size: float, video: VideoSettings) -> Type:
    """`size` is in pixels at 1280x720. An upright frame is sized by its width."""
    return Type(size * min(video.height / 720, video.width / 900), video.font)


def plate(size: tuple[int, int], radius: float) -> Image.Image:
    """Dark enough that paper-white text reads over a white picture."""
    corner = max(1, min(round(radius), size[0] // 2, size[1] // 2))
    disc = Image.new("L", (corner * 8, corner * 8))
    ImageDraw.Draw(disc).ellipse((0, 0, corner * 8 - 1, corner * 8 - 1), fill=180)
    disc = disc.reduce(4)
    alpha = Image.new("L", size, 180)
    for x, left in ((0, 0), (corner, size[0] - corner)):
        for y, top in ((0, 0), (corner, size[1] - corner)):
            alpha.paste(disc.crop((x, y, x + corner, y + corner)), (left, top))
    image = Image.new("RGBA", size, NIGHT)
    image.putalpha(alpha)
    return image


def inked(
    image: Image.Image, mask: Image.Image, colour: Colour, at: tuple[float, float] = (0, 0)
) -> Image.Image:
    """A copy of an RGBA image, with `colour` laid on through `mask`."""
    layer = Image.new("RGBA", mask.size, colour)
    layer.putalpha(mask)
    image = image.copy()
    image.alpha_composite(layer, (round(at[0]), round(at[1])))
    return image


def ornament(face: Type) -> Image.Image:
    """Two fading rules and a diamond, as a mask."""
    half, middle = max(8, round(face.size * 2.4)) * 4, max(1, round(face.size * 0.1)) * 4
    mask = Image.new("L", (2 * half, 2 * middle))
    draw = ImageDraw.Draw(mask)
    for away in range(middle * 3, half):
        for x in (half - away, half + away):
            draw.line((x, middle - 4, x, middle + 3), fill=round(200 * (1 - away / half)))
    corners = [(half - middle, middle), (half, 0), (half + middle, middle), (half, 2 * middle)]
    draw.polygon(corners, fill=255)
    return mask.reduce(4)
