"""What went out under each `seq`, so that the links of a segment message find its media."""

from daemon.store import tables
from daemon.store.records import SPAN, Airing, span_of
from daemon.store.tables import Db

_PRUNE_EVERY = 50


def put(db: Db, channel: str, airing: Airing, keep: int) -> None:
    db.execute(
        "INSERT OR REPLACE INTO airings VALUES (?, ?, ?, ?, ?, NULL)",
        (channel, airing.seq, airing.source, airing.kind, airing.inserted),
    )
    if airing.seq % _PRUNE_EVERY == 0:
        # Live ones are counted apart, so that a day of reruns takes no story's picture away.
        db.execute(
            """DELETE FROM airings WHERE channel = ?1 AND seq - inserted BETWEEN ?5 AND ?6
               AND CASE kind WHEN 'live' THEN source <= ?2 - ?3 - ?4 ELSE seq <= ?2 - ?4 END""",
            (channel, airing.seq, airing.inserted, keep, *span_of(airing.seq - airing.inserted)),
        )


def put_sound(db: Db, channel: str, seq: int, ogg: bytes) -> None:
    """For a recap or a silence, neither of which is the speech of a stored segment."""
    db.execute("UPDATE airings SET ogg = ? WHERE channel = ? AND seq = ?", (ogg, channel, seq))


def last(db: Db, channel: str, base: int | None = None) -> Airing | None:
    """With `base`, that of the show whose range starts there."""
    if tables.version(db) < 2:
        return None
    row = db.execute(
        """SELECT seq, source, kind, inserted FROM airings WHERE channel = ?1
           AND (?2 IS NULL OR seq - inserted BETWEEN ?2 AND ?2 + ?3 - 1) ORDER BY seq DESC""",
        (channel, base, SPAN),
    ).fetchone()
    return Airing(*row) if row else None


def source(db: Db, channel: str, seq: int) -> int:
    """0, which no segment has, if it is not known."""
    if tables.version(db) < 2:
        return seq
    row = db.execute(
        "SELECT source FROM airings WHERE channel = ? AND seq = ?", (channel, seq)
    ).fetchone()
    return int(row[0]) if row else 0


def first_aired_as(db: Db, channel: str, source: int) -> int:
    """For a segment too old to be known, its own number, under which no media are found."""
    if tables.version(db) < 2:
        return source
    row = db.execute(
        """SELECT seq FROM airings WHERE channel = ?1 AND seq >= ?3 AND source = ?2
           AND kind = 'live' LIMIT 1""",
        (channel, source, source % SPAN),
    ).fetchone()
    return int(row[0]) if row else source


def sound(db: Db, channel: str, seq: int) -> bytes | None:
    if tables.version(db) < 2:
        return audio.ogg if (audio := tables.audio(db, channel, seq)) else None
    row = db.execute(
        """SELECT coalesce(airings.ogg, audio.ogg) FROM airings
           LEFT JOIN audio ON audio.channel = airings.channel AND audio.seq = source
           WHERE airings.channel = ? AND airings.seq = ?""",
        (channel, seq),
    ).fetchone()
    return row[0] if row else None
