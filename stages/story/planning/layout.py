"""Lays out an episode for the model to fill: its shape, its ingredients, its part in an arc."""

import random

from stages.story import plots
from stages.story.persona import Character, Persona
from stages.story.planner import fresh, plan_story
from stages.story.planning import shapes
from stages.story.planning.questions import Desk, stopped
from stages.story.planning.record import thread_after
from stages.story.planning.state import Arc, Beat, Episode, Series
from stages.story.state import State as TemplateState
from stages.story.words import capital
from stages.story.world import build_world

# Every shape has this many scenes that its plot could do without.
_DETOURS_IN_A_SHAPE = 2
_SIGNS_BEFORE_PAYOFF = 2


def with_cast(persona: Persona, series: Series) -> Persona:
    """The persona as if its config named the cast that the model chose."""
    if persona.cast or not series.home:
        return persona
    cast = tuple(Character(name=one.name, who=one.who, look=one.look) for one in series.cast)
    return persona.model_copy(update={"cast": cast})


def _own(desk: Desk, plot: plots.Plot, events: bool, rng: random.Random) -> Episode:
    """The template teller fills the slots, so that a user's plot means the same with both."""
    persona = with_cast(desk.persona, desk.state.series)
    detours = min(persona.detours, len(_events(desk))) if events else 0
    beats = list(plot.beats)
    gaps = [index for index, beat in enumerate(beats) if beat.pause]
    for gap in sorted(rng.sample(gaps, min(detours, len(gaps))), reverse=True):
        beats.insert(gap + 1, _event(desk, rng))
    only = plot.model_copy(update={"beats": tuple(beats)})
    persona = persona.model_copy(update={"plots": (only,), "detours": 0})
    story = plan_story(persona, build_world(persona), TemplateState(), rng)
    return Episode(
        title=story.title or None,
        thing=story.thing,
        beats=[Beat(role="own", what=s.what, opening=s.opening) for s in story.steps[1:-1]],
    )


def _can_fill(desk: Desk, *beats: plots.Beat, title: str = "") -> bool:
    """Only some premises fill the slots for the hero's work."""
    used = plots.slots_in(" ".join((title, *(beat.what + beat.opening for beat in beats))))
    extra = used - {*plots.SLOTS}
    return not extra or extra <= {*build_world(with_cast(desk.persona, desk.state.series)).work}


def _events(desk: Desk) -> dict[str, plots.Beat]:
    events = enumerate(desk.persona.events)
    return {f"event {index}": beat for index, beat in events if _can_fill(desk, beat)}


def _event(desk: Desk, rng: random.Random) -> plots.Beat:
    pool = _events(desk)
    return pool[fresh([*pool], desk.state.used, rng)]


def _detours(desk: Desk, rng: random.Random) -> list[Beat]:
    persona = desk.persona
    extra = max(persona.detours - _DETOURS_IN_A_SHAPE, 0)
    beats = [Beat(role="obstacle", lead=rng.choice(shapes.COMPLICATIONS)) for _ in range(extra)]
    if persona.detours and _events(desk):
        plot = plots.Plot(title="-", beats=(_event(desk, rng),))
        beats += _own(desk, plot, False, rng).beats
    return beats


def _arc(desk: Desk) -> tuple[Arc, list[str]]:
    """An arc is three episodes, and one that stands alone follows it."""
    state = desk.state
    if thread := thread_after(state.record.thread, state.current):
        return "pays" if len(thread.signs) >= _SIGNS_BEFORE_PAYOFF else "deepens", thread.signs
    return "" if state.current and state.current.arc == "pays" else "opens", []


def _invented(desk: Desk, rng: random.Random) -> Episode:
    persona, state = desk.persona, desk.state
    arc, signs = _arc(desk)
    shape = "" if arc == "pays" else fresh([*shapes.SHAPES], state.used, rng)
    steps = shapes.SHAPES.get(shape, shapes.SOLVING)
    beats = [Beat(role=role, ask=ask, lead=lead) for role, ask, lead in steps]
    if persona.times and shape:
        beats[0].lead = f"One {rng.choice(persona.times)},"
    turn = next(index for index, beat in enumerate(beats) if beat.role == "turn")
    beats[turn:turn] = _detours(desk, rng)
    mild = persona.gentle or persona.rating == "children"
    topics = [*shapes.ABOUT, *(() if mild else shapes.DARKER)]
    own = [*persona.visitors, *persona.things]
    about = ""
    if arc == "pays":
        hero = capital(state.series.cast[0].name)
        lead = f"{hero} had not forgotten the night when"
        beats.insert(0, Beat(role="recall", lead=lead, text=stopped(f"{lead} {signs[-1]}")))
    elif state.laid_out or own:
        # The first episode is about the premise itself.
        about = fresh(own if own and rng.random() < 0.67 else topics, state.used, rng)
    if arc in ("opens", "deepens"):
        ask = shapes.SECOND_SIGN if signs else shapes.FIRST_SIGN
        beats.append(Beat(role="hook", ask=ask, lead=shapes.HOOK))
    earlier = " Later, ".join(map(stopped, signs))
    return Episode(beats=beats, shape=shape, about=about, arc=arc, earlier=earlier)


def lay_out(desk: Desk) -> Episode:
    """Notes its choices in the state. A channel's own plots take every other turn."""
    persona, state, rng = desk.persona, desk.state, desk.rng("layout")
    own = {
        f"plot {index}": plot
        for index, plot in enumerate(persona.plots)
        if (plot.gentle or not persona.gentle) and _can_fill(desk, *plot.beats, title=plot.title)
    }
    if own and state.laid_out % 2 == 0:
        episode = _own(desk, own[fresh([*own], state.used, rng)], True, rng)
    else:
        episode = _invented(desk, rng)
    if persona.gentle:
        asleep = "Everyone goes to bed, says good night and falls asleep."
        episode.beats.append(Beat(role="own", what=asleep, opening=shapes.SLEEP))
    skies = (rng.choice(each) for each in (persona.weather, persona.times) if each)
    episode.sky = " ".join(skies)
    state.laid_out += 1
    return episode
