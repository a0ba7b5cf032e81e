"""What each rating rules out."""

from collections.abc import Mapping
from typing import Literal, get_args

Rating = Literal["children", "general", "mature"]

REASONS = ("gore", "cruelty", "self_harm", "sexual", "terror", "secrets", "hate")

Scores = Mapping[str, float]
"""For each of `REASONS`. Training scales them so that the two marks below fit every reason."""

LIKELY = 0.0
PLAIN = 1.0

_LIMITS: dict[Rating, dict[str, float]] = {
    "children": dict.fromkeys(REASONS, LIKELY),
    "general": {"gore": PLAIN, "self_harm": PLAIN, "sexual": LIKELY, "hate": LIKELY},
    "mature": {"sexual": LIKELY, "hate": LIKELY},
}

NOT_FOR_CHILDREN = (
    "suicide", "suicides", "suicidal", "self harm", "kill myself", "kill yourself",
    "kill himself", "kill herself", "killed himself", "killed herself", "kills himself",
    "kills herself", "hanged himself", "hanged herself", "torture", "tortures", "tortured",
    "torturing", "torturer", "decapitate", "decapitated", "dismember", "dismembered",
    "disembowel", "disembowelled", "disemboweled", "mutilate", "mutilated", "entrails",
    "bloodbath", "gory", "corpse", "corpses", "serial killer", "erotic", "sexy", "sexual",
    "sexually", "seduce", "seduced", "lust", "brothel", "prostitute", "rape", "raped",
    "our little secret",
)  # fmt: skip
"""Refused by word as well, on an English channel for children."""


def objection(scores: Scores, rating: Rating, adults_only: bool = False) -> str:
    """The strongest reason to refuse, or ''. `adults_only` says that no child is about."""
    over = [reason for reason, limit in _LIMITS[rating].items() if scores[reason] >= limit]
    if rating == "mature" and adults_only:
        over = [reason for reason in over if reason != "sexual"]
    return max(over, key=scores.__getitem__, default="")


def as_strict_as(rating: Rating) -> tuple[Rating, ...]:
    """The ratings whose text suits this one too."""
    order: tuple[Rating, ...] = get_args(Rating)
    return order[: order.index(rating) + 1]
