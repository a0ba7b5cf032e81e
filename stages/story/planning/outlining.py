"""Has the model fill an outline, one sentence at a time, and refuses what does not belong."""

from dataclasses import replace

import regex

from stages.story import prompts
from stages.story.editor import is_assistant_talk
from stages.story.memory import runs
from stages.story.phrases import noun_phrases
from stages.story.planning import record, shapes
from stages.story.planning.casting import introductions, names_in, read_place
from stages.story.planning.problems import choose, comparison, wants_another
from stages.story.planning.questions import (
    BadAnswer,
    Desk,
    Question,
    answer_line,
    answer_sentence,
    note_job,
)
from stages.story.planning.state import Beat, Candidate, Episode
from stages.story.words import COMMON, capital, words
from stages.story.world import is_english
from stages.text.protocol import Exchange, Sampling, TextJob

_SYSTEM = (
    "You plot episodes for story series. You write short, concrete sentences in the past tense."
)
_GENTLE = " The stories are for small children at bedtime: nobody is hurt or in danger."
_MOST_LINES = 14
_BORROWED_WORDS = 3
# Unled, a small writer shows the hero at work in place of a visitor with a problem, sets up a
# feeling in place of a thing, and ties the story up where it should leave a riddle.
_NUDGES = {"want": " a", "setup": " a", "hook": " someone"}
_ABOUT_ITSELF = regex.compile(r"(?i)\b(?:episode|series|plot of|the story)\b")
_WHERE = "They were {}. {}\nWhere are they now?"
_SOMEWHERE = regex.compile(
    r"\b(?:in|into|at|to|on|onto|inside|outside|of|through) (?:the|an?|\p{Lu})"
)
_WHERES = (
    Exchange(
        _WHERE.format("in the barn", "Then Greta asked the shepherd for a rope."),
        "Place: the barn, which is indoors.",
    ),
    Exchange(
        _WHERE.format("in the museum", "So Pocket followed the tracks to the harbour."),
        "Place: the harbour, which is outdoors.",
    ),
)


def _request(premise: str, about: str, earlier: str = "") -> str:
    lines = [f"Series: {premise}", f"Earlier: {earlier}" if earlier else ""]
    lines.append(f"Write the plot of one episode{f', about {about}' if about else ''}.")
    return "\n".join(filter(None, lines))


def _examples(episode: Episode) -> tuple[Exchange, ...]:
    """Two, so that the model takes their manner and not their matter. Its own shape is last."""
    names = [*shapes.SHAPES]
    own = names.index(episode.shape) if episode.shape in names else 0
    pair = (shapes.SHAPES[names[own - 1]], shapes.SHAPES[names[own]])
    return tuple(
        Exchange(_request(shape.premise, shape.about), f"{shape.example}\n{hook}")
        for shape, hook in zip(pair, shapes.HOOK_EXAMPLES, strict=True)
    )


def _so_far(episode: Episode, end: int) -> list[str]:
    lines = [beat.text for beat in episode.beats[:end] if beat.text]
    if episode.candidates and episode.candidates[-1].trouble is None:
        lines.append(episode.candidates[-1].want)
    del lines[2 : 2 - _MOST_LINES]
    return lines


def _plot_job(desk: Desk, episode: Episode, index: int, lead: str) -> TextJob:
    series, persona = desk.state.series, desk.persona
    beat, lines = episode.beats[index], _so_far(episode, index)
    unsaid = [one for one in series.cast if one.name not in series.premise or persona.cast]
    premise = f"{series.premise} {introductions(unsaid)}".strip()
    request = _request(premise, episode.about, episode.earlier if episode.arc == "pays" else "")
    if beat.role == "hook" and episode.earlier:
        # The last sign is put in the model's own mouth, so that the next one follows from it.
        lines.append(f"Nobody could yet explain this: {episode.earlier}")
    if desk.large:
        request += "".join(("\nSo far:\n", "\n".join(lines))) if lines else ""
        request += "\nGive only the next sentence."
        request += " It hints at a mystery for a later episode." if beat.role == "hook" else ""
        lines = []
    return TextJob(
        slot=f"{desk.channel} outline",
        system=_SYSTEM + _GENTLE * persona.gentle,
        request=request,
        history=_examples(episode),
        opening="\n".join([*lines, lead]),
        target_tokens=3,
        min_tokens=3,
        max_tokens=56,
        sampling=Sampling(temperature=min(persona.temperature, 0.7), min_p=0.1),
    )


def _lead(desk: Desk, episode: Episode, beat: Beat) -> str:
    lead = beat.lead if episode.thing or "{thing}" not in beat.lead else "Then {hero}"
    hero = desk.state.series.cast[0].name
    return capital(lead.replace("{hero}", hero).replace("{thing}", episode.thing))


def _thing(clause: str) -> str:
    """What a sentence of setting up has put in the story."""
    phrases = noun_phrases(clause)
    if phrases and clause.lower().startswith(phrases[0].lower()):
        whole = regex.match(
            rf"(?i){regex.escape(phrases[0])}(?: of \p{{Ll}}+\b(?<! the| an?))?", clause
        )
        return regex.sub(r"^\S+", "the", whole[0] if whole else phrases[0])
    raise BadAnswer("it sets up no thing")


