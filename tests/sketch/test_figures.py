from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from stages.backend import Context
from stages.image.protocol import Figure, ImageJob, ImageSpec, Shot
from stages.image.sketch import Sketch
from stages.image.sketch.actors import read_actor
from stages.image.sketch.figures import draw_figure
from stages.image.sketch.scene import read_scene
from stages.image.sketch.tables import about_people, creatures, things
from stages.image.sketch.vectors import Drawing, drawing_of, render

SKETCH = Sketch(ImageSpec(backend="sketch", width=256, height=144), Context())


def portrait(look, name="Pim", rank=None, pose="stand", face="calm"):
    drawing = draw_figure(read_actor(Figure(name, look, rank=rank), "a world"), pose, face)
    return render(drawing.markup, (-100, 0, 100, 150), 96, 72).tobytes()


def paint(**shot):
    return SKETCH.paint(ImageJob("noon, cloudless", shot=Shot(**shot)))


def changed(first, second):
    return np.abs(first - second).max(axis=2) > 0.05


def test_a_hundred_kinds_of_creature_each_have_a_drawing_of_their_own():
    kinds = {creature.name for creature in creatures().values()}
    assert len({portrait(f"a {kind}") for kind in kinds}) == len(kinds) >= 100


def test_every_thing_and_every_word_for_a_person_can_be_drawn():
    for thing in set(things().values()):
        assert Drawing(drawing_of(thing.art)).bounds[3] > 10
    rows = {str(row): w for part in ("nouns", "hats") for w, row in about_people(part).items()}
    assert len({portrait(f"a {word}") for word in rows.values()}) > 0.9 * len(rows)


@pytest.mark.parametrize("look", ["a robot", "a penguin", "a girl", "a frog"])
def test_a_whole_cast_of_one_kind_can_be_told_apart(look):
    pictures = [np.frombuffer(portrait(look, rank=rank), np.uint8) / 255 for rank in range(12)]
    assert min((np.abs(a - b) > 0.1).sum() for a, b in combinations(pictures, 2)) > 20


def test_a_character_is_the_same_in_any_place_and_company():
    ada, other = Figure("Ada", "a woman"), Figure("Bo", "a woman")
    alone = read_scene(ImageJob("rain", seed=1, shot=Shot("the ward", who=(ada,))))
    joined = read_scene(ImageJob("night", seed=2, shot=Shot("the sea", who=(other, ada))))
    assert alone.figures[0] == joined.figures[1] != joined.figures[0]


def test_an_animal_on_four_legs_acts_too():
    acts = [("stand", "calm"), ("cheer", "calm"), ("stand", "sad"), ("stand", "asleep")]
    assert len({portrait("a horse", pose=pose, face=face) for pose, face in acts}) == len(acts)


@pytest.mark.parametrize("thing", ["toaster", "spoon", "cloud", "tree"])
def test_a_thing_that_is_a_character_has_a_face(thing):
    assert read_actor(Figure("Pim", f"a little {thing}"), "").kind == thing
    assert portrait(f"a {thing}", face="talk") != portrait(f"a {thing}")


def test_poses_and_faces_differ():
    poses = ("stand", "talk", "hold", "wave", "cheer", "walk", "sit", "point", "think", "shrug")
    faces = ("calm", "talk", "glad", "sad", "cross", "amazed", "asleep")
    assert len({portrait("a boy", pose=pose) for pose in poses}) == len(poses)
    assert len({portrait("a boy", face=face) for face in faces}) == len(faces)


@pytest.mark.parametrize("framing", ["wide", "medium", "close", "insert"])
@pytest.mark.parametrize("place", ["the shop", "the moon", "the lake"])
def test_a_crowd_stays_in_the_picture_and_above_the_captions(place, framing):
    looks = ("a giraffe", "a wizard", "a whale", "a bee", "a crocodile")
    who = tuple(Figure(f"the {look[2:]}", look) for look in looks)
    empty = paint(place=place, framing=framing)
    counts = []
    for count in (1, 5):
        rows, columns = np.nonzero(
            changed(empty, paint(place=place, framing=framing, who=who[:count]))
        )
        assert rows.min() > 0 and rows.max() < 0.83 * 144
        assert columns.min() > 0 and columns.max() < 255
        counts.append(np.ptp(columns))
    assert counts[1] > counts[0] > 15


def test_a_thing_is_shown_and_an_insert_shows_it_larger():
    wide, insert = (
        changed(paint(**shot), paint(**shot, things=("a brass bell",))).sum()
        for shot in (
            {"place": "the desert", "who": (Figure("Al", "a man"),), "framing": framing}
            for framing in ("wide", "insert")
        )
    )
    assert insert > 3 * wide > 60


def test_two_who_talk_keep_their_sides(tmp_path):
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 90), colour).save(tmp_path / f"{colour}.png")
    al, bo = Figure("Al", picture=tmp_path / "red.png"), Figure("Bo", picture=tmp_path / "blue.png")
    turns = ((replace(al, speaks=True), bo), (replace(bo, speaks=True), al))
    assert not changed(*(paint(place="the attic", who=who) for who in turns)).any()


def test_own_pictures_of_two_who_talk_face_each_other(tmp_path):
    arrow = Image.new("RGBA", (60, 90), (0, 0, 0, 0))
    arrow.paste((0, 0, 255, 255), (10, 10, 30, 80))
    arrow.paste((0, 255, 0, 255), (30, 10, 50, 80))
    arrow.save(tmp_path / "nose.png")
    who = tuple(Figure(n, speaks=n == "Al", picture=tmp_path / "nose.png") for n in ("Al", "Bo"))
    red, green, blue = paint(place="the attic", who=who)[90].T
    noses, backs = (
        np.flatnonzero(green > red + blue + 0.3),
        np.flatnonzero(blue > red + green + 0.3),
    )
    assert backs.min() < noses.min() < 128 < noses.max() < backs.max()


def test_a_backdrop_is_the_place_and_a_lost_one_is_done_without(tmp_path, caplog):
    file = tmp_path / "hall.jpg"
    Image.new("RGB", (90, 90), (20, 200, 40)).save(file)
    shown = paint(place="the attic", backdrop=file)
    assert np.allclose(shown[72, 128], np.array([20, 200, 40]) / 255, atol=0.05)
    file.unlink()
    assert np.array_equal(paint(place="the attic", backdrop=file), paint(place="the attic"))
    assert "hall.jpg" in caplog.text
