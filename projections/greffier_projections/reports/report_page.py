"""The log as one HTML page that can be saved, mailed or printed."""

from collections.abc import Iterator

from greffier_domain.text import Text
from greffier_projections.reports import page
from greffier_projections.reports.report import NOTHING, SHEETS, Report

_LOG = Text("Journal de campagne", "Campaign log")
_WORDS = {"BEFORE": Text("Avant", "Before"), "AFTER": Text("Après", "After"), "NOTHING": NOTHING, "SHEETS": SHEETS}
# The other formats yield about one piece for each entry, and the server sizes its chunks by counting pieces.
_FRAGMENTS_PER_ENTRY = 5


def write(report: Report) -> Iterator[str]:
    language = report.language
    above, title = (report.campaign, report.subject) if report.subject else (_LOG[language], report.campaign)
    stream = page.TEMPLATES.get_template("report.html").stream(
        _WORDS, report=report, language=language, above=above, title=title, policy=page.policy()
    )
    stream.enable_buffering(_FRAGMENTS_PER_ENTRY)
    return stream
