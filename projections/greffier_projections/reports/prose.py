"""The log as text, Markdown or BBCode: one line an entry, whole or cut down to one chat message."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from greffier_domain import limits
from greffier_domain.text import Text
from greffier_projections.reports.log import Line, Throw
from greffier_projections.reports.markup import Style, plain
from greffier_projections.reports.report import AGAINST, NOTHING, NUMBER, RECEIPT, SHEETS, Report, receipt
from greffier_projections.reports.sheet_tables import Row

_COLON, _SEMICOLON = Text(" : ", ": "), Text(" ; ", "; ")
_OMITTED = Text(
    "… {count} {count:entrée précédente omise|entrées précédentes omises}",
    "… {count} earlier {count:entry|entries} left out",
)
_MOST_SHORT_LINES = limits.SHORT_FORM_CHARS // 10
_FEWEST_CHARS, _FEWEST_LABELS = 20, 6
_READABLE_CHARS, _READABLE_ITEMS = 300, 24


def write(style: Style, report: Report) -> Iterator[str]:
    yield _title(style, report, report.title)
    yield from (style.quote.format(style.escape(paragraph)) for paragraph in report.paragraphs)
    line = None
    for day, line in report.dated_lines():
        if day:
            yield style.heading.format(day)
        yield _line(style, report, line, report.clock(line))
    if line is None:
        yield f"\n{NOTHING[report.language]}\n"
    if report.sheets:
        yield style.heading.format(SHEETS[report.language])
    for sheet in report.sheets:
        values = " · ".join(style.escape(_change(row)) for row in sheet.rows)
        yield style.item.format(style.strong.format(style.escape(sheet.name)) + _COLON[report.language] + values)
    if line:
        yield _receipt(style, report, line)


@dataclass(frozen=True, slots=True)
class _Cut:
    """How much a short form keeps."""

    lines: int = 1
    chars: int = _FEWEST_CHARS
    """Of each text."""
    items: int = 1
    """Of each line's parts, and of its labels beyond the first few."""
    links: bool = False


def write_short(style: Style, report: Report) -> Iterator[str]:
    """The latest entries that fit in one message, and how many were left out."""
    counted = deque(enumerate(report.lines, 1), _MOST_SHORT_LINES)
    if not counted:
        yield from write(
            style, replace(report, lines=(), sheets=(), summary=_clip(plain(report.summary), _READABLE_CHARS))
        )
        return
    total, latest = counted[-1][0], [line for _, line in counted]

    def message(cut: _Cut) -> str:
        return _message(style, report, latest[-cut.lines :], total - cut.lines, cut)

    def widened(cut: _Cut, what: Literal["lines", "chars", "items"], most: int) -> _Cut:
        # Keeping everything also saves the mention of what is left out, so the most is tried first.
        wider = [replace(cut, **{what: size}) for size in range(getattr(cut, what), most + 1)]  # type: ignore[arg-type]
        if _fits(message(wider[-1])):
            return wider[-1]
        return wider[max(bisect_left(wider, True, key=lambda each: not _fits(message(each))) - 1, 0)]

    cut = _Cut()
    if not _fits(message(cut)):
        yield _receipt(style, report, latest[-1])
        return
    # A line must stay readable before another is worth having, and room that no line can use goes back to the texts.
    cut = widened(widened(cut, "items", _READABLE_ITEMS), "chars", _READABLE_CHARS)
    cut = widened(cut, "lines", len(latest))
    cut = widened(widened(cut, "items", _MOST_SHORT_LINES), "chars", limits.SHORT_FORM_CHARS)
    yield next(filter(_fits, map(message, (replace(cut, links=True), cut))))


def _fits(message: str) -> bool:
    """Chats count UTF-16 code units, so an emoji is two."""
    return len(message.encode("utf-16-le")) // 2 <= limits.SHORT_FORM_CHARS


def _message(style: Style, report: Report, lines: Sequence[Line], omitted: int, cut: _Cut) -> str:
    pieces = [_title(style, report, _clip(report.title, cut.chars))]
    if report.summary:
        pieces.append(style.quote.format(style.escape(_clip(report.summary, cut.chars))))
    if omitted:
        pieces.append(style.item.format(_OMITTED.fill(report.language, {"count": omitted})))
    # A duel's own permalink leads to every entry, which leaves room for more of them.
    linking = replace(report, permalinks=None) if report.link and len(lines) > 1 and not cut.links else report
    pieces += (_line(style, linking, _abridged(line, cut.chars, cut.items), "") for line in lines)
    return "".join([*pieces, _receipt(style, report, lines[-1])])


def _abridged(line: Line, chars: int, items: int) -> Line:
    def shorter(part: Throw | str) -> Throw | str:
        if isinstance(part, str):
            return _clip(part, chars)
        texts = {field: _clip(getattr(part, field), chars) for field in ("name", "test", "threshold", "verdict")}
        return replace(part, **texts)  # type: ignore[arg-type]

    return replace(
        line,
        author=_clip(line.author, chars),
        parts=[*map(shorter, line.parts[:items]), *["…"] * (len(line.parts) > items)],
        labels=[_clip(label, chars) for label in line.labels[: max(items, _FEWEST_LABELS)]],
        fate=_clip(line.fate, chars),
    )


def _clip(text: str, chars: int) -> str:
    return text if len(text) <= chars else f"{text[: chars - 1]}…"


def _title(style: Style, report: Report, title: str) -> str:
    return style.title.format(_linked(style, style.escape(title), report.link))


def _linked(style: Style, text: str, url: str | None) -> str:
    return style.link.format(text=text, url=url) if url else text


def _line(style: Style, report: Report, line: Line, clock: str) -> str:
    number = _linked(style, NUMBER.fill(report.language, {"seq": line.seq}), report.link_to(line))
    told = _SEMICOLON[report.language].join(
        style.escape(part) if isinstance(part, str) else _throw(style, report, part) for part in line.parts
    )
    fields = (number, clock, style.escape(line.author), style.struck.format(told) if line.fate else told)
    labels = (style.aside(label) for label in (*line.labels, line.fate) if label)
    return style.item.format(" ".join([" · ".join(filter(None, fields)), *labels]))


def _throw(style: Style, report: Report, throw: Throw) -> str:
    dice = style.escape(", ".join(throw.shown)) or ", ".join(throw.dice)
    if throw.threshold:
        dice = f"{dice} {AGAINST[report.language]} {style.escape(throw.threshold)}".lstrip()
    verdict = throw.verdict and style.strong.format(style.escape(throw.verdict))
    outcome = " → ".join(filter(None, (dice, verdict)))
    return f"{style.escape(throw.name)} — {style.escape(throw.test)}{_COLON[report.language]}{outcome}"


def _change(row: Row) -> str:
    return f"{row.field} {row.after}" if row.before == row.after else f"{row.field} {row.before} → {row.after}"


def _receipt(style: Style, report: Report, line: Line) -> str:
    return style.receipt.format(label=RECEIPT[report.language], receipt=receipt(line)) if style.receipt else ""
