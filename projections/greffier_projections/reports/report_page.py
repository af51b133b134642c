"""The log as one HTML page that can be saved, mailed or printed."""

from collections.abc import Iterator

from markupsafe import Markup

from greffier_domain.text import Language, Text
from greffier_projections.reports import page
from greffier_projections.reports.page import html, joined
from greffier_projections.reports.report import NOTHING, RECEIPT, SHEETS, Report, receipt
from greffier_projections.reports.sheet_tables import Row, SheetTable

_LOG = Text("Journal de campagne", "Campaign log")
_BEFORE, _AFTER = Text("Avant", "Before"), Text("Après", "After")


def write(report: Report) -> Iterator[str]:
    language = report.language
    above, title = (report.campaign, report.subject) if report.subject else (_LOG[language], report.campaign)
    # The policy is in the page as well as in the reply's headers, so that it holds in a saved copy.
    yield page.opening(
        language, above, title, html('<meta http-equiv="Content-Security-Policy" content="{}">', page.policy())
    )
    line = None
    for day, line in report.dated_lines():
        if day:
            yield html("<h2>{}</h2>\n", day)
        time = html('<time datetime="{}">{}</time>', line.at.isoformat(), report.clock(line)) if line.at else Markup()
        entry = page.entry(line, language, time, report.link_to(line), f"#e{line.undone_by}")
        yield html('<section id="e{}">{}</section>', line.seq, entry)
    if line is None:
        yield html("<p>{}</p>", NOTHING[language])
    if report.sheets:
        yield html('<h2>{}</h2>\n<div class="sheets">', SHEETS[language])
        yield from (_sheet(sheet, language) for sheet in report.sheets)
        yield html("</div>")
    if line:
        yield html("<footer>Greffier · {} <code>{}</code></footer>", RECEIPT[language], receipt(line))
    yield page.CLOSING


def _sheet(sheet: SheetTable, language: Language) -> Markup:
    return html(
        '<table><thead><tr><th class="name">{}</th><th>{}</th><th>{}</th></tr></thead><tbody>{}</tbody></table>\n',
        *(sheet.name, _BEFORE[language], _AFTER[language], joined(*map(_row, sheet.rows))),
    )


def _row(row: Row) -> Markup:
    if row.before == row.after:
        return html('<tr><th>{}</th><td colspan="2">{}</td></tr>', row.field, row.after)
    return html('<tr class="changed"><th>{}</th><td>{}</td><td>{}</td></tr>', row.field, row.before, row.after)
