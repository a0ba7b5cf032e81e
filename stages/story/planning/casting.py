"""Casts a series from its premise: who is in it, what they look like, where and when it is."""

import regex

from stages.story.persona import Character
from stages.story.planning.questions import BadAnswer, Desk, Question, answer_line, note_job
from stages.story.planning.state import Member, Place, Series, Sex
from stages.story.words import COMMON, at, capital, one_line, words
from stages.story.world import build_world, is_english
from stages.text.protocol import Exchange, Sampling, TextJob

_MOST_CAST = 12
_MOST_INVENTED = 4
_BALLOON = "In Lima, Greta and her uncle deliver the post by balloon."
_MUSEUM = "Pocket the mouse guards a museum in Oslo."
_LIST = "Series: {}\nList its main characters."
_KIND = "Series: {}\nIs {} a character, a place or something else?"
_LOOK = "Series: {}\nDescribe {} for an illustrator."
_SETTING = "Series: {}\nGive the spot where they work, the period and the tone."
_LISTS = (
    Exchange(
        _LIST.format(_BALLOON),
        "Characters: Greta (a young woman, postwoman); Mateo (an old man, her uncle).",
    ),
    Exchange(_LIST.format(_MUSEUM), "Characters: Pocket (a male mouse, museum guard)."),
)
_KINDS = (
    Exchange(_KIND.format(_BALLOON, "Lima"), "Lima is a place."),
    Exchange(_KIND.format(_MUSEUM, "Pocket"), "Pocket is a character."),
    Exchange(_KIND.format("Funny tales of a ship's cook.", "Funny"), "Funny is something else."),
)
_LOOKS = (
    Exchange(
        _LOOK.format(_BALLOON, "Greta"), "Greta is a young woman with braids and a leather coat."
    ),
    Exchange(_LOOK.format(_MUSEUM, "Pocket"), "Pocket is a male mouse with grey fur and a cap."),
)
_SETTINGS = (
    Exchange(_SETTING.format(_MUSEUM), "Place: the great hall, which is indoors; today; cosy."),
    Exchange(_SETTING.format(_BALLOON), "Place: the airfield, which is outdoors; today; bold."),
)
_NAME = regex.compile(r"\p{Lu}[\p{L}\p{M}]*(?:[-'’]\p{Lu}[\p{L}\p{M}]*)*")
_NAMES = regex.compile(
    rf"(?<!\w){_NAME.pattern}(?:(?:(?<=\b\p{{Lu}}\p{{Ll}}s?)\.)? {_NAME.pattern})*"
)
_LISTED = regex.compile(r"([^():;,]+?)\s*\(([^()]+)\)")
_PLACE = regex.compile(r"(?:Place: *)?(\w[^(),;.:]{2,60}?) *(?:[(,;.]|$)")
_PREPOSITION = regex.compile(r"(?i)(?:in|on|at|by|aboard|inside|outside|near|under|behind) ")
_SEX = regex.compile(
    r"(?i)\b(?:(female|\w*woman|girl|lady|she|(?:grand)?mother|sister|daughter|aunt|queen|mrs)"
    r"|male|(?!human|german|roman)\w*man|boy|he|(?:grand)?father|brother|son|uncle|king|mr)\b"
)


def names_in(text: str) -> list[str]:
    """Runs of capitalised words, less the small words that begin sentences."""
    runs = (
        " ".join(word for word in run.split() if word.lower() not in COMMON)
        for run in _NAMES.findall(text)
    )
    return list(dict.fromkeys(run[:80] for run in runs if len(run) > 1))


def read_place(answer: str, cast: list[Member]) -> Place:
    if not (found := _PLACE.match(answer)):
        raise BadAnswer("it names no place")
    name = found[1]
    if name.split()[0].lower() in COMMON:
        name = name[0].lower() + name[1:]
    name = name if _PREPOSITION.match(name) else at(name)
    if any(name.partition(" ")[2] == member.name for member in cast):
        raise BadAnswer("it takes a character for a place")
    roof = regex.search(r"\b(in|out)(?:doors?|side)\b", answer[found.end() :])
    return Place(name=name, indoors=roof[1] == "in" if roof else None)


