"""The benchmark's rows as a Markdown table, aligned for a terminal."""

from collections.abc import Sequence

from daemon.bench.rows import Row

_HEAD = ("Work", "Ours", "Peer", "Gain", "Target")


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _target(row: Row) -> str:
    if row.target_gain is not None:
        target = f"{row.target_gain:g}×"
    elif row.limit is not None:
        target = f"{'≥' if row.more_is_better else '≤'} {_number(row.limit)}"
    else:
        return ""
    return target + {True: ", met", False: ", MISSED", None: ""}[row.met]


def table(rows: Sequence[Row]) -> str:
    notes = list(dict.fromkeys(row.note for row in rows if row.note))
    cells = [
        (
            row.work + (f" [{notes.index(row.note) + 1}]" if row.note else ""),
            "not measured" if row.ours is None else f"{_number(row.ours)} {row.unit}".strip(),
            "" if row.theirs is None else f"{_number(row.theirs)}: {row.peer}",
            "" if row.gain is None else f"{row.gain:.2f}×",
            _target(row),
        )
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(_HEAD, *cells, strict=True)]
    lines = [
        "| " + " | ".join(map(str.ljust, line, widths)) + " |"
        for line in (_HEAD, tuple("-" * width for width in widths), *cells)
    ]
    footnotes = [f"[{number}] {note}" for number, note in enumerate(notes, 1)]
    return "\n".join([*lines, "", *footnotes]).rstrip()