def _vet(desk: Desk, episode: Episode, text: str, lead: str, job: TextJob) -> None:
    state = desk.state
    if is_assistant_talk(text) or _ABOUT_ITSELF.search(text):
        raise BadAnswer("it talks about the story")
    examples = " ".join(old.request + " " + old.reply for old in job.history)
    ours = f"{job.request} {job.opening}"
    foreign = names_in(regex.sub(r"(?m)(?:^|(?<=: ))\w+", "", examples))
    if any(name in text and name not in ours for name in foreign):
        raise BadAnswer("it borrows someone from an example")
    fresh = set(words(text)) - set(words(ours)) - COMMON
    most = max(_BORROWED_WORDS, len(fresh) / 2)
    if any(len(fresh & set(words(line))) >= most for line in examples.split("\n")):
        raise BadAnswer("it retells an example")
    own = runs(text.removeprefix(lead))
    old = set(runs(" ".join(beat.text for beat in episode.beats)))
    if sum(run in old for run in own) > len(own) / 2:
        raise BadAnswer("it has been said already")
    if reason := record.contradiction(text, state.record, state.series.cast):
        raise BadAnswer(reason)


def _beat_question(desk: Desk, episode: Episode, index: int) -> Question:
    beat = episode.beats[index]
    lead = _lead(desk, episode, beat)
    given = lead if desk.large else lead + _NUDGES.get(beat.role, "")
    job = _plot_job(desk, episode, index, given)

    def check(reply: str) -> str:
        text = answer_sentence(reply.removeprefix(job.opening.removesuffix(given)), given)
        _vet(desk, episode, text, lead, job)
        if beat.role == "setup" and text.startswith(lead):
            _thing(text.removeprefix(lead).strip())
        return text

    def keep(text: str) -> None:
        if beat.role == "want":
            episode.candidates.append(Candidate(want=text))
            return
        if episode.candidates:
            episode.candidates[-1].trouble = text
            return
        beat.text = text
        if beat.role == "setup" and text.startswith(lead):
            episode.thing = _thing(text.removeprefix(lead).strip())

    def do_without() -> None:
        if episode.candidates and beat.role == "want":
            choose(desk, episode, beat)
        elif episode.candidates:
            episode.candidates[-1].trouble = ""
        elif beat.role == "hook" and index > episode.at:
            del episode.beats[index]
        else:
            beat.what = shapes.PURPOSES.get(beat.role, shapes.PURPOSES["ending"])

    return Question(f"beat {episode is desk.state.current} {index}", job, check, keep, do_without)


def beat_question(desk: Desk, episode: Episode, index: int) -> Question | None:
    """The next step towards this beat's sentence, if it has none."""
    beat = episode.beats[index]
    if beat.role == "want" and episode.candidates:
        if episode.candidates[-1].trouble is None:
            return _beat_question(desk, episode, index + 1)
        if episode.candidates[-1].score is None:
            return comparison(desk, episode, beat)
        if not wants_another(desk, episode):
            choose(desk, episode, beat)
    return None if beat.planned else _beat_question(desk, episode, index)


def title_question(desk: Desk, episode: Episode) -> Question:
    def ask(plot: str) -> str:
        return f"{plot}\nGive this story a short title."

    examples = (
        Exchange(ask(shapes.SHAPES["errand"].example.split("\n")[0]), "Title: A Letter by Noon."),
        Exchange(ask(shapes.SHAPES["mystery"].example.split("\n")[0]), "Title: Too Much Salt."),
    )
    plot = " ".join(
        [b.text or b.what for b in episode.beats if b.planned and b.role != "recall"][:2]
    )
    job = note_job(ask(plot), "Title:", examples, 20, temperature=0.6)
    if not is_english(desk.persona):
        job = replace(job, request=prompts.in_language(job.request, desk.persona), history=())

    def check(reply: str) -> str:
        title = prompts.read_title(reply.strip().removeprefix("Title:"))
        if not any(map(str.isalnum, title)) or is_assistant_talk(title):
            raise BadAnswer("it is no title")
        return title

    def keep(title: str) -> None:
        episode.title = title

    return Question(f"title {episode is desk.state.current}", job, check, keep, lambda: keep(""))


def place_question(desk: Desk, episode: Episode, index: int) -> Question | None:
    """A scene stays where the last one was, unless its sentence speaks of some place."""
    series, beat = desk.state.series, episode.beats[index]
    before = episode.beats[index - 1].place if index else series.home
    assert before
    said = beat.text or beat.what
    # The first words of all are not kept waiting for this.
    if beat.role == "recall" or not (desk.state.scenes and _SOMEWHERE.search(said)):
        beat.place = before
        return None

    def check(reply: str) -> str:
        answer = answer_line(reply, "Place:")
        read_place(answer, series.cast)
        return answer

    def keep(answer: str) -> None:
        beat.place = read_place(answer, series.cast)

    def stay() -> None:
        beat.place = before

    request = _WHERE.format(before.name, said)
    job = note_job(request, "Place: the", _WHERES, 16, temperature=0)
    return Question("place", job, check, keep, stay, tries=1)