def sex_of(text: str) -> Sex:
    found = _SEX.search(text)
    return "" if not found else "female" if found[1] else "male"


def _sex_by_pronoun(name: str, premise: str, names: list[str]) -> Sex:
    """As in `Ode and her brother`, where no other name comes between."""
    found = regex.search(rf"{regex.escape(name)}([^.]*?)\b(?:(she|her)|he|his|him)\b", premise)
    if not found or any(other in found[1] for other in names):
        return ""
    return "female" if found[2] else "male"


def _member(one: Character) -> Member:
    sex = sex_of(f"{one.look} {one.who} {one.name}")
    described = bool(one.look and sex)
    return Member(name=one.name, who=one.who, look=one.look, sex=sex, described=described)


def new_series(desk: Desk, old: Series) -> Series:
    """Starts from the config. Whoever it leaves undescribed keeps the look that they had."""
    persona, before = desk.persona, {member.name: member for member in old.cast}
    cast = [_member(one) for one in persona.cast]
    for member in cast:
        if not member.look and (was := before.get(member.name)):
            member.look, member.sex, member.described = was.look, was.sex, was.described
    premise = one_line(persona.premise, 2000) if is_english(persona) else old.premise
    return Series(premise=premise, cast=cast, listed=bool(cast))


def _translation(desk: Desk) -> Question:
    series, premise = desk.state.series, one_line(desk.persona.premise, 2000)
    job = TextJob(
        slot="",
        system="You are a translator. You keep every name as it is.",
        request=f"Translate into English:\n{premise}",
        opening="In English:",
        target_tokens=300,
        max_tokens=400,
        sampling=Sampling(temperature=0.2),
    )

    def check(reply: str) -> str:
        text = one_line(reply.strip().removeprefix(job.opening).strip().split("\n\n")[0], 2000)
        if not words(text):
            raise BadAnswer("it is empty")
        return text.strip('"“” ')

    def keep(answer: str) -> None:
        series.premise = answer

    return Question("translation", job, check, keep, lambda: keep(premise or "A story."))


def _same(one: str, other: str) -> bool:
    """`Dr. Sen` is `Sen`, but `Ann Lee` is not `Tom Lee`."""
    first, second = set(words(one)), set(words(other))
    return first <= second or second <= first


def _follows_place_word(name: str, premise: str) -> bool:
    lead = r"(?i:\b(?:in|on|at|of|to|into|from|near|across|aboard)(?: the| \p{Ll}+)?) "
    return regex.search(lead + regex.escape(name), premise) is not None


def _keep_cast(desk: Desk, listed: list[tuple[str, str]]) -> None:
    """A name of the model's own is taken only for someone whom the premise leaves unnamed."""
    series, spare = desk.state.series, list(desk.state.inherited)
    premise = series.premise
    given = names_in(premise)[: 2 * _MOST_CAST]
    said = {word.removesuffix("s") for word in words(premise)}
    named = [(next((n for n in given if _same(n, name)), ""), name, who) for name, who in listed]
    taken = {word for known, _, who in named if known for word in words(who)[-1:]}
    cast: dict[str, Member] = {}
    invented = 0
    for known, name, who in named:
        kinds = {word for part in who.split(",") for word in words(part)[-1:]}
        if known:
            name = known
        elif name in desk.persona.premise and name[0].isalpha() and not name[0].islower():
            pass  # In a script without capitals.
        elif invented < _MOST_INVENTED and ((kinds - taken) & said or not (cast or given)):
            invented += 1
            name = spare.pop(0) if spare else name
        else:
            continue
        sex = sex_of(who) or _sex_by_pronoun(name, premise, given)
        cast.setdefault(name, Member(name=name, who=who, sex=sex))
    series.cast, series.listed = [*cast.values()][:_MOST_CAST], True
    series.doubtful = [n for n in given if n not in cast or _follows_place_word(n, premise)]


