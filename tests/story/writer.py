"""A stand-in model that answers the planner's questions, and a channel that runs the planner."""

import json
import re

from stages.faults import Fault
from stages.story.persona import Persona
from stages.story.planning.state import State
from stages.story.planning.teller import Planner
from tests.story.scripted import babble

PREMISE = "Ada and her brother Ben mend bridges in Ghent."


def nonsense(seed):
    return babble(seed, 1).lower()


def kind_of(job):
    if job.compare:
        return "compare"
    if "short title" in job.request:
        return "title"
    if job.slot.endswith("outline"):
        return "task" if "every episode" in job.request else "beat"
    marks = {
        "Translate": "translate",
        "List its": "cast",
        "a place or something else": "kind",
        "illustrator": "look",
        "the period": "setting",
        "Where are they": "place",
        "Tell the idea": "event",
        "decide to do": "way",
    }
    return next((kind for mark, kind in marks.items() if mark in job.request), "scene")


def usual(job):
    opening, kind = job.opening, kind_of(job)
    if kind == "compare":
        return " ".join(["0.5", *["0.1"] * (len(job.compare) - 1)])
    if kind == "way":
        return f"{opening} the {' '.join(nonsense(job.seed).split()[:3])}."
    if kind == "beat":
        thing = " a lantern for the" if re.search(r"(noticed|Luckily, \w+ had)$", opening) else ""
        return f"{opening}{thing} {nonsense(job.seed)}"
    if kind == "title":
        return f'{opening}The {nonsense(job.seed).split()[0].title()}"'
    if kind == "event":
        idea = re.search(r'Idea: [^"]*"(.*)"', job.request)[1]
        return f"{opening} they heard of {idea}."
    if kind == "scene":
        spoken = opening.endswith('"')
        speech = f'{babble(job.seed, 1)[:-1]}," said Ben. ' if spoken else ". "
        speech = " " if opening[-1:] in ".," else speech
        return f"{opening}{speech}{babble(job.seed + 1, 2)}".strip()
    rest = {
        "translate": PREMISE,
        "cast": "Ada (a young woman, builder); Ben (her brother, builder).",
        "kind": "a place." if "Ghent" in opening else "a character.",
        "look": "a tall person in a blue cap.",
        "setting": "workshop, which is indoors; 1900; warm.",
        "task": "mend a bridge.",
        "place": "quay, which is outdoors.",
    }
    return f"{opening} {rest[kind]}"


def said(*texts):
    """Goes on from the opening with each text in turn, and then answers as usual."""
    left = list(texts)
    return lambda job: f"{job.opening} {left.pop(0)}".strip() if left else usual(job)


class Show:
    """Keyword arguments named for a kind of job say how to answer it."""

    def __init__(self, teller=None, refuses=lambda sentence: False, **answers):
        self.teller = teller or planner()
        self.refuses, self.answers = refuses, answers
        self.jobs, self.passages = [], []

    @property
    def state(self):
        return State.model_validate(json.loads(self.teller.save()))

    def turn(self):
        job = self.teller.next_job()
        self.jobs += [job] if job else []
        try:
            draft = self.teller.read(self.answers.get(kind_of(job), usual)(job) if job else "")
        except Fault:
            self.teller.give_up()
            return
        refused = [*map(self.refuses, draft.sentences), True]
        self.passages += self.teller.commit(draft, refused.index(True))

    def until(self, condition):
        for _ in range(20_000):
            if condition():
                return self
            self.turn()
        raise AssertionError("the story does not get there")

    def begun(self, passages=1):
        return self.until(lambda: len(self.passages) >= passages)

    def stories(self, count):
        return self.until(lambda: self.passages and self.passages[-1].story > count)

    def text(self, story):
        return " ".join(passage.text for passage in self.passages if passage.story == story)

    def asked(self, kind):
        return [job for job in self.jobs if kind_of(job) == kind]


def planner(saved=None, large=False, premise=PREMISE, **persona):
    return Planner("main", Persona(premise=premise, **persona), saved, large=large)
