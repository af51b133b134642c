"""Which lines are a title, which begin a row, and which only carry one on."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import digits
from typing import NamedTuple

from greffier_domain.pasted_tables import problems
from greffier_domain.pasted_tables.lines import Line
from greffier_domain.pasted_tables.numbers import Numbered, all_zeroes, numbered
from greffier_domain.pasted_tables.problems import refuse
from greffier_domain.pasted_tables.table_dice import begins_with_a_die, is_a_die, less_its_dice, named_in
from greffier_domain.support.names import fold
from greffier_domain.support.unicode import is_letter, is_small_letter

_FIRST_NUMBERS = (0, 1, 2, 3, 11, 111)
_COLUMN_NAMES = ("result", "results", "resultat", "resultats", "name", "nom", "description")
_SENTENCE_ENDS = tuple('.!?…»”")')
_WRAPPED_FROM_CHARS = 20
_NEARLY_FULL = 0.7
_LEAST_REPEATED = 3


class Layout(NamedTuple):
    title: Sequence[Line]
    rows: Sequence[Numbered]
    has_numbers: bool
    """If not, its rows are counted from 1."""


def layout_of(lines: Sequence[Line], name: str) -> Layout:
    starts = {rank: found for rank, line in enumerate(lines) if (found := numbered(line))}
    if any(each.has_a_dash for each in starts.values()):
        starts = {
            rank: each if each.mark else numbered(each.line, is_tight=True) or each for rank, each in starts.items()
        }
    if _has_numbers(lines, starts):
        return _numbered_layout(lines, _true_starts(lines, starts))
    return _plain_layout(lines, name)


def _has_numbers(lines: Sequence[Line], starts: dict[int, Numbered]) -> bool:
    """A row may also begin with a quantity, as "2 wolves" does."""
    found = list(starts.values())
    if not found or (len(found) == len(lines) and not any(each.words for each in found)):
        return False
    first = min(starts)
    if bullets := [rank for rank, line in enumerate(lines[first:], first) if line.is_bulleted]:
        if bullets[0] == first:
            is_first = not any(line.is_bulleted and not any(named_in(line.text)) for line in lines[: bullets[0]])
            is_each = all(rank in starts for rank in bullets)
            return is_first and is_each and not all(each.is_bare for each in found)
        if all(each.is_bare and each.line.is_bulleted for each in found):
            return False
    if len(found) == 1:
        is_alone = len(lines) == 1 or any(is_a_die(line.cells[0]) for line in lines[:first])
        return (found[0].low <= 1 and bool(found[0].mark)) or (is_alone and not found[0].is_bare)
    follows = any(one.low in _FIRST_NUMBERS and other.low == one.high + 1 for one, other in pairwise(found))
    return follows or 2 * len(found) > len(lines) or sum(bool(each.mark) for each in found) > 1


def _true_starts(lines: Sequence[Line], starts: dict[int, Numbered]) -> dict[int, Numbered]:
    """Less a title such as "100 trinkets", and the second half of a row that was wrapped before a number."""
    (first_rank, first), *others = starts.items()
    if len(others) > 1 and first.is_bare and others[0][1].low <= 1 < first.low != max(n.high for _, n in others) + 1:
        (first_rank, first), *others = others
    kept, last = {first_rank: first}, first
    for index, (rank, start) in enumerate(others):
        following = others[index + 1][1].low if index + 1 < len(others) else None
        is_out_of_turn = start.low != last.high + 1 or following == start.low
        may_be_words = not start.mark and is_small_letter(start.words[:1]) and _is_left_open(lines[rank - 1])
        if may_be_words and is_out_of_turn and (first.mark or following == last.high + 1):
            continue
        is_a_detail = start.line.is_bulleted and not first.line.is_bulleted
        if not is_a_detail:
            kept[rank] = last = start
    return kept


def _numbered_layout(lines: Sequence[Line], starts: dict[int, Numbered]) -> Layout:
    first, last, rows = min(starts), max(starts), list[Numbered]()
    longest, has_wraps = max(len(line.text) for line in lines[first:]), last - first >= len(starts)
    for rank, line in enumerate(lines[first:], first):
        if rank in starts:
            rows.append(starts[rank])
        elif line.cells != lines[first - 1].cells or not first:  # A header comes again on each page of a book.
            above = lines[rank - 1]
            is_wrapped = has_wraps or (_is_left_open(above) and len(above.text) >= _NEARLY_FULL * longest)
            is_plain = not line.follows_a_blank and (is_wrapped or line.is_indented or line.is_bulleted)
            if line.is_heading or not (is_plain or _carries_on(line) or not rows[-1].words):
                raise refuse(line.number, problems.STRAY_LINE, words=line.quoted)
            rows[-1] = _joined(rows[-1], line)
    if len(rows) >= _LEAST_REPEATED and all((row.low, row.high, row.mark) == (1, 1, ".") for row in rows):
        return Layout(lines[:first], _counted(rows), has_numbers=False)  # Markdown does the counting.
    return Layout(lines[:first], _with_their_ends(rows), has_numbers=True)


def _with_their_ends(rows: list[Numbered]) -> list[Numbered]:
    """A first "6-" is 6 or less, unless every number has that dash. A last "00" is 100."""
    first, last = rows[0], rows[-1]
    if len(rows) > 1 and first.low == first.high > 1 and re.match(r"[0-9]+[-–−]( |$)", first.line.cells[0]):
        rows[0] = first._replace(is_open_below=first.mark != rows[1].mark or rows[1].mark == "\t")
    if len(rows) > 1 and last.high == 0 and first.low == 1:
        top = all_zeroes("0" * len(str(rows[-2].high)))
        rows[-1] = last._replace(low=top, high=top)
    return rows


def _plain_layout(lines: Sequence[Line], name: str) -> Layout:
    has_bullets = sum(line.is_bulleted for line in lines) > 1 or (len(lines) <= 2 and lines[-1].is_bulleted)
    first = [line.is_bulleted for line in lines].index(True) if has_bullets else 0
    while first < len(lines) - 1 and _is_a_title(lines[first], lines[first + 1 :], name):
        first += 1
    body, rows = lines[first:], list[Numbered]()
    has_capitals = 2 * sum(not _carries_on(line) for line in body) >= len(body)
    for above, line in zip([None, *body], body, strict=False):
        if above and has_bullets and not line.is_bulleted:
            is_wrapped = not line.follows_a_blank and (line.is_indented or _is_left_open(above))
            if line.is_heading or not (is_wrapped or _carries_on(line)):
                raise refuse(line.number, problems.STRAY_LINE, words=line.quoted)
            rows[-1] = _joined(rows[-1], line)
        elif above and not has_bullets and has_capitals and _is_the_rest(line, above, body[0]):
            rows[-1] = _joined(rows[-1], line)
        else:
            rows.append(Numbered(line, 0, 0, line.text, ""))
    return Layout(lines[:first], _counted(rows), has_numbers=False)


def _is_the_rest(line: Line, above: Line, first: Line) -> bool:
    return _carries_on(line) and _is_left_open(above) and not (line.follows_a_blank or _carries_on(first))


def _is_a_title(line: Line, rest: Sequence[Line], name: str) -> bool:
    """For a table without numbers, where only its looks tell a title from a row."""
    text, dice = line.text, list(named_in(line.text))
    if is_a_die(line.cells[0]) or re.search(r"\([0-9]?[dD][0-9%]+\)$", text):
        return True
    if line.is_bulleted:
        return False
    is_set_apart = rest[0].follows_a_blank and len(rest) > 1 and not any(each.follows_a_blank for each in rest[1:])
    is_marked = (line.is_heading and not rest[-1].is_heading) or (
        text.endswith(":") and not rest[-1].text.endswith(":")
    )
    is_a_quantity = begins_with_a_die(text) and text[0] in digits and is_small_letter(less_its_dice(text)[:1])
    counts_the_rest = not is_a_quantity and any(len(die.totals) == len(rest) for die in dice)
    return is_set_apart or is_marked or counts_the_rest or fold(less_its_dice(text)) in (fold(name), *_COLUMN_NAMES)


def _carries_on(line: Line) -> bool:
    return is_small_letter(line.text[:1]) and not begins_with_a_die(line.text)


def _is_left_open(line: Line) -> bool:
    return len(line.text) >= _WRAPPED_FROM_CHARS and not line.text.endswith(_SENTENCE_ENDS)


def _joined(row: Numbered, line: Line) -> Numbered:
    """A hyphen at the end of a line may be the word's own, so only a soft one goes."""
    words = row.words
    is_cut = words.endswith("\xad") or (words.endswith("-") and is_letter(words[-2:-1]))
    return row._replace(words=words.removesuffix("\xad") + ("" if is_cut or not words else " ") + line.text)


def _counted(rows: Sequence[Numbered]) -> list[Numbered]:
    return [row._replace(low=number, high=number) for number, row in enumerate(rows, 1)]