def _listed(answer: str) -> list[tuple[str, str]]:
    found = (
        (regex.sub(r"^The ", "the ", name.strip(" .").removeprefix("and ")), who.strip())
        for name, who in _LISTED.findall(answer)
    )
    return [(name, who[:160]) for name, who in found if words(name) and len(name) <= 40]


def _listing(desk: Desk) -> Question:
    premise = desk.state.series.premise

    def check(reply: str) -> str:
        listed = _listed(one_line(reply.replace("*", "").replace("\n", ";"), 1200))
        if not listed or any(n in ("Greta", "Pocket") and n not in premise for n, _ in listed):
            raise BadAnswer("it lists nobody of this series")
        return "; ".join(f"{name} ({who})" for name, who in listed)

    job = note_job(_LIST.format(premise), "Characters:", _LISTS, 96)
    return Question(
        "cast", job, check, lambda a: _keep_cast(desk, _listed(a)), lambda: _keep_cast(desk, [])
    )


def _kind(desk: Desk, name: str) -> Question:
    series = desk.state.series
    listed = any(member.name == name for member in series.cast)

    def check(reply: str) -> str:
        found = regex.findall(r"\b(?:character|place|else)\b", reply.replace(name, "").lower())
        if not found:
            raise BadAnswer("it is none of the three")
        return str(found[0])

    def keep(kind: str) -> None:
        series.doubtful.remove(name)
        if kind == "place":
            series.cast = [member for member in series.cast if member.name != name]
        elif kind == "character" and not listed and len(series.cast) < _MOST_CAST:
            series.cast.append(Member(name=name))

    guess = "place" if _follows_place_word(name, series.premise) else "character"
    job = note_job(_KIND.format(series.premise, name), f"{name} is", _KINDS, 8, temperature=0)
    return Question(f"kind {name}", job, check, keep, lambda: keep(guess), tries=1)


def _setting(desk: Desk) -> Question:
    series, places = desk.state.series, desk.persona.places

    def check(reply: str) -> str:
        answer = answer_line(reply, "Place:")
        read_place(answer, series.cast)
        return answer

    def keep(answer: str) -> None:
        home = read_place(answer, series.cast)
        series.home = Place(name=at(places[0])) if places else home
        notes = [one_line(part, 40).strip(".") for part in answer.split(";")[1:]]
        series.period, series.tone = [*notes, "", ""][:2]

    def do_without() -> None:
        series.home = Place(name=at(build_world(desk.persona).places[0]))

    job = note_job(_SETTING.format(series.premise), "Place: the", _SETTINGS, 32)
    return Question("setting", job, check, keep, do_without)


def casting_question(desk: Desk) -> Question | None:
    """What must be known before any episode is outlined."""
    series = desk.state.series
    if not series.premise:
        return _translation(desk)
    if not series.listed:
        return _listing(desk)
    if series.doubtful:
        return _kind(desk, series.doubtful[0])
    if not series.cast:
        series.cast = [_member(one) for one in build_world(desk.persona).cast]
    return None if series.home else _setting(desk)


def look_question(desk: Desk, member: Member) -> Question:
    lead = f"{capital(member.name)} is"

    def check(reply: str) -> str:
        look = answer_line(reply, lead).removeprefix(lead).strip()
        if not (found := regex.match(r"an? [^.]{3,}", look)):
            raise BadAnswer("it describes nobody")
        look = found[0]
        if sex_of(look) == "female" and "beard" in look and "beard" not in job.request:
            look = look.partition(" with ")[0]
        return one_line(look, 120)

    def keep(look: str) -> None:
        member.look = member.look or look
        member.sex, member.described = member.sex or sex_of(f"{look} {member.who}"), True

    job = note_job(_LOOK.format(desk.state.series.premise, _whom(member)), lead, _LOOKS, 28)
    return Question(f"look {member.name}", job, check, keep, lambda: keep(member.who[:120]))


def _whom(member: Member) -> str:
    notes = ", ".join(filter(None, (member.sex, member.who.rstrip("."))))
    return f"{member.name} ({notes})" if notes else member.name


def introductions(cast: list[Member]) -> str:
    return f"Characters: {'; '.join(map(_whom, cast))}." if cast else ""
