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
