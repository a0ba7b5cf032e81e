"""The series record: what happened, who and what exists, and the thread that is open."""

from collections.abc import Iterable, Sequence

import regex

from stages.story.planning.state import Entry, Episode, Member, Record, Thread
from stages.story.words import mentions

MOST_EPISODES = 96
MOST_KNOWN = 64
_NAMED = regex.compile(r"\b(?:named|called) (\p{Lu}[\p{L}-]+(?:\.? \p{Lu}[\p{L}-]+)?)")
_SOMEONE = r"\b[Aa]n?(?:,? (?!an? )[\p{L}-]+){1,4},? "
_DIED = r"(?: had| was| had been)? (?:died|drowned|dead|killed|murdered)\b(?! (?:an?|the)\b)"


def introduced(text: str) -> list[str]:
    return list(_NAMED.findall(text))


def look_of(name: str, sentences: Iterable[str]) -> str:
    """How a guest was introduced: `a shepherd`, from `a shepherd named Ruiz`."""
    pattern = rf"{_SOMEONE}(?=(?:named|called) {regex.escape(name)}\b)"
    found = next(filter(None, (regex.search(pattern, each) for each in sentences)), None)
    return "a" + found[0][1:].rstrip(", ") if found else ""


def _dies(name: str, text: str) -> bool:
    return regex.search(rf"\b{regex.escape(name)}{_DIED}", text) is not None


def contradiction(text: str, record: Record, cast: Sequence[Member]) -> str:
    """How a sentence of an outline goes against what is known, or '' if it does not."""
    regulars = [member.name for member in cast]
    for name in introduced(text):
        if name in record.known or name in regulars:
            return f"{name} is no stranger"
    for name in regulars:
        if _dies(name, text):
            return f"{name} is needed next time"
    dead = mentions(text, record.dead)
    return f"{dead[0][2]} is dead" if dead else ""


def about(text: str, record: Record) -> list[str]:
    """What is known of those who come up again in `text`."""
    found = dict.fromkeys(record.known[name] for *_, name in mentions(text, [*record.known]))
    return [*found][:2]


def thread_after(thread: Thread | None, episode: Episode | None) -> Thread | None:
    """The thread that is open once `episode` has been told."""
    if episode is None:
        return thread
    if episode.arc == "pays":
        return None
    hook = episode.beat("hook")
    if hook is None or not hook.text:
        return thread
    return Thread(signs=[*(thread.signs if thread else ()), hook.clause][-3:])


def entry_for(episode: Episode, story: int) -> Entry | None:
    """An episode on one of the channel's own plots has none."""
    beats = (episode.beat("want"), episode.beat("trouble"), episode.beat("ending"))
    problem, trouble, outcome = (beat.clause if beat else "" for beat in beats)
    if not problem:
        return None
    title = episode.title or ""
    return Entry(story=story, problem=problem, trouble=trouble, outcome=outcome, title=title)


def renumber(record: Record, story: int, by: int) -> None:
    for entry in record.episodes:
        entry.story += by * (entry.story >= story)


def enter(record: Record, episode: Episode, story: int) -> None:
    """Takes in a finished episode."""
    record.thread = thread_after(record.thread, episode)
    if entry := entry_for(episode, story):
        record.episodes = [*record.episodes, entry][-MOST_EPISODES:]
    texts = [beat.text for beat in episode.beats if beat.text and beat.role != "recall"]
    names = [name for text in texts for name in introduced(text)]
    looks = record.looks | {name: look for name in names if (look := look_of(name, texts))}
    names += filter(None, [episode.thing])
    for text in texts:
        for *_, name in mentions(text, [*dict.fromkeys((*names, *record.known))]):
            record.known.pop(name, None)
            record.known[name] = text
            if _dies(name, text) and name not in record.dead:
                record.dead = [*record.dead, name][-MOST_KNOWN:]
    record.known = dict([*record.known.items()][-MOST_KNOWN:])
    record.looks = {name: look for name, look in looks.items() if name in record.known}
