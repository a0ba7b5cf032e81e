"""The statements that read and write the store. A row that cannot be read is skipped."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from daemon.api.status import Incident
from daemon.config.sections.history import HistorySettings
from daemon.store.records import OF_SHOW, Audio, Entry, span_of
from stages.segment import Passage, Picture, Word

log = logging.getLogger(__name__)

_PASSAGE = TypeAdapter(Passage)
_WORDS = TypeAdapter(tuple[Word, ...])
_INCIDENT = TypeAdapter(Incident)
_OF_A_CHANNEL = (
    "segments",
    "pictures",
    "audio",
    "notes",
    "airings",
    "reserve",
    "dumps",
    "transcript",
)
T = TypeVar("T")
Db = sqlite3.Connection


@lru_cache(maxsize=256)
def _log_once(row: str) -> None:
    log.warning("the store's record of %s cannot be read, and is skipped", row)


def _parsed(adapter: TypeAdapter[T], text: str, row: str) -> list[T]:
    """The one value, or none."""
    try:
        return [adapter.validate_json(text)]
    except ValidationError:
        _log_once(row)
        return []


def version(db: Db) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def put_teller(db: Db, channel: str, teller: str) -> None:
    db.execute("INSERT OR REPLACE INTO channels VALUES (?, ?)", (channel, teller))


def teller(db: Db, channel: str) -> str | None:
    row = db.execute("SELECT teller FROM channels WHERE name = ?", (channel,)).fetchone()
    return str(row[0]) if row else None


def put_entry(db: Db, channel: str, entry: Entry) -> None:
    passage = json.dumps(asdict(entry.passage), ensure_ascii=False)
    db.execute(
        "INSERT OR REPLACE INTO segments VALUES (?, ?, ?, ?, ?)",
        (channel, entry.seq, entry.passage.story, passage, entry.aired_at),
    )


def _entries(rows: Iterable[tuple[int, str, str | None]]) -> list[Entry]:
    return [
        Entry(seq, passage, aired_at)
        for seq, text, aired_at in rows
        for passage in _parsed(_PASSAGE, text, f"segment {seq}")
    ]


def last_numbers(db: Db, channel: str, base: int = 0) -> tuple[int, int]:
    """The highest `seq` of the show whose range starts at `base`, and the channel's highest story.

    Rows count whether they are readable or not.
    """
    seq, story = db.execute(
        """SELECT (SELECT max(seq) FROM segments WHERE channel = ?1 AND seq BETWEEN ?2 AND ?3),
                  (SELECT max(story) FROM segments WHERE channel = ?1)""",
        (channel, *span_of(base)),
    ).fetchone()
    return seq or base, story or 0


def unplayed(db: Db, channel: str, base: int = 0) -> list[Entry]:
    """From the segment that aired last, which may have been cut short."""
    return _entries(
        db.execute(
            """SELECT seq, passage, aired_at FROM segments WHERE channel = ?1 AND seq BETWEEN
                   coalesce((SELECT seq FROM segments WHERE channel = ?1 AND seq BETWEEN ?2 AND ?3
                             AND aired_at IS NOT NULL ORDER BY seq DESC LIMIT 1), ?2) AND ?3
               ORDER BY seq""",
            (channel, *span_of(base)),
        )
    )


def remove_from(db: Db, channel: str, seq: int) -> None:
    """A show's segments from this one on, with their media."""
    for table in ("segments", "audio", "pictures"):
        db.execute(
            f"DELETE FROM {table} WHERE channel = ? AND seq BETWEEN ? AND ?",
            (channel, seq, span_of(seq)[1]),
        )


def stored_as(db: Db, channel: str, story: int) -> int | None:
    """The number of one of a story's segments."""
    query = "SELECT seq FROM segments WHERE channel = ? AND story = ? LIMIT 1"
    row = db.execute(query, (channel, story)).fetchone()
    return int(row[0]) if row else None


def story(db: Db, channel: str, number: int) -> list[Entry]:
    """What has aired of one story."""
    return _entries(
        db.execute(
            """SELECT seq, passage, aired_at FROM segments
               WHERE channel = ? AND story = ? AND aired_at IS NOT NULL ORDER BY seq""",
            (channel, number),
        )
    )


def stories(db: Db, channel: str, before: int | None = None, most: int = -1) -> list[Entry]:
    """The last segment that has aired of each story, oldest first."""
    rows = db.execute(
        """SELECT story, max(seq), passage, aired_at FROM segments
           WHERE channel = ? AND story < coalesce(?, 1e19) AND aired_at IS NOT NULL
           GROUP BY story ORDER BY story DESC LIMIT ?""",
        (channel, before, most),
    ).fetchall()
    return [
        last
        for row in reversed(rows)
        for last in _entries([row[1:]]) or story(db, channel, row[0])[-1:]
    ]


def put_audio(db: Db, channel: str, seq: int, audio: Audio) -> None:
    db.execute(
        "INSERT OR REPLACE INTO audio VALUES (?, ?, ?, ?, ?)",
        (channel, seq, audio.samples, _WORDS.dump_json(audio.words).decode(), audio.ogg),
    )


def audio(db: Db, channel: str, seq: int) -> Audio | None:
    row = db.execute(
        "SELECT samples, words, ogg FROM audio WHERE channel = ? AND seq = ?", (channel, seq)
    ).fetchone()
    words = _parsed(_WORDS, row[1], f"the speech of segment {seq}") if row else []
    return Audio(row[0], words[0], row[2]) if words else None


def put_picture(db: Db, channel: str, seq: int, picture: Picture) -> None:
    db.execute(
        "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?, ?)",
        (channel, seq, picture.backend, picture.jpeg),
    )


