"""The finished stories whose speech is all still kept."""

from dataclasses import dataclass

from daemon.store import tables
from daemon.store.records import Entry
from daemon.store.tables import Db


@dataclass(frozen=True)
class Spoken:
    entries: tuple[Entry, ...]
    samples: tuple[int, ...]
    """Of each entry's speech."""


def candidates(db: Db, channel: str, most: int) -> dict[int, tuple[int, int]]:
    """Newest first: the first and last `seq` of each story that has lost no speech."""
    rows = db.execute(
        """SELECT story, min(seq), max(seq)
           FROM segments LEFT JOIN audio USING (channel, seq)
           WHERE channel = ?1 AND aired_at IS NOT NULL AND story IN (
               SELECT story FROM audio CROSS JOIN segments USING (channel, seq) WHERE channel = ?1
               GROUP BY story ORDER BY max(aired_at) DESC, story DESC LIMIT 2 * ?2)
           GROUP BY story HAVING count(samples) = count(*)
           ORDER BY max(aired_at) DESC, story DESC LIMIT ?2""",
        (channel, most),
    )
    return {story: (first, last) for story, first, last in rows}


def whole(db: Db, channel: str, story: int) -> Spoken | None:
    """`None` unless it has aired from its opening to its close."""
    entries = tables.story(db, channel, story)
    if not (entries and entries[0].passage.opens_story and entries[-1].passage.closes_story):
        return None
    query = "SELECT seq, samples FROM audio WHERE channel = ? AND seq BETWEEN ? AND ?"
    samples = dict(db.execute(query, (channel, entries[0].seq, entries[-1].seq)))
    if any(each.seq not in samples for each in entries):
        return None
    return Spoken(tuple(entries), tuple(samples[each.seq] for each in entries))


def first_picture(db: Db, channel: str, story: int) -> int | None:
    """The `seq` of the earliest that is kept."""
    (seq,) = db.execute(
        """SELECT min(seq) FROM segments CROSS JOIN pictures USING (channel, seq)
           WHERE channel = ? AND story = ? AND aired_at IS NOT NULL""",
        (channel, story),
    ).fetchone()
    return None if seq is None else int(seq)
