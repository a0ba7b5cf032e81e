"""Lays out a story from a plot and ingredients that have not been used lately."""

import random
from collections.abc import Sequence

from stages.story.persona import Persona
from stages.story.plots import Beat, Plot, fill
from stages.story.state import State, Step, Story, View
from stages.story.stock import stock
from stages.story.words import at, bare, capital, definite, word_set
from stages.story.world import World, is_english, short_name

_REMEMBERED_CHOICES = 120
_SMALL_WORDS = word_set("a an and at for from in of on the to with")


def _title_case(text: str) -> str:
    return capital(" ".join(w if w in _SMALL_WORDS else capital(w) for w in text.split()))


def _fresh(options: Sequence[str], used: list[str], rng: random.Random) -> str:
    """Choose among the unused options, else among the third that was used longest ago."""
    last_use = {option: index for index, option in enumerate(used)}
    stale = sorted(options, key=lambda option: last_use.get(option, -1))
    unused = sum(option not in last_use for option in options)
    choice = rng.choice(stale[: unused or len(stale) // 3 + 1])
    used[:] = [*used, choice][-_REMEMBERED_CHOICES:]
    return choice


def _plot(persona: Persona, used: list[str], rng: random.Random) -> Plot:
    plots = [p for p in (*persona.plots, *stock().plots) if p.gentle or not persona.gentle]
    own = {f"plot {index}": plot for index, plot in enumerate(plots) if plot in persona.plots}
    every = {f"plot {index}": plot for index, plot in enumerate(plots)}
    # A channel shows its own character first.
    return every[_fresh([*(own if own and not used else every)], used, rng)]


def _with_detours(plot: Plot, persona: Persona, used: list[str], rng: random.Random) -> list[Beat]:
    pool = {
        f"detour {index}": beat for index, beat in enumerate((*persona.events, *stock().detours))
    }
    # A detour needs both friends in one place, and must not part a question from its answer.
    gaps = [index for index, beat in enumerate(plot.beats) if beat.pause]
    rng.shuffle(gaps)
    after = [gaps[turn % len(gaps)] for turn in range(persona.detours)] if gaps else []
    beats = []
    for index, beat in enumerate(plot.beats):
        beats += [beat, *(pool[_fresh([*pool], used, rng)] for _ in range(after.count(index)))]
    return beats


def plan_story(persona: Persona, world: World, state: State, rng: random.Random) -> Story:
    """Notes its choices in `state.used`."""
    built_in, used, invented = stock(), state.used, state.invented
    plot = _plot(persona, used, rng)
    full_name = world.cast[0].name
    hero, friend = short_name(full_name), short_name(rng.choice(world.cast[1:]).name)
    thing = _fresh([*(persona.things or built_in.things), *invented.get("thing", ())], used, rng)
    visitors = [*(persona.visitors or built_in.visitors), *invented.get("visitor", ())]
    heads = {one.name.split()[-1] for one in world.cast}
    visitor = _fresh([v for v in visitors if v.split()[-1] not in heads] or visitors, used, rng)
    home, *away = world.places
    away += [place for place in invented.get("place", ()) if place not in world.places]
    if len(away) < 2 or not persona.places:
        away += [place for place in built_in.places if place not in (home, *away)]
    place = _fresh(away, used, rng)
    far = _fresh([other for other in away if other != place] or away, used, rng)
    slots = {
        "hero": hero,
        "friend": friend,
        "visitor": f"the {visitor.split()[-1]}" if visitor != bare(visitor) else visitor,
        "a_visitor": visitor,
        "thing": definite(thing),
        "a_thing": thing,
        "home": home,
        "place": place,
        "far": far,
    }

    time = rng.choice(world.times)
    skies = [sky for sky in world.weather if sky != "sunny" or time not in ("evening", "night")]
    weather = rng.choice(skies or world.weather)
    when = time if weather in home.split() else f"{weather} {time}"
    lead = rng.choice((f"One {when} {at(home)},", f"{capital(at(home))}, one {when},"))
    doing = fill(_fresh(built_in.beginnings, used, rng), slots, rng)
    first = Step(
        what=f"Begin a story: {hero} is {at(home)}.", opening=f"{lead} {full_name} {doing}"
    )
    ending = rng.choice(built_in.sleepy_endings if persona.gentle else built_in.endings)
    rest = [
        Step(what=fill(beat.what, slots, rng), opening=fill(beat.opening, slots, rng))
        for beat in (*_with_detours(plot, persona, used, rng), ending)
    ]
    last_words = rng.choice(built_in.sleepy_last_words if persona.gentle else built_in.last_words)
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
        thing=thing,
        places=[home, place, far],
        view=View(place=home, time=time, weather=weather, people=[hero]),
    )
