import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PIL import Image

from stages.encoding.encoders import H264Encoder
from stages.graphics.cards import Card
from stages.graphics.compositor import Compositor
from stages.graphics.settings import VideoSettings
from stages.playout.programme import Programme
from stages.segment import Picture
from tests.playout.media import (
    SMALL,
    decode_video,
    flat_picture,
    picture_of,
    segment_of,
    textured_picture,
    tone,
)

WHITE, BLACK = flat_picture("white"), flat_picture("black")


class Rig:
    def __init__(self, *pictures, seconds=2, executor=None, text="", **settings):
        video = SMALL.model_copy(update=settings)
        self.programme = Programme(video.fps)
        self.schedule = self.programme.schedule
        self.compositor = Compositor(video, executor)
        for seq, picture in enumerate(pictures):
            self.schedule.add(segment_of(seq, tone(seconds), picture, text))

    def watch(self, seconds, motion=True):
        """The luma of each frame."""
        moments = [m for _ in range(round(seconds * 50)) for m in self.programme.step().moments]
        return np.array([self.compositor.draw(m, motion).planes[0].astype(int) for m in moments])


def levels(frames):
    return frames.mean(axis=(1, 2))


def test_pictures_cross_fade_even_when_a_fade_is_cut_short():
    rig = Rig(BLACK, WHITE, BLACK, WHITE, seconds=0.7)
    light = levels(rig.watch(4))
    assert (light[0], light[-1]) == pytest.approx((16, 235), abs=1)
    assert np.abs(np.diff(light)).max() < 12


def test_a_late_picture_fades_in_and_is_held_through_a_gap():
    rig = Rig(BLACK, None, seconds=1)
    assert levels(rig.watch(1.5)).max() < 18
    rig.schedule.illustrate(1, WHITE)
    light = levels(rig.watch(10))
    assert 30 < light[15] < 220 and light[40:].min() > 233


@pytest.mark.parametrize("jpeg", [b"", b"not a picture", textured_picture().jpeg[:2000]], ids=len)
def test_a_corrupt_picture_holds_the_one_before(jpeg, caplog):
    assert levels(Rig(WHITE, Picture(jpeg, "test"), seconds=1).watch(3)).min() > 233
    assert len(caplog.records) == 1


def test_the_card_shows_before_a_picture_and_in_gaps():
    rig = Rig(text="", crossfade_s=0)
    blank = rig.watch(0.1)[-1]
    rig.programme.card = Card("storycast", "Loading")
    card = rig.watch(0.1)[-1]
    assert blank[60:90].max() < 200 < card[60:90].max()
    rig.schedule.add(segment_of(0, tone(1), None, "The fox came back."))
    rig.schedule.add(segment_of(1, tone(1), WHITE))
    frames = rig.watch(2.5)
    assert (frames[15][:140] == card[:140]).all() and (frames[15][140:] != card[140:]).any()
    assert frames[45].min() > 233
    assert (frames[-1] == card).all()
    rig.programme.card = None
    assert rig.watch(0.1)[-1].min() > 233


@pytest.mark.parametrize("seed", range(4))
def test_the_drift_is_smooth(seed):
    frames = Rig(textured_picture(seed)).watch(8)
    whole_pixel = min(np.abs(np.diff(frames[0], axis=axis)).mean() for axis in (0, 1))
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2)).max() < whole_pixel / 2
    assert np.abs(frames[-1] - frames[0]).mean() > 3 * whole_pixel


def test_the_drift_can_be_switched_off_or_given_up():
    picture = textured_picture()
    for frames in (Rig(picture, motion=False).watch(2), Rig(picture).watch(2, motion=False)):
        assert (frames == frames[0]).all()


def test_a_held_drift_stops_and_goes_on_without_a_jump():
    unbroken, rig = Rig(textured_picture()).watch(4), Rig(textured_picture())
    before, held, after = rig.watch(2), rig.watch(3, motion=False), rig.watch(2)
    assert (held == before[-1]).all()
    assert (after == unbroken[60:]).all() and (after[-1] != before[-1]).any()


@pytest.mark.parametrize("motion", [True, False])
@pytest.mark.parametrize("side", [64, 1024])
def test_a_square_picture_stays_square_over_a_dark_surround(side, motion):
    frame = Rig(flat_picture("white", (side, side)), motion=motion).watch(0.1)[0]
    rows, columns = np.nonzero(frame > 230)
    assert np.ptp(rows) == np.ptp(columns) > SMALL.height * 0.7
    assert columns.mean() == pytest.approx(SMALL.width / 2, abs=2)
    assert 30 < frame[:, :60].mean() < 128


