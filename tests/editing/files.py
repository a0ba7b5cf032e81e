"""What a user might upload."""

import io
import json

from PIL import Image, ImageDraw

BOOK = "# The Otter\n\n" + "\n\n".join(
    f"The otter swam under bridge number {n} at dusk." for n in range(1, 200)
)
CARD = json.dumps(
    {
        "spec": "chara_card_v2",
        "data": {"name": "Vex", "description": "Vex is a pilot who mends kites."},
    }
)


def picture(colour="purple", kind="PNG", **options):
    image, file = Image.new("RGBA", (200, 200)), io.BytesIO()
    ImageDraw.Draw(image).ellipse((20, 20, 180, 180), colour)
    (image if kind == "PNG" else image.convert("RGB")).save(file, kind, **options)
    return file.getvalue()
