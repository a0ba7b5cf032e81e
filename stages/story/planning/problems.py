"""Chooses the problem that an episode starts from: on the premise, and unlike those before it."""

import math
from itertools import pairwise

import regex

from stages.story.nouns import BEINGS
from stages.story.phrases import noun_phrases
from stages.story.planning import record
from stages.story.planning.questions import BadAnswer, Desk, Question, stopped
from stages.story.planning.state import Beat, Episode
from stages.story.words import capital, stems, words
from stages.text.protocol import TextJob

# Nearness in meaning, from 0 for unrelated sentences to 1 for the same.
OFF_PREMISE = 0.2
TOO_ALIKE = 0.72
_NEAR_ENOUGH = 0.45
_MOST_CANDIDATES = 3
# Episodes, or about two hours.
_USED_FOR = 40


def _nameless(text: str, desk: Desk) -> str:
    """Any two sentences about one hero would seem alike."""
    names = [member.name for member in desk.state.series.cast if not member.name[0].islower()]
    parts = {part for name in names for part in (name, *name.split())}
    either = "|".join(map(regex.escape, sorted(parts, key=lambda part: (-len(part), part))))
    return regex.sub(rf"(?<!\w)(?:{either})(?!\w)", "someone", text) if parts else text


def _past(desk: Desk, episode: Episode) -> list[tuple[int, str]]:
    """Each earlier problem with its story's number, which is 0 for the one still being told."""
    state = desk.state
    entries = list(state.record.episodes)
    if state.current and state.current is not episode:
        entries += filter(None, [record.entry_for(state.current, 0)])
    return [(entry.story, f"{entry.problem}. {entry.trouble}") for entry in entries]


def used_up(desk: Desk, episode: Episode) -> tuple[str, ...]:
    """What recent problems brought in. A model has favourites, and the same necklace in other
    words is not near enough in meaning to be refused."""
    if episode.arc == "pays":
        return ()
    series = desk.state.series
    heads = (
        words(phrase)[-1]
        for entry in reversed(desk.state.record.episodes[-_USED_FOR:])
        for phrase in noun_phrases(entry.problem)
        if phrase.startswith(("a ", "an "))
    )
    needed = stems(f"{series.premise} {series.task} {episode.about}")
    return tuple(
        dict.fromkeys(head for head in heads if head not in BEINGS and not stems(head) & needed)
    )


def _after(episode: Episode, beat: Beat) -> Beat:
    return next(each for before, each in pairwise(episode.beats) if before is beat)


def comparison(desk: Desk, episode: Episode, beat: Beat) -> Question:
    candidate, past = episode.candidates[-1], _past(desk, episode)
    want = beat.model_copy(update={"text": candidate.want})
    trouble = _after(episode, beat).model_copy(update={"text": candidate.trouble or ""})
    clause = f"{want.clause}. {trouble.clause}"
    # An episode that pays a thread off answers to the thread.
    source = episode.earlier if episode.arc == "pays" else desk.state.series.premise
    others = (source, *(problem for _, problem in past))
    job = TextJob(
        slot="",
        system="",
        request=_nameless(clause, desk),
        compare=tuple(_nameless(other, desk) for other in others),
    )

    found: list[float] = []

    def check(reply: str) -> str:
        try:
            numbers = [float(number) for number in reply.split()]
        except ValueError:
            numbers = []
        if len(numbers) != len(others) or not all(map(math.isfinite, numbers)):
            raise BadAnswer("the worker cannot compare by meaning")
        found[:] = numbers
        return "compared"  # Numbers are nothing for moderation to judge.

    def judge(on_premise: float, likeness: list[float]) -> None:
        most = max(likeness, default=0.0)
        candidate.fit = on_premise >= OFF_PREMISE and most < TOO_ALIKE
        # Past a point, nearer the premise is only a retelling of it.
        candidate.score = min(on_premise, _NEAR_ENOUGH) - max(most - _NEAR_ENOUGH, 0)
        told = {entry.story for entry in desk.state.record.episodes if not entry.recalled}
        ranked = [(near, story) for near, (story, _) in zip(likeness, past, strict=True)]
        candidate.nearest = max((pair for pair in ranked if pair[1] in told), default=(0, 0))[1]

    def keep(answer: str) -> None:
        judge(found[0], found[1:])

    def by_words() -> None:
        own = set(words(clause))
        shared = (len(own & set(words(old))) / len(own | set(words(old))) for _, old in past)
        judge(_NEAR_ENOUGH, list(shared))

    return Question("comparison", job, check, keep, by_words, tries=1)


def wants_another(desk: Desk, episode: Episode) -> bool:
    """An episode that is planned ahead has the time for a second idea, if the first is weak."""
    candidates = episode.candidates
    fit = [candidate.score or 0.0 for candidate in candidates if candidate.fit]
    if not fit:
        return len(candidates) < _MOST_CANDIDATES
    return episode is desk.state.upcoming and len(candidates) < 2 and max(fit) < _NEAR_ENOUGH


def choose(desk: Desk, episode: Episode, beat: Beat) -> None:
    """Takes the best candidate, and has the hero think back to the past episode most like it."""
    state = desk.state
    best = max(episode.candidates, key=lambda each: (each.fit, each.score or 0.0))
    beat.text, _after(episode, beat).text, episode.candidates = best.want, best.trouble or "", []
    if episode.arc == "pays":
        return
    past = next((entry for entry in state.record.episodes if entry.story == best.nearest), None)
    if past and (episode.arc != "deepens" or record.about(best.want, state.record)):
        past.recalled += 1
        hero = state.series.cast[0]
        lead = f"{capital(hero.name)} remembered the time when"
        pronoun = {"female": "she", "male": "he"}.get(hero.sex, hero.name)
        again = rf"^{regex.escape(hero.name)}(?= )"
        text = stopped(f"{lead} {regex.sub(again, lambda _: pronoun, past.problem)}")
        what = stopped(f"That time, {past.outcome}") if past.outcome else ""
        turn = next((i for i, b in enumerate(episode.beats) if b.role == "payoff"), 1)
        episode.beats.insert(turn, Beat(role="recall", lead=lead, text=text, what=what))
