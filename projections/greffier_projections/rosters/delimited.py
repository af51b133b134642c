"""CSV as spreadsheets save it, in and out."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from greffier_domain.support.pacing import give_way
from greffier_domain.text import Language
from greffier_projections.reports.formula_guard import guarded, unguarded
from greffier_projections.reports.spreadsheet import SEPARATOR
from greffier_projections.rosters.grid import Row, tidy
from greffier_projections.rosters.problems import BAD_QUOTES

SEPARATORS = ",;\t|"


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """Numbered as a spreadsheet would show them."""
    records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        give_way()
        try:
            record = next(records)
        except StopIteration:
            return
        except csv.Error:
            yield Row(number, {0: BAD_QUOTES})
            continue
        cells = {at: found for at, cell in enumerate(record, 1) if cell and (found := unguarded(tidy(cell)))}
        if cells:
            yield Row(number, dict(cells))


def write_csv(rows: Iterable[Sequence[str | int]], language: Language) -> bytes:
    """With the byte order mark and the separator that Excel expects in that language."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=SEPARATOR[language], quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")
