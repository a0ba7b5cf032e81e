"""Removes a story from the store, and keeps the operator's log of what was removed."""

from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from daemon.api.status import DumpedPassage, DumpReport
from daemon.store import tables
from daemon.store.records import Entry, span_of
from daemon.store.tables import Db

KEPT_DUMPS = 100
KEPT_CHARACTERS = 50_000
_REPORT = TypeAdapter(DumpReport)
_GONE = "channel = :channel AND (story = :story OR seq BETWEEN :from_seq AND :to_seq)"
_ANY_SEQ = 2**62


@dataclass(frozen=True)
class Order:
    story: int
    from_seq: int | None
    """The show's stored segments from this one on have not aired, and go too."""
    at: str
    sender: str


def highest_story(db: Db, channel: str) -> int:
    query = "SELECT max(story) FROM dumps WHERE channel = ?"
    return (tables.version(db) >= 3 and db.execute(query, (channel,)).fetchone()[0]) or 0


def _report(order: Order, entries: list[Entry]) -> DumpReport:
    """Of a long chapter the end is kept, for that is what the operator saw."""
    kept: list[DumpedPassage] = []
    characters = 0
    for entry in reversed(entries):
        passage = entry.passage
        characters += len(passage.text) + len(passage.scene)
        if characters > KEPT_CHARACTERS:
            break
        kept.append(DumpedPassage(passage.story, passage.text, passage.scene, entry.aired_at))
    title = next((each.passage.title for each in entries if each.passage.story == order.story), "")
    left_out = len(entries) - len(kept)
    return DumpReport(order.story, title, order.at, order.sender, tuple(kept[::-1]), left_out)


def remove(db: Db, channel: str, order: Order, moved: frozenset[int] = frozenset()) -> None:
    """`moved` has the stories whose unaired segments are only stored again under new numbers."""
    from_seq = order.from_seq or _ANY_SEQ
    to_seq = span_of(from_seq)[1]
    which = {"channel": channel, "story": order.story, "from_seq": from_seq, "to_seq": to_seq}
    seqs = f"SELECT seq FROM segments WHERE {_GONE}"
    first, last = db.execute(f"SELECT min(seq), max(seq) FROM ({seqs})", which).fetchone()
    gone = {seq for (seq,) in db.execute(seqs, which)}
    entries = [
        each
        for each in (tables.entries(db, channel, first, last) if gone else ())
        if each.seq in gone and each.passage.story not in moved
    ]
    for table in ("audio", "pictures"):
        db.execute(f"DELETE FROM {table} WHERE channel = :channel AND seq IN ({seqs})", which)
    # The rows stay, because the last one says which `seq` comes next.
    db.execute(
        f"""UPDATE airings SET source = 0, ogg = NULL
            WHERE channel = :channel AND source IN ({seqs})""",
        which,
    )
    for table in ("reserve", "transcript"):
        db.execute(f"DELETE FROM {table} WHERE channel = :channel AND story = :story", which)
    db.execute(f"DELETE FROM segments WHERE {_GONE}", which)
    began = next((each.aired_at for each in entries if each.aired_at), None)
    report = _REPORT.dump_json(_report(order, entries)).decode()
    db.execute("INSERT INTO dumps VALUES (NULL, ?, ?, ?, ?)", (channel, order.story, report, began))
    db.execute(
        """DELETE FROM dumps WHERE number IN (
               SELECT number FROM dumps WHERE channel = ?
               ORDER BY number DESC LIMIT -1 OFFSET ?)""",
        (channel, KEPT_DUMPS),
    )


def log(db: Db, channel: str, most: int) -> list[DumpReport]:
    """The last so many, oldest first."""
    found = []
    query = "SELECT dump FROM dumps WHERE channel = ? ORDER BY number DESC LIMIT ?"
    for (text,) in db.execute(query, (channel, most)) if tables.version(db) >= 3 else ():
        with suppress(ValidationError):
            found.append(_REPORT.validate_json(text))
    return found[::-1]


def still_recorded(db: Db, channel: str) -> list[tuple[int, str]]:
    """The stories whose recordings are yet to be deleted, each with the time when it began."""
    query = "SELECT story, recorded_from FROM dumps WHERE channel = ? AND recorded_from > ''"
    return db.execute(query, (channel,)).fetchall()


def note_erased(db: Db, channel: str, story: int) -> None:
    query = "UPDATE dumps SET recorded_from = NULL WHERE channel = ? AND story = ?"
    db.execute(query, (channel, story))
