"""The log as CSV: one row for each roll, for each entry without one, and for each value on a sheet."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from functools import partial

from greffier_domain.text import Text
from greffier_projections.reports.formula_guard import guarded
from greffier_projections.reports.log import Line, Throw
from greffier_projections.reports.markup import plain
from greffier_projections.reports.report import Report

COLUMNS = (
    *("seq", "time", "author", "character", "test", "dice", "threshold", "verdict", "effects"),
    *("labels", "status", "fate", "drawn", "kind", "field", "before", "after"),
)
SEPARATOR = Text(";", ",")
"""The one that Excel expects in each language."""
_NUMBER = re.compile(r"-?[0-9]+")
_BYTE_ORDER_MARK = "\ufeff"
"""Without it Excel does not read the file as UTF-8."""


def write(report: Report) -> Iterator[str]:
    written = partial(_row, SEPARATOR[report.language])
    yield _BYTE_ORDER_MARK + written({column: column for column in COLUMNS})
    if report.summary:
        yield written({"kind": "summary", "effects": report.summary})
    line = None
    for line in report.lines:
        yield from map(written, _cells(report, line))
    for sheet in report.sheets:
        about = {"seq": line.seq if line else "", "kind": "sheet", "character": sheet.name}
        for row in sheet.rows:
            yield written({**about, "field": row.field, "before": row.before, "after": row.after})


def _cells(report: Report, line: Line) -> Iterator[Mapping[str, object]]:
    if line.at is None:
        yield {"seq": line.seq, "kind": "hidden"}
        return
    entry = {
        "seq": line.seq,
        "time": line.at.astimezone(report.zone).isoformat(timespec="seconds"),
        "author": line.author,
        "labels": " | ".join(line.labels),
        "status": "undone" if line.fate else "standing",
        "fate": line.fate,
        "drawn": " ".join(f"d{die.sides}:{die.face}" for die in line.dice),
    }
    for throw, effects in _rolls_with_effects(line):
        cells = {**entry, "kind": "roll" if throw else "event", "effects": " | ".join(effects)}
        if throw:
            cells |= {"character": throw.name, "test": throw.test, "dice": " ".join(throw.dice)}
            cells |= {"threshold": throw.threshold, "verdict": throw.verdict}
        yield cells


def _rolls_with_effects(line: Line) -> Iterator[tuple[Throw | None, list[str]]]:
    """Each roll with the effects up to the next. The first also takes what came before it."""
    throw: Throw | None = None
    effects: list[str] = []
    for part in line.parts:
        if isinstance(part, str):
            effects.append(part)
            continue
        if throw:
            yield throw, effects
            effects = []
        throw = part
    yield throw, effects


def _row(separator: str, cells: Mapping[str, object]) -> str:
    row = io.StringIO()
    csv.writer(row, delimiter=separator).writerow(_inert(plain(str(cells.get(column, "")))) for column in COLUMNS)
    return row.getvalue()


def _inert(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else guarded(cell)
