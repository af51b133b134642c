"""The readable log in each of its formats. A writer yields its text piece by piece, so a long log streams."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from greffier_projections.reports import markup, prose, report_page, spreadsheet
from greffier_projections.reports.report import Report

FormatName = Literal["text", "markdown", "bbcode", "html", "csv"]


@dataclass(frozen=True, slots=True)
class Format:
    media_type: str
    extension: str
    write: Callable[[Report], Iterator[str]]
    write_short: Callable[[Report], Iterator[str]] | None = None
    is_to_share: bool = True
    """Whether it is made to be pasted or sent, and so holds no secret unless they are asked for."""


def _prose(media_type: str, extension: str, style: markup.Style) -> Format:
    return Format(media_type, extension, partial(prose.write, style), partial(prose.write_short, style))


FORMATS: dict[FormatName, Format] = {
    "text": replace(_prose("text/plain", "txt", markup.TEXT), is_to_share=False),
    "markdown": _prose("text/markdown", "md", markup.MARKDOWN),
    "bbcode": _prose("text/plain", "txt", markup.BBCODE),
    "html": Format("text/html", "html", report_page.write),
    "csv": Format("text/csv", "csv", spreadsheet.write),
}
