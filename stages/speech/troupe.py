"""Chooses, among the voices of whichever backend is speaking, the one for a line.

A line asks for a role, such as `female-2`, which means the same to every backend. Where a backend
has too few voices, one of them plays further roles at another pitch.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

ROLE = re.compile(r"(female|male)-([1-9]\d?)")

# Factors of pitch, far enough apart to be told apart and near enough to stay natural.
_PITCHES = (1.0, 1.12, 0.89, 1.22, 0.82, 1.06, 0.945, 1.17, 0.855)
_STANDING_IN = {"female": (1.17, 1.06, 1.27, 0.945), "male": (0.855, 0.945, 1.06, 0.78)}
_NARRATOR_AS = {"female": (1.12, 1.22, 1.06, 1.17), "male": (0.87, 0.8, 0.93, 0.835)}


@dataclass(frozen=True)
class Troupe:
    """A backend's voices for one language, the best first."""

    narrator: str | None = None
    """`None` is the spec's own voice."""
    female: tuple[str, ...] = ()
    male: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    voice: str | None
    pitch: float = 1.0


def is_role(voice: str | None) -> bool:
    return ROLE.fullmatch(voice or "") is not None


def choose(
    troupe: Troupe,
    has_voice: Callable[[str], bool],
    voice: str | None,
    role: str = "",
    narrator: str | None = None,
    taken: Collection[str] = (),
    at_hand: Callable[[str], bool] = lambda voice: True,
) -> Choice:
    """`voice` if the backend has it, else one for `role`, else the narrator.

    `narrator` and `taken` are the voices that the config names. No role gets one unchanged.
    A role does not wait for a voice that is not `at_hand`.
    """
    if voice and not is_role(voice) and has_voice(voice):
        return Choice(voice)
    if asked := ROLE.fullmatch(voice or "") or ROLE.fullmatch(role):
        sex, place = asked[1], int(asked[2]) - 1
        own = choose(troupe, has_voice, None if is_role(narrator) else narrator).voice
        voices = troupe.female if sex == "female" else troupe.male
        busy = {own, *taken}
        places = [
            Choice(each, pitch)
            for pitch in _PITCHES
            for each in sorted(voices, key=busy.__contains__)
            if pitch != 1 or each not in busy
        ]
        found = _for_role(places, place, sex, lambda each: at_hand(each) and has_voice(each))
        return found or Choice(own, _NARRATOR_AS[sex][place % len(_NARRATOR_AS[sex])])
    if narrator and narrator != voice:
        return choose(troupe, has_voice, narrator, taken=taken, at_hand=at_hand)
    return Choice(troupe.narrator)


def _for_role(
    places: list[Choice], place: int, sex: str, has_voice: Callable[[str], bool]
) -> Choice | None:
    """A voice that is missing moves no other role, so the rest of the cast sound as ever."""
    if not places:
        return None
    pitch = _STANDING_IN[sex][place % len(_STANDING_IN[sex])]
    stand_ins = dict.fromkeys(Choice(each.voice, pitch) for each in places)
    for choice in (places[place % len(places)], *stand_ins):
        if choice.voice and has_voice(choice.voice):
            return choice
    return None
