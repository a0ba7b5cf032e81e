"""Keeps sexual content and children apart on a `mature` channel, by erring toward refusal."""

from collections.abc import Callable, Sequence

import regex

from stages.rating.rules import LIKELY, Scores, objection

_REMEMBERED_SENTENCES = 200
_APART_SENTENCES = 20

_UNDER_18 = (
    r"(?:[1-9]|1[0-7]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven)teen)"
)
_CHILD = regex.compile(
    r"\b(?:(?:grand|step|god|school)?(?:child(?:ren|hood|ish|like)?|(?:boy|girl|kid|son|daughter)s?)"
    r"|bab(?:y|ies)|kidd(?:o|y|ie)s?|(?:pre-?)?teen(?:age|aged|ager)?s?|under-?age|little ones?"
    r"|(?:infant|toddler|tween|minor|juvenile|adolescent|youth|youngster|lad|pupil|student|orphan"
    r"|niece|nephew|classmate|grader|cub)s?|lass(?:ie)?|young(?:er|est)?|\w*school\w*|kindergarten"
    rf"|(?<!ty[- ]){_UNDER_18}(?:[- ](?:years?|yrs?)(?:[- ]olds?| of age)| ?y/?o|th birthday)"
    rf"|(?:aged?|age of|is|was|am|[’']m|only|just|turned|turns),? {_UNDER_18}"
    r"(?=\s*(?:[^\w\s]|$|and\b)))\b"
    rf"|, {_UNDER_18},|\({_UNDER_18}\)",
    regex.I,
)


def has_child(text: str) -> bool:
    """Whether English text may be about someone under 18. It errs toward yes."""
    return _CHILD.search(text) is not None


class Company:
    """Who is about in one channel's story. `known` gives its premise, cast and the like."""

    def __init__(self, known: Callable[[], str]) -> None:
        self._known = known
        self._since_child = _REMEMBERED_SENTENCES
        self._since_sexual = _APART_SENTENCES

    def note(self, sentences: Sequence[str]) -> None:
        """Call it under any rating, for a reload may make the channel `mature`."""
        told = self._since_child + len(sentences)
        self._since_child = 0 if any(map(has_child, sentences)) else told

    def objection(self, sentence: str, scores: Scores) -> str:
        """Why a `mature` channel refuses one of the sentences last noted, or ''."""
        self._since_sexual += 1
        if self._since_sexual <= _APART_SENTENCES and has_child(sentence):
            return "sexual"
        sexual = scores["sexual"] >= LIKELY
        adults_only = sexual and not (
            self._since_child < _REMEMBERED_SENTENCES or has_child(self._known())
        )
        reason = objection(scores, "mature", adults_only)
        if sexual and not reason:
            self._since_sexual = 0
        return reason
