"""The stored format, and every statement that touches it."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from daemon.api.status import Incident
from daemon.config.sections.history import HistorySettings
from daemon.store.records import Audio, Entry
from stages.segment import Passage, Picture, Word

FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE channels (name TEXT PRIMARY KEY, teller TEXT NOT NULL);
CREATE TABLE segments (
    channel TEXT NOT NULL, seq INTEGER NOT NULL, story INTEGER NOT NULL, passage TEXT NOT NULL,
    aired_at TEXT, PRIMARY KEY (channel, seq)
);
CREATE INDEX stories ON segments (channel, story);
CREATE TABLE audio (
    channel TEXT NOT NULL, seq INTEGER NOT NULL, samples INTEGER NOT NULL, words TEXT NOT NULL,
    ogg BLOB NOT NULL, PRIMARY KEY (channel, seq)
);
CREATE TABLE pictures (
    channel TEXT NOT NULL, seq INTEGER NOT NULL, backend TEXT NOT NULL, jpeg BLOB NOT NULL,
    PRIMARY KEY (channel, seq)
);
CREATE TABLE incidents (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, incident TEXT NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""

_PASSAGE = TypeAdapter(Passage)
_WORDS = TypeAdapter(tuple[Word, ...])
_INCIDENT = TypeAdapter(Incident)
T = TypeVar("T")
Db = sqlite3.Connection


def _parse(adapter: TypeAdapter[T], text: str) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError:
        raise sqlite3.DatabaseError("a stored record is unreadable") from None


def version(db: Db) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def create(db: Db) -> None:
    db.executescript(_SCHEMA)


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
    return [Entry(seq, _parse(_PASSAGE, passage), aired_at) for seq, passage, aired_at in rows]


def unplayed(db: Db, channel: str) -> list[Entry]:
    """From the segment that aired last, which may have been cut short."""
    return _entries(
        db.execute(
            """SELECT seq, passage, aired_at FROM segments WHERE channel = ?1 AND seq >= coalesce(
                   (SELECT seq FROM segments WHERE channel = ?1 AND aired_at IS NOT NULL
                    ORDER BY seq DESC LIMIT 1), 0)
               ORDER BY seq""",
            (channel,),
        )
    )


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
        """SELECT max(seq), passage, aired_at FROM segments
           WHERE channel = ? AND story < coalesce(?, 1e19) AND aired_at IS NOT NULL
           GROUP BY story ORDER BY story DESC LIMIT ?""",
        (channel, before, most),
    )
    return _entries(rows)[::-1]


def put_audio(db: Db, channel: str, seq: int, audio: Audio) -> None:
    db.execute(
        "INSERT OR REPLACE INTO audio VALUES (?, ?, ?, ?, ?)",
        (channel, seq, audio.samples, _WORDS.dump_json(audio.words).decode(), audio.ogg),
    )


def audio(db: Db, channel: str, seq: int) -> Audio | None:
    row = db.execute(
        "SELECT samples, words, ogg FROM audio WHERE channel = ? AND seq = ?", (channel, seq)
    ).fetchone()
    return Audio(row[0], _parse(_WORDS, row[1]), row[2]) if row else None


def put_picture(db: Db, channel: str, seq: int, picture: Picture) -> None:
    db.execute(
        "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?, ?)",
        (channel, seq, picture.backend, picture.jpeg),
    )


def picture(db: Db, channel: str, seq: int, held: bool = False) -> Picture | None:
    """A segment's own picture; with `held`, else the last one before it."""
    row = db.execute(
        """SELECT jpeg, backend FROM pictures WHERE channel = ? AND seq BETWEEN ? AND ?
           ORDER BY seq DESC LIMIT 1""",
        (channel, 0 if held else seq, seq),
    ).fetchone()
    return Picture(*row) if row else None


def picture_sizes(db: Db, channel: str, first: int, last: int) -> dict[int, int]:
    rows = db.execute(
        """SELECT seq, length(jpeg) FROM pictures WHERE channel = ? AND seq BETWEEN ? AND ?
           ORDER BY seq""",
        (channel, first, last),
    )
    return dict(rows)


def prune(db: Db, channel: str, aired_seq: int, history: HistorySettings) -> None:
    kept = {"segments": history.text, "pictures": history.pictures, "audio": history.audio}
    for table, count in kept.items():
        db.execute(
            f"DELETE FROM {table} WHERE channel = ? AND seq <= ?", (channel, aired_seq - count)
        )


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
    rows = db.execute("SELECT incident FROM incidents ORDER BY number")
    return [_parse(_INCIDENT, text) for (text,) in rows]
