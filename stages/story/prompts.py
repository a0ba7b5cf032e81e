"""The words that go to the text model, other than a scene's own."""

import regex

from stages.runtime.languages import language_name
from stages.story.persona import Persona
from stages.story.state import State
from stages.story.words import COMMON, capital, indefinite, one_line, word_set
from stages.story.world import World, is_english
from stages.text.banned import banned
from stages.text.protocol import Sampling
from stages.text.stock_phrases import STOCK_PHRASES

# A small model cannot answer a question in a fixed form, but it can finish a sentence.
INVENTIONS = {
    "thing": ("Next scene: something turns up.", "In the drawer lay a"),
    "visitor": ("Next scene: someone new arrives.", "The stranger turned out to be a"),
    "place": ("Next scene: they go somewhere new.", "The next day they visited the"),
}
_VAGUE = word_set("artifact figure item man object pair person piece place set thing woman")
# It names nothing that is ruled out, since a small model takes up whatever it reads.
FOR_CHILDREN = "The story is for young children. It is kind, and never frightening."
ANY_SCENE = "Something unexpected happens."
TITLE_REQUEST = "Give this story a title of two to five words. Answer with the title only."


def in_language(request: str, persona: Persona) -> str:
    if is_english(persona):
        return request
    # A model follows the name of a language far better than its code.
    return f"{request} Write only in {language_name(persona.language_tag)}."


def system_prompt(persona: Persona, world: World, state: State) -> str:
    """Within a story this changes only when its history is trimmed, so caches stay good."""
    lines = [in_language(persona.system, persona), persona.premise]
    lines += [FOR_CHILDREN] * (persona.rating == "children")
    lines += [f"{capital(one.name)} is {one.who.rstrip('.')}." for one in world.cast if one.who]
    if state.chronicle:
        lines.append(f"Earlier stories: {'; '.join(state.chronicle)}.")
    if state.current and state.current.summary:
        lines.append(f"So far: {' '.join(state.current.summary)}")
    return "\n".join(filter(None, lines))


def sampling(persona: Persona) -> Sampling:
    return Sampling(
        temperature=persona.temperature,
        top_p=persona.top_p,
        top_k=persona.top_k,
        min_p=persona.min_p,
        repetition_penalty=persona.repetition_penalty,
        no_repeat_ngram=persona.no_repeat_ngram,
    )


def banned_phrases(persona: Persona) -> tuple[str, ...]:
    """A stock phrase that the premise itself uses belongs to the story."""
    stock = STOCK_PHRASES if persona.ban_stock_phrases else ()
    wanted = banned(stock).found_in(persona.premise)
    return (*persona.banned_phrases, *(phrase for phrase in stock if phrase not in wanted))


def read_invention(kind: str, reply: str) -> str:
    """The noun phrase that follows the opening, or nothing if it is not a plain one."""
    opening = INVENTIONS[kind][1]
    if not reply.startswith(f"{opening} "):
        return ""
    taken: list[str] = []
    for word in regex.findall(r"[\w-]+|[^\w\s,]", reply.removeprefix(opening)):
        if word in COMMON or not word[0].isalnum():
            break
        taken.append(word)
    else:
        return ""  # The reply stopped before the noun.
    while taken and taken[-1].endswith(("ed", "ing", "ly")):
        taken.pop()
    phrase = " ".join(taken[-2:])
    if word == "and" or not regex.fullmatch(r"[a-z-]{3,20}(?: [a-z-]{3,20})?(?<!s)", phrase):
        return ""
    if taken[-1] in _VAGUE:
        return ""
    return f"the {phrase}" if kind == "place" else indefinite(phrase)


def read_title(reply: str) -> str:
    lines = [
        line for line in reply.splitlines() if line.strip() and not line.rstrip().endswith(":")
    ]
    title = one_line(lines[0].rpartition(": ")[2] if lines else "", 200).strip('#*_"“”„«»《》. ')
    return title if len(title) <= 60 and len(title.split()) <= 8 else ""
