"""A state folder that release 1acdb27 wrote. Its README says how."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASED = Path(__file__).with_name("release-1acdb27")
ANSWERS = json.loads((RELEASED / "answers.json").read_text(encoding="utf-8"))


def released_folder(parent):
    return shutil.copytree(RELEASED / "state", parent / "released")


def dump(store):
    """The format, and the rows of each table."""
    with closing(sqlite3.connect(store)) as db:
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names}
        return db.execute("PRAGMA user_version").fetchone()[0], rows
