"""The stories kept for reruns. Each is a range of stored segments, which pruning leaves alone."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from daemon.store import tables
from daemon.store.records import span_of
from daemon.store.tables import Db
from stages.segment import SAMPLE_RATE, Passage

# A chapter that is longer than this is kept in parts.
_LONGEST_S = 3600.0
_AS_GOOD_AS_WHOLE_S = 600.0
# A book may open with a dedication of one line, which is a whole story.
_ENOUGH_S = 60.0
_OF_A_SHOW = "reserve WHERE channel = ? AND first BETWEEN ? AND ?"


@dataclass(frozen=True)
class Limits:
    seconds: float
    size: float
    """In bytes."""


@dataclass(frozen=True)
class Rules:
    limits: Limits
    policy: str
    vetted_from: int | None
    """The first segment that was written under that moderation classifier, once there is one."""


@dataclass(frozen=True)
class ReservedStory:
    """Segments in a row that aired with their speech: a whole story, or a part of one."""

    first: int
    last: int
    story: int
    seconds: float
    size: int
    opens: bool
    closes: bool
    heard: int
    """The number under which it was last on air."""
    policy: str
    """Names the moderation classifier that all of it has passed, if any."""

    @property
    def whole(self) -> bool:
        return bool(self.opens and self.closes)

    @property
    def stands_alone(self) -> bool:
        return self.whole or self.seconds >= _AS_GOOD_AS_WHOLE_S

    def goes_on_with(self, seq: int, passage: Passage, limits: Limits) -> bool:
        follows = seq == self.last + 1 and passage.story == self.story
        has_room = self.seconds < _LONGEST_S and self.size < limits.size / 2
        return follows and has_room and not (self.closes or passage.opens_story)


def worth_hearing(stories: Sequence[ReservedStory]) -> list[ReservedStory]:
    """Short parts count only until there is enough without them."""
    best = [each for each in stories if each.stands_alone]
    return best if sum(each.seconds for each in best) >= _ENOUGH_S else [*stories]


def within(stories: Sequence[ReservedStory], limits: Limits) -> list[ReservedStory]:
    """The newest that fill the time and fit the disk, and the one that is on air."""
    wanted = {each.first for each in worth_hearing([s for s in stories if s.size <= limits.size])}
    kept: list[ReservedStory] = []
    seconds = size = 0.0
    for each in reversed(stories):
        counts = each.first in wanted
        growing = each is stories[-1]
        if (counts or growing) and seconds < limits.seconds and size + each.size <= limits.size:
            kept.append(each)
            seconds += each.seconds * counts
            size += each.size
    return kept[::-1]


def stories(db: Db, channel: str, base: int = 0) -> list[ReservedStory]:
    """Of the show whose range starts at `base`, oldest first."""
    rows = db.execute(f"SELECT * FROM {_OF_A_SHOW} ORDER BY first", (channel, *span_of(base)))
    return [ReservedStory(*row[1:]) for row in rows]


def update(
    db: Db, channel: str, rules: Rules | None, inserted: int, base: int = 0
) -> list[ReservedStory]:
    """Take in what has aired since the last call, and let go of what is past the limits."""
    if rules is None:
        db.execute(f"DELETE FROM {_OF_A_SHOW}", (channel, *span_of(base)))
        return []
    before, limits = stories(db, channel, base), rules.limits
    found = [*before]
    for entry, samples in tables.spoken(db, channel, after=found[-1].last if found else base):
        seq, passage = entry.seq, entry.passage
        vetted = rules.vetted_from is not None and seq >= rules.vetted_from
        passed = rules.policy if vetted else ""
        if not (found and found[-1].goes_on_with(seq, passage, limits)):
            opens = passage.opens_story
            found.append(ReservedStory(seq, seq, passage.story, 0, 0, opens, False, 0, passed))
        story = found[-1]
        found[-1] = replace(
            story,
            last=seq,
            seconds=story.seconds + samples / SAMPLE_RATE,
            size=tables.media_size(db, channel, story.first, seq),
            closes=passage.closes_story,
            heard=seq + inserted,
            policy=passed if passed == story.policy else "",
        )
    kept = within(found, limits)
    db.executemany(
        "DELETE FROM reserve WHERE channel = ? AND first = ?",
        [(channel, each.first) for each in {*before} - {*kept}],
    )
    db.executemany(
        "INSERT INTO reserve VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(channel, *astuple(each)) for each in {*kept} - {*before}],
    )
    return kept


def note_heard(db: Db, channel: str, source: int, seq: int) -> None:
    db.execute(
        "UPDATE reserve SET heard = ? WHERE channel = ? AND ? BETWEEN first AND last",
        (seq, channel, source),
    )


def note_passed(db: Db, channel: str, story: ReservedStory, policy: str) -> None:
    db.execute(
        "UPDATE reserve SET policy = ? WHERE channel = ? AND first = ? AND last = ?",
        (policy, channel, story.first, story.last),
    )
