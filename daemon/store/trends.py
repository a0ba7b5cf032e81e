"""The steps of the console's plots, and when the daemon was last known to run."""

from collections.abc import Sequence

from daemon.api.trend import SPANS_S, STEPS, Reading
from daemon.store import tables
from daemon.store.tables import Db


def put(db: Db, changed: Sequence[Reading], now: float) -> None:
    db.executemany("INSERT OR REPLACE INTO trends VALUES (?, ?, ?, ?, ?)", changed)
    steps_s = [span_s // STEPS for span_s in SPANS_S.values()]
    db.executemany(
        "DELETE FROM trends WHERE step_s = ? AND step <= ?",
        [(step_s, now // step_s - STEPS) for step_s in steps_s],
    )
    db.execute("INSERT OR REPLACE INTO heartbeat (rowid, at) VALUES (1, ?)", (now,))


def load(db: Db) -> tuple[list[Reading], float | None]:
    """The readings, and the time of the last `put`."""
    if tables.version(db) < 4:
        return [], None
    rows = db.execute(
        "SELECT * FROM trends WHERE typeof(value) = 'real' AND typeof(step) = 'integer'"
    ).fetchall()
    (at,) = db.execute("SELECT max(at) FROM heartbeat WHERE typeof(at) = 'real'").fetchone()
    return [Reading(*row) for row in rows], at