def picture(db: Db, channel: str, seq: int, held: bool = False) -> Picture | None:
    """A segment's own picture; with `held`, else its show's last one before it."""
    row = db.execute(
        """SELECT jpeg, backend FROM pictures WHERE channel = ? AND seq BETWEEN ? AND ?
           ORDER BY seq DESC LIMIT 1""",
        (channel, span_of(seq)[0] if held else seq, seq),
    ).fetchone()
    return Picture(*row) if row else None


def picture_sizes(db: Db, channel: str, first: int, last: int) -> dict[int, int]:
    rows = db.execute(
        """SELECT seq, length(jpeg) FROM pictures WHERE channel = ? AND seq BETWEEN ? AND ?
           ORDER BY seq""",
        (channel, first, last),
    )
    return dict(rows)


def entries(db: Db, channel: str, first: int, last: int) -> list[Entry]:
    return _entries(
        db.execute(
            """SELECT seq, passage, aired_at FROM segments
               WHERE channel = ? AND seq BETWEEN ? AND ? ORDER BY seq""",
            (channel, first, last),
        )
    )


def spoken(db: Db, channel: str, after: int) -> list[tuple[Entry, int]]:
    """A show's segments that have aired and whose speech is stored, with its length in samples."""
    rows = db.execute(
        """SELECT seq, passage, aired_at, samples
           FROM audio CROSS JOIN segments USING (channel, seq)
           WHERE channel = ? AND seq > ? AND seq <= ? AND aired_at IS NOT NULL ORDER BY seq""",
        (channel, after, span_of(after)[1]),
    ).fetchall()
    return [(entry, row[3]) for row in rows for entry in _entries([row[:3]])]


def media_size(db: Db, channel: str, first: int, last: int) -> int:
    (sound,) = db.execute(
        "SELECT total(length(ogg)) FROM audio WHERE channel = ? AND seq BETWEEN ? AND ?",
        (channel, first, last),
    ).fetchone()
    return int(sound) + sum(picture_sizes(db, channel, first, last).values())


def prune(
    db: Db,
    channel: str,
    aired_seq: int,
    history: HistorySettings,
    spared: Sequence[tuple[int, int]] = (),
) -> None:
    """`spared` has the first and last `seq` of the ranges to leave alone, in order."""
    starts = [span_of(aired_seq)[0], *(last + 1 for _, last in spared)]
    ends = [*(first - 1 for first, _ in spared), aired_seq]
    gaps = [(start, end) for start, end in zip(starts, ends, strict=True) if start <= end]
    kept = {"segments": history.text, "pictures": history.pictures, "audio": history.audio}
    for table, count in kept.items():
        db.executemany(
            f"DELETE FROM {table} WHERE channel = ? AND seq BETWEEN ? AND ?",
            [(channel, start, min(end, aired_seq - count)) for start, end in gaps],
        )


def _shows(db: Db, channel: str) -> list[str]:
    """What follows the channel's name in that of each of its shows."""
    rows = db.execute("SELECT name FROM channels WHERE instr(name, ?) = 1", (channel + OF_SHOW,))
    return [name.removeprefix(channel) for (name,) in rows]


def prune_channels(db: Db, prefix: str, keep: int) -> None:
    """Of the channels whose names begin with `prefix`, keep those that were written to last."""
    old = db.execute(
        """SELECT name FROM channels WHERE instr(name, ?) = 1 AND NOT instr(name, ?)
           ORDER BY rowid DESC LIMIT -1 OFFSET ?""",
        (prefix, OF_SHOW, keep),
    ).fetchall()
    old += [(name + show,) for (name,) in old for show in _shows(db, name)]
    db.executemany("DELETE FROM channels WHERE name = ?", old)
    for table in _OF_A_CHANNEL:
        db.executemany(f"DELETE FROM {table} WHERE channel = ?", old)


def rename_channel(db: Db, old: str, new: str) -> None:
    """A row that is there under the new name already is the later one, and stays."""
    for show in _shows(db, old):
        rename_channel(db, old + show, new + show)
    for table, column in {"channels": "name", **dict.fromkeys(_OF_A_CHANNEL, "channel")}.items():
        db.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (new, old))
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (old,))


def channels(db: Db) -> list[str]:
    return [name for (name,) in db.execute("SELECT DISTINCT channel FROM segments ORDER BY 1")]


def put_notes(db: Db, channel: str, notes: Mapping[str, str]) -> None:
    """They take the place of all that the channel had."""
    db.execute("DELETE FROM notes WHERE channel = ?", (channel,))
    db.executemany("INSERT INTO notes VALUES (?, ?, ?)", [(channel, *n) for n in notes.items()])


def notes(db: Db, channel: str) -> dict[str, str]:
    if version(db) < 2:
        return {}
    query = "SELECT name, value FROM notes WHERE channel = ? ORDER BY rowid"
    return dict(db.execute(query, (channel,)))


def put_incident(db: Db, incident: Incident, keep: int) -> None:
    db.execute(
        """INSERT INTO incidents (id, incident) VALUES (?, ?)
           ON CONFLICT (id) DO UPDATE SET incident = excluded.incident""",
        (incident.id, json.dumps(asdict(incident))),
    )
    db.execute(
        "DELETE FROM incidents WHERE number <= (SELECT max(number) FROM incidents) - ?", (keep,)
    )


def incidents(db: Db) -> list[Incident]:
    rows = db.execute("SELECT id, incident FROM incidents ORDER BY number")
    return [each for name, text in rows for each in _parsed(_INCIDENT, text, f"incident {name}")]
