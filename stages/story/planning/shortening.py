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


def _least_missed(episode: Episode) -> int | None:
    """Of two alike the later goes, as it follows from the other. The last two scenes go last."""
    beats = episode.beats
    last = max(at for at, beat in enumerate(beats) if beat.role != "hook")
    want = episode.beat("want")
    # A problem and its trouble are chosen together.
    roles = [role for role in _SPARED if role != "trouble" or not want or want.planned]
    ahead = range(episode.at + (not episode.opened), len(beats))
    spare = [at for at in ahead if at != last and beats[at].role in roles]
    return min(
        spare, key=lambda at: (at == last - 1, roles.index(beats[at].role), -at), default=None
    )


def shorten(desk: Desk, episode: Episode, within_s: float) -> bool:
    """True if there is no time for a further scene either."""
    fit = scenes_that_fit(within_s, _scene_s(desk), episode.pending)
    while len(episode.beats) - episode.at > fit and (at := _least_missed(episode)) is not None:
        del episode.beats[at]
    return len(episode.beats) - episode.at >= fit
