"""From a paste to its lines, without a forum's markup or a spreadsheet's quotes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from greffier_domain.support import unicode
from greffier_domain.support.pacing import give_way

_BREAK = re.compile(r"\r\n?|[\x0b\x85\u2028\u2029]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u200e\u200f\x0c]|\xad(?!\n)")
_SPACE = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_FLAGS = re.IGNORECASE | re.ASCII
_BB_ROW = re.compile(r"\[tr\]((?:(?!\[/?tr\])[\s\S])*)\[/tr\]", _FLAGS)
_BB_CELL_END = re.compile(r"\[/t[dh]\]", _FLAGS)
_BB_ITEM = re.compile(r"\[(?:\*|li)\]", _FLAGS)
_BB_TAG = re.compile(
    r"(?<!\[)\[/?(?:[biu*]|list|ul|ol|li|table|t[dh]|color|size|font|center|quote|code|spoiler|url|h[1-6])"
    r"(?:=[^\[\]\n]{0,200})?\]",
    _FLAGS,
)
_EMPHASIS = re.compile(r"(\*\*|__|(?<![\w*])\*)(?=[^\s*_])([^*\n]{1,200}?)(?<=\S)\1(?![\w*])", re.ASCII)
_HEADING = re.compile(r"#{1,6} +")
_ALL_BOLD = re.compile(r"\*\*[^*]+\*\*|\[(b|u|h[1-6])\][^\[]+\[/\1\]", _FLAGS)
_BULLET = re.compile(r"(?:[-*+–—] +|[•◦▪■●○‣·∙►▸◆♦\uf0b7\uf0a7] *|-(?=[^\x00-@]))")
_RULE = re.compile(r"[-=_*|:+ \t]{3,}|```.*|sep=.")
_NUMBERS = r'"?[0-9]+(?: ?[-–—àto]{1,2} ?[0-9]+|\+)?"? *'
_CELLS = {mark: re.compile(rf' *"([^"]*(?:""[^"]*)*)" *(?={mark}|\n|\Z)|([^{mark}\n]*)') for mark in ("\t", ";", ",")}
_APART = "\0"
"""Between two rows that share a line. No paste may hold it."""
_SHORT_CHARS = 40
BETWEEN_CELLS = " — "


class Line(NamedTuple):
    number: int
    cells: tuple[str, ...]
    """Those that are not empty. A line that has no columns is one cell."""
    is_bulleted: bool = False
    is_heading: bool = False
    is_indented: bool = False
    follows_a_blank: bool = False

    @property
    def text(self) -> str:
        return BETWEEN_CELLS.join(self.cells)

    @property
    def quoted(self) -> str:
        return self.text if len(self.text) <= _SHORT_CHARS else f"{self.text[:_SHORT_CHARS]}…"


def lines_of(paste: str) -> list[Line]:
    text = _SPACE.sub(" ", _INVISIBLE.sub("", _BREAK.sub("\n", unicode.composed(paste)))).translate(_LIGATURES)
    text = _BB_ROW.sub(_as_a_markdown_row, text)
    lines: list[Line] = []
    follows_a_blank = False
    for number, cells in _records(text, _delimiter(text)):
        give_way()
        whole = " ".join(cells).strip()
        if _RULE.fullmatch(whole):
            if len(lines) == 1 and not follows_a_blank:
                lines[0] = lines[0]._replace(is_heading=True)
            continue
        found = (_line(number, part) for part in _BB_ITEM.sub(f"{_APART}• ", "\t".join(cells)).split(_APART))
        for line in (each for each in found if each.cells):
            lines.append(line._replace(follows_a_blank=follows_a_blank and bool(lines)))
            follows_a_blank = False
        follows_a_blank = follows_a_blank or not whole
    return lines


def _as_a_markdown_row(found: re.Match[str]) -> str:
    """On one line, and followed by as many breaks as it held, so that later lines keep their numbers."""
    cells = _BB_CELL_END.split(found[1].replace("\n", " "))
    return f"{_APART}|{'|'.join(cells)}|{_APART}" + "\n" * found[1].count("\n")


def _delimiter(text: str) -> str:
    """A semicolon or a comma parts cells only if it lies next to the number on most lines."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    numbered = [line for line in lines if re.match(_NUMBERS, line)]
    for mark in ";,":
        parted = sum(bool(re.match(_NUMBERS + mark, line)) for line in numbered)
        ended = sum(mark in line and bool(re.fullmatch(_NUMBERS, line.rpartition(mark)[2])) for line in lines)
        if (2 * parted > len(numbered) and 3 * parted >= len(lines)) or 2 * ended > len(lines):
            return mark
    return "\t"


def _records(text: str, mark: str) -> Iterator[tuple[int, list[str]]]:
    """Unlike `csv`, this leaves alone the quotes of a row that only begins with someone's words."""
    at, number = 0, 1
    while at <= len(text):
        start, cells = at, list[str]()
        while not cells or text[at - 1 : at] == mark:
            found = _CELLS[mark].match(text, at)
            assert found
            is_quoted = found[1] is not None
            cell = " ".join(found[1].replace('""', '"').split()) if is_quoted else found[2]
            if mark != "\t" and len(cells) > 1 and not is_quoted and cell.startswith(" "):
                cells[-1] += mark + cell  # The row's own punctuation, in a list that was typed by hand.
            else:
                cells.append(cell)
            at = found.end() + 1
        yield number, cells
        number += text.count("\n", start, at)


def _line(number: int, raw: str) -> Line:
    text = raw.strip().removeprefix("> ")
    heading = _HEADING.match(text)
    is_heading = bool(heading or _ALL_BOLD.fullmatch(text))
    text = _BB_TAG.sub("", text[heading.end() if heading else 0 :]).strip()
    bullet = _BULLET.match(text.replace("\t", " "))
    text = _EMPHASIS.sub(r"\2", text[bullet.end() if bullet else 0 :])
    cells = (" ".join(cell.replace("\\|", "|").split()) for cell in re.split(r"\t|(?<!\\)\|", text))
    return Line(number, tuple(filter(None, cells)), bool(bullet), is_heading, raw[:1].isspace())