def test_the_title_notice_and_pause_mark_come_and_go():
    rig = Rig()
    rig.schedule.add(segment_of(0, tone(20), WHITE, title="The Fox", opens_story=True))
    frames = rig.watch(6)
    assert frames[90].mean() < 200 and frames[90].max() > 220 and frames[-1].min() > 233
    rig.programme.announce("More dragons")
    frames = rig.watch(5.2)
    assert frames[60][:45, :160].min() < 100 and frames[-1].min() > 233
    rig.schedule.pause()
    assert rig.watch(0.1)[-1][:45, 240:].min() < 100
    rig.schedule.resume()
    assert rig.watch(0.1).min() > 233


def test_captions_can_be_switched_off():
    assert Rig(WHITE, text="The fox.").watch(1).min() < 100
    assert Rig(WHITE, text="The fox.", captions=False).watch(1).min() > 233


def test_drawing_never_waits_for_artwork():
    release = Event()
    with ThreadPoolExecutor(1) as executor:
        executor.submit(release.wait, 60)
        rig = Rig(WHITE, executor=executor, text="The fox.")
        assert levels(rig.watch(0.5)).max() < 40
        release.set()
        executor.submit(int).result(60)
        assert levels(rig.watch(0.1)).min() > 200


@pytest.mark.parametrize("size", [(160, 90), (162, 94), (360, 640), (1920, 90), (160, 1080)])
@pytest.mark.parametrize("shape", [(1, 1), (2000, 3), (3, 2000), (96, 54)])
def test_odd_shapes_are_drawn_and_encoded(size, shape, caplog):
    video = VideoSettings(width=size[0], height=size[1])
    programme = Programme(video.fps)
    words = "Antidisestablishmentarianism " * 4
    picture = flat_picture("white", shape)
    programme.schedule.add(segment_of(0, tone(1), picture, words, title=words, opens_story=True))
    programme.announce(words)
    programme.step()
    programme.schedule.pause()
    frame = Compositor(video).draw(programme.step().moments[0])
    [(_, decoded)] = decode_video(H264Encoder(video).encode(frame, 0, 0))
    assert (decoded.width, decoded.height) == size
    assert np.abs(decoded.to_ndarray().ravel().astype(int) - frame.data).mean() < 4
    assert not caplog.records


@pytest.mark.parametrize("colour", [(200, 40, 40), (40, 180, 60), (30, 60, 210)])
def test_colours_survive_the_encoder(colour):
    rig = Rig(flat_picture(colour))
    frame = rig.compositor.draw(rig.programme.step().moments[0])
    [(_, decoded)] = decode_video(H264Encoder(SMALL).encode(frame, 0, 0))
    assert (decoded.colorspace, decoded.color_range) == (1, 1)
    rgb = decoded.reformat(format="rgb24", src_colorspace="ITU709").to_ndarray()
    assert tuple(rgb[90, 160].astype(int)) == pytest.approx(colour, abs=5)


def test_a_grey_or_cmyk_picture_is_shown():
    file = io.BytesIO()
    Image.new("CMYK", (32, 18)).save(file, "JPEG")
    for picture in (Picture(file.getvalue(), "test"), picture_of(Image.new("L", (32, 18), 255))):
        assert Rig(picture).watch(0.1).min() > 233


def last_frame(segment, **settings):
    rig = Rig(**settings)
    rig.schedule.add(segment)
    return rig.watch(1)[-1]


def test_a_rerun_has_a_small_mark_in_the_top_left_corner():
    live = segment_of(1, tone(2), BLACK)
    rows, columns = np.nonzero(last_frame(replace(live, rerun=True)) != last_frame(live))
    assert len(rows) and rows.max() < SMALL.height / 6 and columns.max() < SMALL.width / 4


def test_a_segment_with_no_voice_has_captions_even_when_they_are_off():
    spoken = segment_of(1, tone(2), BLACK, "The fox came home.")
    unspoken = replace(spoken, speech=replace(spoken.speech, unspoken=True))
    assert last_frame(spoken, captions=False).max() < 20
    assert last_frame(unspoken, captions=False).max() > 150
