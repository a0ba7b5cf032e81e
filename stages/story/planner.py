"""Lays out a story from a plot and ingredients that have not been used lately."""

import random
from collections.abc import Sequence

from stages.story.persona import Persona
from stages.story.plots import SLOTS, Beat, Plot, fill, slots_in
from stages.story.state import State, Step, Story, View
from stages.story.stock import stock
from stages.story.words import at, bare, capital, definite, word_set
from stages.story.world import World, is_english, short_name

_REMEMBERED_CHOICES = 120
_SMALL_WORDS = word_set("a an and at for from in of on the to with")


def _title_case(text: str) -> str:
    return capital(" ".join(w if w in _SMALL_WORDS else capital(w) for w in text.split()))


def fresh(options: Sequence[str], used: list[str], rng: random.Random) -> str:
    """Choose among the unused options, else among the third that was used longest ago."""
    last_use = {option: index for index, option in enumerate(used)}
    stale = sorted(options, key=lambda option: last_use.get(option, -1))
    unused = sum(option not in last_use for option in options)
    choice = rng.choice(stale[: unused or len(stale) // 3 + 1])
    used[:] = [*used, choice][-_REMEMBERED_CHOICES:]
    return choice


def _text(part: Plot | Beat | str) -> str:
    if isinstance(part, Plot):
        return " ".join((part.title, *map(_text, part.beats)))
    return part if isinstance(part, str) else f"{part.what} {part.opening}"


def _can_fill(part: Plot | Beat | str, world: World) -> bool:
    return slots_in(_text(part)) <= {*SLOTS, *world.work}


def _fits(part: Plot | Beat | str, world: World) -> bool:
    """Whether a built-in part suits the world. Only a whole plot may call in a guest."""
    text = _text(part)
    lacks_friend = len(world.cast) == 1 and "{friend}" in text and not isinstance(part, Plot)
    return _can_fill(part, world) and world.setting.allows(text) and not lacks_friend


def _plot(persona: Persona, world: World, state: State, rng: random.Random) -> Plot:
    built_in = stock()
    own: dict[str, Plot] = {}
    general: dict[str, Plot] = {}
    work: dict[str, Plot] = {}
    plots = (*persona.plots, *built_in.plots, *built_in.work_plots)
    for index, plot in enumerate(p for p in plots if p.gentle or not persona.gentle):
        if plot in persona.plots:
            own |= {f"plot {index}": plot} if _can_fill(plot, world) else {}
        elif plot in built_in.work_plots and _fits(plot, world):
            # These are written so that a lone hero can do without the friend's scenes.
            beats = tuple(beat for beat in plot.beats if _fits(beat, world))
            work[f"plot {index}"] = plot.model_copy(update={"beats": beats})
        elif _fits(plot, world) and (len(world.cast) > 1 or not _is_about_friend(plot)):
            general[f"plot {index}"] = plot
    # A channel shows its own character first, and every other story is about the hero's work.
    if not state.used:
        closest = {key: plot for key, plot in work.items() if "verb" in slots_in(_text(plot))}
        pool = own or closest or work or general
    else:
        pool = own | (work if work and state.story % 2 else general)
    return pool[fresh([*pool], state.used, rng)]


def _is_about_friend(plot: Plot) -> bool:
    return "{friend}" in plot.title or plot.beats[0].opening.startswith("{friend}")


def _with_detours(
    plot: Plot, persona: Persona, world: World, used: list[str], rng: random.Random
) -> list[Beat]:
    pool = {
        f"detour {index}": beat
        for index, beat in enumerate((*persona.events, *stock().detours))
        if (_can_fill if beat in persona.events else _fits)(beat, world)
    }
    # A detour needs both friends in one place, and must not part a question from its answer.
    gaps = [index for index, beat in enumerate(plot.beats) if beat.pause]
    rng.shuffle(gaps)
    after = [gaps[turn % len(gaps)] for turn in range(persona.detours)] if gaps else []
    beats = []
    for index, beat in enumerate(plot.beats):
        beats += [beat, *(pool[fresh([*pool], used, rng)] for _ in range(after.count(index)))]
    return beats


def _short(visitor: str) -> str:
    return f"the {visitor.split()[-1]}" if visitor != bare(visitor) else visitor


def _ingredients(kind: str, own: Sequence[str], world: World, state: State) -> list[str]:
    invented = world.setting.fitting(state.invented.get(kind, ()))
    return [*(own or world.setting.offers(f"{kind}s")), *invented]


def _strangers(persona: Persona, world: World, state: State, rng: random.Random) -> tuple[str, str]:
    """The story's visitor, and a guest in case a lone hero needs company."""

    def choose(options: Sequence[str], taken: Sequence[str]) -> str:
        heads = {name.split()[-1] for name in taken if name.strip()}
        free = [each for each in options if each.split()[-1] not in heads]
        free = free or [each for each in stock().visitors if each.split()[-1] not in heads]
        return fresh(free, state.used, rng)

    anyone = _ingredients("visitor", persona.visitors, world, state)
    taken = [*(one.name for one in world.cast), world.epithet, world.work.get("job", "")]
    expected = world.visitors and not persona.visitors and state.story % 2
    visitor = choose(world.visitors if expected else anyone, taken)
    return visitor, choose(anyone, [*taken, visitor]) if len(world.cast) == 1 else ""


def plan_story(persona: Persona, world: World, state: State, rng: random.Random) -> Story:
    """Notes its choices in `state.used`."""
    built_in, used = stock(), state.used
    beats = _with_detours(plot := _plot(persona, world, state, rng), persona, world, used, rng)
    detours = [beat for beat in beats if beat not in plot.beats]
    visitor, guest = _strangers(persona, world, state, rng)
    full_name = world.cast[0].name
    hero = short_name(full_name)
    friend = _short(guest) if guest else short_name(rng.choice(world.cast[1:]).name)
    thing = fresh(_ingredients("thing", persona.things, world, state), used, rng)
    home, *away = world.places
    invented = world.setting.fitting(state.invented.get("place", ()))
    away += [place for place in invented if place not in world.places]
    if len(away) < 2 or not persona.places:
        heads = {place.split()[-1] for place in (home, *away)}
        away += [p for p in world.setting.offers("places") if p.split()[-1] not in heads] or [home]
    place = fresh(away, used, rng)
    far = fresh([other for other in away if other != place] or away, used, rng)
    slots = {
        "hero": hero,
        "friend": friend,
        "visitor": _short(visitor),
        "a_visitor": visitor,
        "thing": definite(thing),
        "a_thing": thing,
        "home": home,
        "place": place,
        "far": far,
        **world.work,
    }

    def step(beat: Beat, **other: str) -> Step:
        what, opening = (fill(text, slots | other, rng) for text in (beat.what, beat.opening))
        return Step(what=what, opening=opening, detour=beat in detours)

    time = rng.choice(world.times)
    skies = [sky for sky in world.weather if sky != "sunny" or time not in ("evening", "night")]
    weather = rng.choice(skies or world.weather)
    when = time if weather in home.split() else f"{weather} {time}"
    where = f"{at(home)} {world.region}".strip()
    lead = rng.choice((f"One {when} {where},", f"{capital(where)}, one {when},"))
    beginnings = [each for each in built_in.beginnings if _fits(each, world)]
    at_work = [
        each for each in beginnings if slots_in(each) and slots_in(_text(plot)) & {*world.work}
    ]
    doing = fill(fresh(at_work or beginnings, used, rng), slots, rng)
    introduced = f"{full_name} {world.epithet}".strip()
    first = Step(what=f"Begin a story: {hero} is {where}.", opening=f"{lead} {introduced} {doing}")
    endings = built_in.sleepy_endings if persona.gentle else built_in.endings
    rest = [step(beat) for beat in (*beats, rng.choice([e for e in endings if _fits(e, world)]))]
    if not any("{friend}" in _text(beat) for beat in beats):
        guest = ""
    if guest:
        rest.insert(0, step(rng.choice(built_in.arrivals), a_visitor=guest, visitor=friend))
    closings = built_in.sleepy_last_words if persona.gentle else built_in.last_words
    last_words = rng.choice([each for each in closings if _fits(each, world)])
    english = is_english(persona)
    return Story(
        title=_title_case(fill(plot.title, slots | {"visitor": definite(visitor)}, rng))
        if english
        else "",
        steps=[first, *rest],
        last_words=fill(last_words, slots, rng) if english and persona.openings else "",
        hero=hero,
        friend=friend,
        visitor=visitor,
        guest=guest,
        thing=thing,
        places=[home, place, far],
        view=View(place=home, time=time, weather=weather, people=[hero]),
    )
