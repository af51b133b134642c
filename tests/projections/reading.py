"""The log of a campaign that was played in memory."""

from greffier_projections.reports import FORMATS
from greffier_projections.reports.log import Log
from greffier_projections.reports.report import Report
from tests.tabletop import GM


def lines(table, by=GM, language="en", after=0):
    journal = table.journal
    entries = ((entry, journal.marks(entry.seq)) for entry in journal.entries(after + 1, journal.seq))
    return list(Log(journal, table.world, table.viewer(by), language).lines(after, entries, lambda _: True))


def written(table, format, by=GM, language="en", after=0, short=False, **more):
    report = Report(table.world.register.name, language, lines(table, by, language, after), **more)
    return "".join((FORMATS[format].write_short if short else FORMATS[format].write)(report))
