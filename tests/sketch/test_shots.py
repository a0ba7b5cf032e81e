from daemon.channel.shots import Camera
from stages.segment import InView, Line, Passage, Person
from stages.story.persona import Persona
from stages.story.teller import Storyteller

PERSONA = Persona(
    cast=[
        {"name": "Ada", "who": "a heron", "look": "a red cap"},
        {"name": "Bo", "who": "a goat", "picture": "/bo.png"},
    ],
    places=["the mill"],
    backdrops=[{"place": "the old mill", "picture": "/mill.png"}],
    openings=False,
)
BOTH = (Person("Bo", "a goat"), Person("Ada", "a red cap"))


def seen(place, speaker=None, things=()):
    return Passage("…", (Line("…", None, speaker),), view=InView(place, None, BOTH, "", things))


def test_framing_follows_the_story():
    camera = Camera()
    passages = [
        seen("the yard", "Ada"),
        seen("the yard", "Ada"),
        seen("the yard", "Bo"),
        seen("the yard", things=("key",)),
        seen("the yard", things=("key",)),
        seen("the barn", "Bo"),
    ]
    framings = [camera.shoot(passage, PERSONA).framing for passage in passages]
    assert framings == ["wide", "close", "medium", "insert", "medium", "wide"]


def test_the_persona_fills_in_the_cast_and_the_backdrop():
    shot = Camera().shoot(seen("the Old Mill", "Ada"), PERSONA)
    bo, ada = shot.who
    assert (bo.rank, bo.speaks, bo.picture.name) == (1, False, "bo.png")
    assert (ada.rank, ada.speaks, ada.look) == (0, True, "a red cap. a heron")
    assert shot.backdrop.name == "mill.png"
    assert Camera().shoot(seen("the yard"), PERSONA).backdrop is None


def test_a_book_stays_where_it_is_until_its_narration_moves_it():
    camera = Camera()
    texts = (
        "Ada sat in the kitchen.",
        '"I was in the desert," she said. The forest was far away.',
        "Bo walked to the old mill.",
        "It was cold there.",
        "They slept in the barn.",
    )
    shots = [camera.shoot(Passage(text, (Line(text),), text), PERSONA) for text in texts]
    places = ["kitchen", "kitchen", "mill", "mill", "barn"]
    assert [shot.place.split()[-1] for shot in shots] == places
    assert [shot.who[0].name for shot in shots] == ["Ada", "Ada", "Bo", "Bo", "Bo"]
    assert [bool(shot.backdrop) for shot in shots] == [False, False, True, True, False]


def test_a_book_follows_those_who_go_somewhere_but_not_a_glance():
    camera = Camera()
    texts = ("Bo sat in the kitchen.", "He pointed to the harbour.", "He ran down to the harbour.")
    shots = [camera.shoot(Passage(text, (Line(text),), text), PERSONA) for text in texts]
    assert [shot.place.split()[-1] for shot in shots] == ["kitchen", "kitchen", "harbour"]


def ranks(camera, *names):
    view = InView("the yard", who=tuple(Person(name, "a robot") for name in names))
    return [one.rank for one in camera.shoot(Passage("…", (), view=view), PERSONA).who]


def test_a_guest_keeps_a_rank_that_nobody_beside_them_has():
    camera = Camera()
    [own] = ranks(camera, "Vex")
    for number in range(100):
        together = ranks(camera, "Ada", "Bo", "Vex", f"Unit {number}", f"Mark {number}")
        assert together[2] == own and len(set(together)) == 5
    assert ranks(Camera(), "Vex") == [own]


def test_a_passage_that_names_nobody_keeps_the_people_until_the_story_ends():
    camera, empty = Camera(), InView("the yard")
    first = camera.shoot(seen("the yard"), PERSONA)
    assert camera.shoot(Passage("…", (), view=empty), PERSONA).who == first.who
    assert not camera.shoot(Passage("…", (), opens_story=True, view=empty), PERSONA).who


def test_a_lone_speaker_keeps_a_listener_from_the_same_place():
    def alone(place):
        view = InView(place, who=BOTH[1:])
        camera = Camera()
        camera.shoot(seen("the yard"), PERSONA)
        shot = camera.shoot(Passage("…", (Line("…", None, "Ada"),), view=view), PERSONA)
        return [one.name for one in shot.who]

    assert (alone("the yard"), alone("the barn")) == (["Ada", "Bo"], ["Ada"])


def test_the_template_teller_says_who_does_what_where_and_nothing_stray():
    teller = Storyteller("main", PERSONA)
    while "title" in teller.next_job().request:
        teller.give_up()
    draft = teller.read(
        "Bo quickly climbed the ladder and felt a strange, cold sadness at a small, cracked bowl "
        "on the floor beside the kettle."
    )
    passage = teller.commit(draft, len(draft.sentences))[0]
    assert passage.scene.startswith("a goat climbing the ladder, at the mill, ")
    assert passage.scene.split(", ")[3:] == ["with the kettle"]
    assert passage.view == InView("the mill", None, BOTH[:1], "Bo climbing the ladder")
