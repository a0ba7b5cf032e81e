"""Has the model fill an outline, one sentence at a time, and refuses what does not belong."""

from dataclasses import replace

import regex

from stages.story import prompts
from stages.story.editor import is_assistant_talk
from stages.story.phrases import noun_phrases
from stages.story.planning import record, shapes
from stages.story.planning.casting import introductions, read_place
from stages.story.planning.problems import choose, comparison, used_up, wants_another
from stages.story.planning.questions import (
    TAIL,
    BadAnswer,
    Desk,
    Question,
    answer_line,
    answer_sentence,
    note_job,
)
from stages.story.planning.state import Beat, Candidate, Episode
from stages.story.words import capital, stems, words
from stages.text.protocol import Exchange, Sampling, TextJob

_SYSTEM = (
    "You plot episodes for a story series. "
    "Answer each question with one short sentence in the past tense, in simple words."
)
_GENTLE = " The stories are for small children at bedtime: nobody is hurt or in danger."
_CHILDREN = " The stories are for young children: they are kind, and never frightening."
_MOST_LINES = 14
# A sentence with fewer words than this that are new to the outline does not move it on.
_NEW_WORDS = {"want": 4, "ending": 1}
# With these a sentence only says that something happens. Kept from them, the model says what.
_VAGUE = (
    "a plan", "a problem", "a solution", "a way to", "able to", "actually", "an idea", "antique",
    "came up", "carefully", "clever", "cleverly", "clue", "communicate", "deal with", "decided",
    "did not work", "didn't work", "episode", "episodic", "expertise", "faced", "imperceptible",
    "importance", "knowledge", "learned", "lesson", "magical", "misunderstanding", "music box",
    "mysterious", "object", "peculiar", "realized", "shiny", "skills", "something", "special",
    "successful", "successfully", "teamwork", "the issue", "the problem", "the situation",
    "ultimately", "understanding", "unique", "work together", "worked together",
)  # fmt: skip
_ABOUT_ITSELF = regex.compile(r"(?i)\b(?:episode|series|plot of|the story)\b")
_NUMBERED = regex.compile(r"(?i)^(?:part|episode|chapter) \w+")
# A hook that goes on explains itself.
_HOOK_TAIL = rf"{TAIL}|(?<=(?:\S+ ){{4}}\S+), (?:and|but|so|which) "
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


def _filled(desk: Desk, episode: Episode, words: str) -> str:
    slots = {"hero": desk.state.series.cast[0].name, "thing": episode.thing or "that"}
    slots["earlier"] = episode.earlier
    return regex.sub(r"\{(hero|thing|earlier)\}", lambda found: slots[found[1]], words)


def _asked(desk: Desk, episode: Episode, beat: Beat) -> str:
    question = _filled(desk, episode, beat.ask or shapes.NEXT)
    if beat.role != "want":
        return question
    if episode.arc == "pays":
        return f"Some time ago, {episode.earlier} {question}"
    topic = f" of that, with {episode.about} in it" if episode.about else ""
    return f"Give one example{topic}. {question}"


def _so_far(desk: Desk, episode: Episode, end: int) -> tuple[Exchange, ...]:
    """What is only remembered is left out, or the plot would go on from it."""
    trying = episode.candidates and episode.candidates[-1].trouble is None
    lines = [
        Exchange(_asked(desk, episode, beat), text)
        for beat in episode.beats[:end]
        if (text := episode.candidates[-1].want if trying and beat.role == "want" else beat.text)
        and beat.role != "recall"
    ]
    del lines[2 : 2 - _MOST_LINES]
    return tuple(lines)


def _plot_job(desk: Desk, episode: Episode, index: int, request: str, lead: str) -> TextJob:
    series, persona = desk.state.series, desk.persona
    history = _so_far(desk, episode, index)
    task = [Exchange(_filled(desk, episode, shapes.TASK), series.task)] if series.task else []
    mild = _GENTLE if persona.gentle else _CHILDREN * (persona.rating == "children")
    system = f"{_SYSTEM}{mild}\nSeries: {series.premise}"
    met = (f"named {name}" for name in desk.state.record.looks)
    # The first sentence has to be new, and the others have to follow from it.
    temperature = min(persona.temperature, 0.5 if history else 0.8)
    return TextJob(
        slot=f"{desk.channel} outline",
        system=f"{system}\n{introductions(series.cast)}",
        request=request,
        history=(*task, *history),
        opening=lead,
        target_tokens=3,
        min_tokens=3,
        max_tokens=56,
        sampling=Sampling(temperature=temperature, min_p=0.1),
        banned=(*(word for word in _VAGUE if word not in series.premise), *met),
        until=TAIL,
    )


