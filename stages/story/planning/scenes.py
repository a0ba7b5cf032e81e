"""Asks for one scene of an outline."""

import regex

from stages.story import prompts
from stages.story.avoiding import can_open
from stages.story.lore import triggered
from stages.story.planning import record
from stages.story.planning.casting import introductions
from stages.story.planning.questions import Desk, stopped
from stages.story.planning.state import Beat, Episode
from stages.story.words import capital, mentions
from stages.story.world import is_english
from stages.text.protocol import Exchange, TextJob

# With the system prompt and a reply, this fits a window of 2,048 tokens.
_HISTORY_BYTES = 4800
_LORE_CHARACTERS = 400
# In a paragraph of its own, so that the mark is not taken to close the sentence before it.
_SPEECH = '\n\n"'
# Left to dialogue, these go unsaid, and later scenes speak of what the listener never heard.
_FACTS = ("trouble", "setup", "turn")

_SCRIPT = regex.compile(r"(?<=[\n.!?\"] *)\p{Lu}[\w.]*(?: \p{Lu}\w*)?: *[(\"]")
_SHOUTING = regex.compile(r'["“]?(?:\b\p{Lu}[\p{Lu}\'’]+[ ,!?.]+){3}')
_TAGGED = regex.compile(
    r'"(?<said>\w[^"\n]*[,!?])"(?<tag> (?:said (?<name>\p{Lu}\w+)'
    r"|(?<name>\p{Lu}\w+) (?:said|asked|replied|whispered|exclaimed|wondered))\b)"
)

# Target, least and most tokens.
_FIRST_LENGTH = (40, 30, 90)
_SHORT_LENGTH = (28, 20, 70)
_HOOK_LENGTH = (12, 8, 50)
_LED_LENGTH = (60, 45, 110)
_FREE_LENGTH = (140, 40, 220)
_LONG_LENGTH = (300, 60, 400)


def _is_led(desk: Desk) -> bool:
    """Whether scenes are given their first words, without which a small writer loses its way."""
    return is_english(desk.persona) and not desk.large


def _system(desk: Desk) -> str:
    persona, series = desk.persona, desk.state.series
    lines = [
        prompts.in_language(persona.system, persona),
        persona.premise,
        introductions(series.cast),
    ]
    if persona.gentle:
        lines.append("The story is calm and kind. Nobody is hurt or in danger.")
    elif persona.rating == "children":
        lines.append(prompts.FOR_CHILDREN)
    if "system" not in persona.model_fields_set:
        tone = f" The tone is {series.tone}." if series.tone and not persona.gentle else ""
        lines.append(f"The story is read aloud: use short sentences and lively dialogue.{tone}")
    return "\n".join(filter(None, lines))


def _opening(desk: Desk, episode: Episode, beat: Beat, tries: int, hurried: bool) -> str:
    if not _is_led(desk):
        return ""
    hero = capital(desk.state.series.cast[0].name)
    if not beat.text:
        given = beat.opening if desk.persona.openings and tries < 2 else ""
        return next((each for each in (given, hero) if each and can_open(each, desk.blocks)), "")
    if beat.role == "hook" and not tries:
        # Unled, a small writer clears the mystery up in the next sentence.
        return beat.text + _SPEECH + ("Why" if episode.arc == "deepens" else "Who")
    if beat.role in ("want", "recall", "hook", "event") or tries > 1:
        # The rest of the story hangs on these, so they are said in full.
        return beat.text if beat.role == "event" or tries else beat.text + _SPEECH
    # A sentence that is already written is read far more quickly than a new one is written.
    needed = beat.role in _FACTS or record.introduced(beat.text)
    if beat.role == "payoff" or ((hurried or needed) and not tries):
        return stopped(capital(beat.clause)) + _SPEECH
    if tries or beat.drafts:
        return " ".join(capital(beat.clause).split()[:4])
    # What the hero does is shown. News, good or bad, is better spoken.
    return hero if "{hero}" in beat.lead else '"'


def _lore(desk: Desk, episode: Episode, beat: Beat, given: str) -> list[str]:
    """Lore without keys is about its owner, so it comes only in a scene that has them."""
    cue = " ".join((*(old.reply for old in episode.history[-1:]), beat.text, beat.what))
    entries = (
        entry
        for one in desk.persona.cast
        for entry in one.lore
        if entry.keys or mentions(cue, [one.name])
    )
    return triggered(entries, cue, _LORE_CHARACTERS, given, desk.blocks)


def _request(desk: Desk, episode: Episode, beat: Beat) -> str:
    first, last = not episode.history, beat.role == "ending"
    notes = record.about(beat.text, desk.state.record) if beat.role != "recall" else [beat.what]
    given = " ".join(old.request for old in episode.history)
    notes = [note for note in notes if note and note not in given]
    notes += _lore(desk, episode, beat, given)
    lines = [f"Remember: {' '.join(notes)}"] if notes else []
    if first and episode.sky:
        lines.append(f"It is {episode.sky}.")
    what = beat.clause if beat.text and beat.role != "recall" else beat.text or beat.what
    what = prompts.ANY_SCENE if desk.blocks(what) else stopped(capital(what))
    which = "first" if first else "last" if last else "next"
    length = "about 180 words" if desk.large else "a few lines"
    lines.append(f"Write the {which} scene, in {length} of dialogue and action: {what}")
    return prompts.in_language("\n".join(lines), desk.persona)


def usual_tokens(desk: Desk) -> int:
    return (_LED_LENGTH if _is_led(desk) else _LONG_LENGTH if desk.large else _FREE_LENGTH)[0]


def scene_job(desk: Desk, episode: Episode, tries: int, hurried: bool = False) -> TextJob:
    beat = episode.beats[episode.at]
    if not _is_led(desk):
        length = _LONG_LENGTH if desk.large else _FREE_LENGTH
    elif beat.role in ("hook", "recall"):
        length = _HOOK_LENGTH if beat.role == "hook" else _SHORT_LENGTH
    else:
        length = _LED_LENGTH if desk.state.scenes else _FIRST_LENGTH
    return TextJob(
        slot=desk.channel,
        system=_system(desk),
        request=_request(desk, episode, beat),
        history=tuple(episode.history),
        opening=_opening(desk, episode, beat, tries, hurried),
        target_tokens=length[0],
        min_tokens=length[1],
        max_tokens=length[2],
        sampling=prompts.sampling(desk.persona),
        banned=prompts.banned_phrases(desk.persona),
    )


def _not_to_oneself(found: regex.Match[str]) -> str:
    name = regex.escape(found["name"])
    said = regex.sub(rf", {name}(?=[,.!?]+$)", "", found["said"])
    if rest := regex.match(rf"{name}, (\w.*)", said):
        said = capital(rest[1])
    return f'"{said}"{found["tag"]}'


def prose(reply: str) -> str:
    """Up to where the reply turns into a script or capitals, which every later scene would copy.

    A small writer also has speakers call themselves by name: `"Who is it, Ada?" Ada asked.`
    """
    return _TAGGED.sub(_not_to_oneself, _SHOUTING.split(_SCRIPT.split(reply)[0])[0])


def remember(episode: Episode, request: str, reply: str) -> None:
    history = episode.history
    history.append(Exchange(request, reply))

    def size() -> int:
        return sum(len((old.request + old.reply).encode()) for old in history)

    if size() > _HISTORY_BYTES:
        # A trim costs a whole prefill, so it takes half at once. The first scene holds the problem.
        while len(history) > 2 and size() > _HISTORY_BYTES // 2:
            del history[1]
