"""Takes scenes out of an episode's outline, so that it ends in time."""

from stages.story.planning.questions import Desk
from stages.story.planning.scenes import usual_tokens
from stages.story.planning.state import Episode, Role
from stages.story.timing import scene_seconds, scenes_that_fit

# The problem, why it is hard, the turn, its payoff and the ending.
_LEAST_SCENES = 5
# Each role is missed more than the one before it.
_SPARED: tuple[Role, ...] = (
    "hook", "obstacle", "setup", "own", "event", "trouble", "turn", "payoff", "ending",
)  # fmt: skip


def _scene_s(desk: Desk) -> float:
    episode = desk.state.current
    return scene_seconds(episode.history if episode else (), usual_tokens(desk))


def shortest_s(desk: Desk) -> float:
    return _LEAST_SCENES * _scene_s(desk)


def _kept(episode: Episode, fit: float) -> list[int]:
    """Of two alike the later goes, as it follows from the other. The last two scenes go last."""
    beats, want = episode.beats, episode.beat("want")
    last = max(at for at, beat in enumerate(beats) if beat.role != "hook")
    # A problem and its trouble are chosen together.
    roles = [role for role in _SPARED if role != "trouble" or not want or want.planned]
    ahead = range(episode.at, len(beats))
    spare = [at for at in ahead[not episode.opened :] if at != last and beats[at].role in roles]
    spare.sort(key=lambda at: (at == last - 1, roles.index(beats[at].role), -at))
    gone = spare[: int(max(len(ahead) - fit, 0))]
    return [at for at in ahead if at not in gone] or [episode.at]


def shorten(desk: Desk, episode: Episode, within_s: float) -> bool:
    """True if there is no time for a further scene either.

    A scene goes only when its turn has come, for those before it may be shorter than was thought.
    """
    fit = scenes_that_fit(within_s, _scene_s(desk), episode.pending)
    kept = _kept(episode, fit)
    if len(kept) == 1:
        del episode.beats[kept[0] + 1 :]
    del episode.beats[episode.at : kept[0]]
    return len(kept) >= fit