def _thing(desk: Desk, episode: Episode, clause: str) -> str:
    """What a sentence of setting up has put in the story, if that is a thing."""
    before = " ".join((desk.state.series.premise, *(beat.text for beat in episode.beats)))
    for phrase in noun_phrases(clause):
        whole = regex.search(
            rf"(?i){regex.escape(phrase)}(?: of \p{{Ll}}+\b(?<! the| an?))?", clause
        )
        if whole and words(whole[0])[-1] not in words(before):
            return regex.sub(r"^\S+", "the", whole[0])
    return ""


def _vet(desk: Desk, episode: Episode, beat: Beat, text: str, job: TextJob) -> None:
    state = desk.state
    if is_assistant_talk(text) or _ABOUT_ITSELF.search(text):
        raise BadAnswer("it talks about the story")
    before = " ".join((job.opening, *(old.reply for old in job.history)))
    if len(stems(text) - stems(before)) < _NEW_WORDS.get(beat.role, 2):
        raise BadAnswer("it has been said already")
    if reason := record.contradiction(text, state.record, state.series.cast):
        raise BadAnswer(reason)


def _task_question(desk: Desk, episode: Episode) -> Question:
    """Without this, a small writer gives a mayor a storm to deal with instead of a quarrel."""
    series = desk.state.series
    lead = _filled(desk, episode, "In every episode, {hero} has to")
    job = _plot_job(desk, episode, 0, _filled(desk, episode, shapes.TASK), lead)
    job = replace(job, sampling=Sampling(temperature=0.2), banned=())

    def keep(task: str) -> None:
        series.task = task

    return Question("task", job, lambda reply: answer_sentence(reply, lead), keep, lambda: keep(""))


def _duty(desk: Desk, episode: Episode) -> str:
    """Unled, a small writer follows the topic away from the premise. Later ideas are left free,
    since they are asked for when the first was too like a past one."""
    verb = regex.search(r" has to (\w+)", desk.state.series.task or "")
    if verb and episode.about and not (episode.candidates or desk.large):
        return _filled(desk, episode, f" {{hero}} had to {verb[1]}")
    return ""


def _beat_question(desk: Desk, episode: Episode, index: int) -> Question:
    beat = episode.beats[index]
    lead = capital(_filled(desk, episode, beat.lead))
    given = lead
    if beat.role == "hook" and not desk.large:
        # Unled, a small writer ties the story up, or else leaves the same music box every time.
        given += f" someone {desk.rng('sign').choice(shapes.SIGNS)}"
    elif beat.role == "want":
        given += _duty(desk, episode)
    job = _plot_job(desk, episode, index, _asked(desk, episode, beat), given)
    tail = _HOOK_TAIL if beat.role == "hook" else TAIL
    used = used_up(desk, episode) if beat.role == "want" else ()
    job = replace(job, until=tail, banned=(*used, *job.banned))

    def check(reply: str) -> str:
        text = answer_sentence(reply, given, tail)
        _vet(desk, episode, beat, text, job)
        return text

    def keep(text: str) -> None:
        if beat.role == "want":
            episode.candidates.append(Candidate(want=text))
            return
        if episode.candidates:
            episode.candidates[-1].trouble = text
            return
        if beat.role == "setup":
            episode.thing = _thing(desk, episode, text.removeprefix(lead).strip())
        beat.text = text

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
    if desk.state.series.task is None and not beat.planned:
        return _task_question(desk, episode)
    if beat.role == "want" and episode.candidates:
        if episode.candidates[-1].trouble is None:
            return _beat_question(desk, episode, index + 1)
        if episode.candidates[-1].score is None:
            return comparison(desk, episode, beat)
        if not wants_another(desk, episode):
            choose(desk, episode, beat)
    return None if beat.planned else _beat_question(desk, episode, index)


def title_question(desk: Desk, episode: Episode) -> Question:
    planned = next((i for i, beat in enumerate(episode.beats) if not beat.planned), None)
    own = " ".join(beat.what for beat in episode.beats[:2] if beat.role == "own")
    request = prompts.in_language(f"{own} Give this episode a short title.".strip(), desk.persona)
    job = _plot_job(desk, episode, len(episode.beats[:planned]), request, 'Title: "')
    told = (*desk.state.record.episodes, desk.state.current)
    taken = [past.title for past in told if past and past.title]
    job = replace(job, max_tokens=20, until='["\n]', banned=(*reversed(taken), *job.banned))

    def check(reply: str) -> str:
        title = prompts.read_title(reply.strip().removeprefix("Title:").split('" ')[0])
        if not words(_NUMBERED.sub("", title)) or is_assistant_talk(title):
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
