"""The reports of the segments that aired last, for those who tune in after a restart."""

import json
from contextlib import suppress
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from daemon.api.status import SegmentReport
from daemon.store import tables
from daemon.store.tables import Db

KEPT_REPORTS = 50
_REPORT = TypeAdapter(SegmentReport)


def put(db: Db, channel: str, report: SegmentReport, keep: int) -> None:
    row = (channel, report.seq, report.story, json.dumps(asdict(report)))
    db.execute("INSERT OR REPLACE INTO transcript VALUES (?, ?, ?, ?)", row)
    db.execute(
        "DELETE FROM transcript WHERE channel = ? AND seq NOT BETWEEN ? AND ?",
        (channel, report.seq - keep + 1, report.seq),
    )


def reports(db: Db, channel: str) -> tuple[SegmentReport, ...]:
    """Oldest first."""
    found = []
    query = "SELECT report FROM transcript WHERE channel = ? ORDER BY seq"
    for (text,) in db.execute(query, (channel,)) if tables.version(db) >= 4 else ():
        with suppress(ValidationError):
            found.append(_REPORT.validate_json(text))
    return tuple(found)
