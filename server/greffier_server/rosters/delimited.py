"""CSV as spreadsheets save it, in and out."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from greffier_domain.text import Language
from greffier_projections.reports.formula_guard import guarded, unguarded
from greffier_server.rosters.grid import Row, tidy
from greffier_server.rosters.problems import BAD_ENCODING, BAD_QUOTES, OTHER_FORMAT

SEPARATORS = ",;\t|"

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_UTF8_ACCENT = re.compile(rb"\xc3[\x80-\xbf]")


def decode(raw: bytes) -> str:
    encoding = next((name for mark, name in _MARKS.items() if raw.startswith(mark)), None)
    if encoding is None and b"\0" in raw[:16]:
        encoding = "utf-16-le" if raw[1::2].count(0) > raw[::2].count(0) else "utf-16-be"
    try:
        text = raw.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _UTF8_ACCENT.search(raw):
            raise BAD_ENCODING(row=raw.count(b"\n", 0, error.start) + 1) from None
        text = _windows_text(raw)
    if "\0" in text:
        raise OTHER_FORMAT()
    return text.rstrip("\x1a")


def _windows_text(raw: bytes) -> str:
    try:
        return raw.decode("cp1252")
    except UnicodeDecodeError as error:
        raise BAD_ENCODING(row=raw.count(b"\n", 0, error.start) + 1) from None


def read_rows(text: str, separator: str) -> Iterator[Row]:
    """Numbered as a spreadsheet would show them."""
    records = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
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
    """With the mark and the separator that Excel expects in that language."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if language == "fr" else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig")
