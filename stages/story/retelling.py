"""Retells a listener's wish as one clause of a story in the past tense."""

import regex

from stages.story.grammar import (
    AUXILIARIES,
    Clauses,
    base_form,
    inflect,
    is_known,
    parse,
    sentences,
)
from stages.story.nouns import BEINGS, PLACES
from stages.story.words import at, indefinite, word_set

_MOST_TOKENS = 30
_POLITE = regex.compile(r"(?i),? ?\b(?:please|pls|plz|thanks|thank you|lol|maybe)\b,?")
_ASKING = regex.compile(
    r"(?i)^(?:(?:(?:can|could|may|shall|will|would) (?:we|you|i)|we (?:want|need)|let's|what if"
    r"|i(?: would|'d)? (?:want|like|love|wish)(?: to)?|(?:how|what) about|can there be"
    r"|there (?:should|could|must) be|have|get|see|hear|add|bring(?: in)?|include|introduce"
    r"|give (?:us|me)|make|let"
    r"|(?:tell(?: us| me)?|do|write)? ?a (?:story|tale) (?:about|with|where)"
    r"|can|could|more|then|now|next|suddenly|and)\b[ ,]*)+"
)
_ASIDE = regex.compile(r"(?i) (?:in|into|to) (?:the|this) story\b")
_NOT_STORY = word_set("i me my we us our you your what why how http https www")
_CONTRACTIONS = {
    r"\bcan't": "can not",
    r"\bwon't": "will not",
    r"n't\b": " not",
    r"(?<=\b(?:it|he|she|there))'s": " is",
    r"'re\b": " are",
}
_PAST = {"is": "was", "are": "were", "can": "could", "will": "would", "may": "might"}
_DROPPED = word_set("should must could")


def _in_the_past(clauses: Clauses) -> list[str]:
    tokens = [*clauses.tokens]
    for index in clauses.verbs:
        word, before = tokens[index].lower(), clauses.tokens[index - 1].lower()
        leads = index + 1 in clauses.verbs
        governed = before in ("to", "not") or (before in AUXILIARIES and before not in _DROPPED)
        if word in _DROPPED and leads:
            tokens[index] = ""
        elif word in _PAST:
            tokens[index] = _PAST[word]
        elif not governed and (word == base_form(word) or word.endswith("s")):
            tokens[index] = inflect(word, "VBD")
    return tokens


def _text(tokens: list[str]) -> str:
    return regex.sub(r" (?=[,;:]|'s\b)", "", " ".join(filter(None, tokens))).strip(" ,;:")


def retell(wish: str, hero: str, friend: str) -> str:
    """`can we have a unicorn please` gives `Mira saw a unicorn`. Empty if it is no plain wish."""
    wish = wish.lower() if wish.isupper() else wish
    for short, full in _CONTRACTIONS.items():
        wish = regex.sub(short, full, wish.replace("’", "'"), flags=regex.I)
    found = sentences(_ASIDE.sub("", _POLITE.sub("", wish)))
    said = _ASKING.sub("", _text(found[0]).replace(" 's", "'s")) if found else ""
    tokens = [t for t in next(iter(sentences(said)), []) if t[-1].isalnum() or t[-1] in ",."]
    lower = [token.lower() for token in tokens]
    if not 0 < len(tokens) <= _MOST_TOKENS or _NOT_STORY & {*lower} or lower[0] in AUXILIARIES:
        return ""
    names = {word.lower(): word for word in f"{hero} {friend}".split() if word[0].isupper()}
    tokens = [names.get(token, token) for token in tokens]
    clauses = parse(tokens)
    if not any(is_known(word) or word in names or word in BEINGS for word in lower):
        return ""
    first = clauses.phrases[0] if clauses.phrases else None
    if not (first and first.name.lower().startswith(lower[0]) and not first.determiner):
        tokens[0] = names.get(lower[0], lower[0])
    if clauses.verbs[:1] == [0]:
        return f"{hero} decided to {_text(tokens)}" if lower[0] == base_form(lower[0]) else ""
    # In `a dragon who sings`, the verb does not make a sentence.
    main = [n for n in clauses.verbs[:1] if lower[n - 1] not in ("who", "that", "which", "to")]
    if main and not lower[main[0]].endswith("ing"):
        return _text(_in_the_past(clauses))
    if not first or first.lead:
        return ""
    thing = _text(_in_the_past(clauses))
    if not (first.determiner or first.name or first.plural):
        if first.head not in BEINGS | PLACES:
            return f"there was {thing}"
        thing = indefinite(thing)
    if first.head in PLACES and first.determiner == "the" and len(clauses.phrases) == 1:
        return f"{hero} arrived {at(thing)}"
    return f"{hero} {'met' if first.name else 'saw'} {thing}"
