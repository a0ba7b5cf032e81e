import io

import numpy as np
from PIL import Image

from rigs.judge import picture_flaw, sound_flaw, text_flaw
from stages.encoding.ogg import ogg_opus
from stages.segment import Speech


def jpeg(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels.astype("uint8")).save(file, "JPEG")
    return file.getvalue()


def test_the_judge_sees_what_the_drills_would_air():
    chance = np.random.default_rng(0)
    hiss = Speech((chance.normal(size=96_000) * 4000).astype("<i2").tobytes())
    assert text_flaw("and then the door " * 8) == "the text loops"
    assert text_flaw("$#@ 12 !!") == "the text is not words"
    assert picture_flaw(jpeg(np.zeros((64, 64, 3)))) == "the picture is blank"
    assert picture_flaw(jpeg(chance.random((64, 64, 3)) * 255)) == "the picture is noise"
    assert sound_flaw(ogg_opus(Speech(bytes(96_000)))) == "the sound is silence"
    assert sound_flaw(ogg_opus(hiss)) == "the sound has no syllables"
