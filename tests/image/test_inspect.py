import json

import numpy as np
import pytest
from PIL import Image

from daemon.cli import main
from rigs.sounds import noise, syllables, wav
from tests.image.samples import encoded, landscape, to_image

PIXELS = landscape(96, np.random.default_rng(0))


@pytest.fixture
def reasons(tmp_path, capsys):
    """Inspect files of these contents, under a misleading name."""

    def inspect(*contents):
        paths = [tmp_path / f"{index} ü.TXT" for index in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        status = main(["inspect", *map(str, paths)])
        lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        assert [line["file"] for line in lines] == list(map(str, paths))
        assert all(line["ok"] is (line["reason"] is None) for line in lines)
        assert status == any(line["reason"] for line in lines)
        return [line["reason"] and line["reason"].partition(":")[0] for line in lines]

    return inspect


@pytest.mark.parametrize(
    "form",
    "PNG/1 PNG/L PNG/LA PNG/P PNG/RGB PNG/RGBA PNG/I;16 JPEG/L JPEG/RGB JPEG/CMYK WEBP/RGB".split(),  # noqa: SIM905
)
def test_pictures_in_every_mode(form, reasons, tmp_path):
    kind, mode = form.split("/")

    def saved(pixels):
        if mode == "I;16":
            image = Image.fromarray((pixels.clip(0, 1).mean(axis=2) * 65535).astype(np.uint16))
        else:
            image = to_image(pixels).convert(mode, dither=Image.Dither.NONE)
        image.save(tmp_path / "picture", kind)
        return (tmp_path / "picture").read_bytes()

    assert reasons(saved(PIXELS), saved(PIXELS * 0)) == [None, "black_frame"]


def test_transparency_is_what_a_viewer_would_see(reasons, tmp_path):
    ink, unseen = Image.new("RGBA", (96, 96)), to_image(PIXELS)
    ink.putalpha(to_image(PIXELS).convert("L"))
    unseen.putalpha(0)
    ink.save(tmp_path / "ink.png")
    unseen.save(tmp_path / "unseen.png")
    contents = [(tmp_path / name).read_bytes() for name in ("ink.png", "unseen.png")]
    assert reasons(*contents) == [None, "black_frame"]


@pytest.mark.parametrize("kind", ["u8", "s16", "s24", "s32", "f32", "f64"])
@pytest.mark.parametrize("channels", [1, 2])
def test_sound_in_every_format(kind, channels, reasons):
    sounds = (syllables(), syllables() * 0, noise(), (syllables() * 8).clip(-1, 1))
    files = [wav(np.stack([each] * channels, axis=1), kind=kind) for each in sounds]
    assert reasons(*files) == [None, "silence", "noise", "clipping"]


def test_each_channel_is_judged_by_itself(reasons):
    voice = syllables()
    files = [wav(np.stack([voice, other], axis=1)) for other in (-voice, voice * 0, noise())]
    assert reasons(*files) == [None, None, "noise"]


def test_nan_and_empty_sound(reasons):
    files = wav(np.append(syllables(), np.nan), kind="f32"), wav(np.zeros(0))
    assert reasons(*files) == ["nan_audio", "silence"]


def test_unreadable_files_are_not_ok_and_the_rest_are_still_judged(reasons):
    png, jpeg, sound = encoded(PIXELS), encoded(PIXELS, "JPEG"), wav(syllables())
    damaged = [b"", b"words", png[:20], png[:900], jpeg[:900], sound[:30], sound[:9000]]
    damaged += [sound[:20] + b"\x77\x77" + sound[22:], sound[:22] + bytes(2) + sound[24:]]
    assert reasons(*damaged, png) == ["unreadable"] * len(damaged) + [None]


def test_a_missing_file_and_a_folder(tmp_path, capsys):
    assert main(["inspect", str(tmp_path / "gone.png"), str(tmp_path)]) == 1
    missing, folder = capsys.readouterr().out.splitlines()
    assert "No such file" in missing
    assert "directory" in folder
