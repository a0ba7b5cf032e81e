"""A stand-in model that never repeats itself, and the loop that a channel runs."""

import random

from stages.story.persona import Character, Persona

CAST = (
    Character(name="Mira", look="a young woman in a yellow raincoat", voice="alto"),
    Character(name="the fox", look="a red fox with a satchel", voice="tenor"),
)
PERSONA = Persona(cast=CAST, places=("the lighthouse", "the harbour", "the cliffs"), voice="bass")


def babble(seed, sentences=3):
    rng = random.Random(seed)

    def word():
        return "".join(rng.choice("bdklmnprtv") + rng.choice("aeiou") for _ in range(3))

    return " ".join(" ".join(word() for _ in range(9)).capitalize() + "." for _ in range(sentences))


def reply_to(job, extra=""):
    if job is None:
        return ""
    closer = '"' if job.opening.count('"') % 2 else ""
    start = f"{job.opening} {babble(job.seed, 1).lower()}{closer}" if job.opening else ""
    return f"{start} {babble(job.seed + 1, 2)} {extra}".strip()


def turn(teller, extra=""):
    job = teller.next_job()
    draft = teller.read(reply_to(job, extra))
    return job, list(teller.commit(draft, len(draft.sentences)))


def tell(teller, turns):
    return [passage for _ in range(turns) for passage in turn(teller)[1]]


def prompt_of(job):
    history = (f"{old.request} {old.reply}" for old in job.history)
    return " ".join((job.system, *history, job.request, job.opening))
