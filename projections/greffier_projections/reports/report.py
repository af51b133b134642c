"""What every format is given, and the words that they share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from greffier_domain.text import Language, Text
from greffier_projections.reports.log import Line
from greffier_projections.reports.sheet_tables import SheetTable

NUMBER = Text("n° {seq}", "#{seq}")
AGAINST = Text("contre", "against")
RECEIPT = Text("Reçu", "Receipt")
SHEETS = Text("Les fiches, avant et après", "The sheets, before and after")
NOTHING = Text("Aucune entrée.", "No entries.")
_DUEL = Text("Duel : {one} contre {other}", "Duel: {one} against {other}")
_MONTHS = Text(
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "January February March April May June July August September October November December",
)


@dataclass(frozen=True, slots=True)
class Permalinks:
    table: str
    """The address of the campaign's table, under which its permalinks lie."""

    def entry(self, seq: int) -> str:
        return f"{self.table}/e/{seq}"

    def duel(self, duel: str) -> str:
        return f"{self.table}/d/{duel}"

    def record(self, character: str) -> str:
        return f"{self.table}/f/{character}"

    @property
    def past_duels(self) -> str:
        return f"{self.table}/duels"

    @property
    def standings(self) -> str:
        return f"{self.table}/standings"


@dataclass(frozen=True, slots=True)
class Report:
    campaign: str
    language: Language
    lines: Iterable[Line]
    subject: str = ""
    """The session or the duel, if it is about one."""
    zone: tzinfo | None = UTC
    """None for this machine's own."""
    sheets: Sequence[SheetTable] = ()
    permalinks: Permalinks | None = None
    duel: str | None = None
    summary: str = ""
    """The session's."""

    @property
    def paragraphs(self) -> list[str]:
        """Those of the summary."""
        return [line.strip() for line in self.summary.splitlines() if line.strip()]

    @property
    def title(self) -> str:
        return f"{self.campaign} — {self.subject}" if self.subject else self.campaign

    @property
    def link(self) -> str | None:
        return self.permalinks.duel(self.duel) if self.permalinks and self.duel else None

    def link_to(self, line: Line) -> str | None:
        return self.permalinks.entry(line.seq) if self.permalinks and line.public else None

    def clock(self, line: Line) -> str:
        return f"{line.at.astimezone(self.zone):%H:%M}" if line.at else ""

    def dated_lines(self) -> Iterator[tuple[str | None, Line]]:
        """Each line, with its day if it is the first of that day."""
        current = None
        for line in self.lines:
            today = day(line.at.astimezone(self.zone), self.language) if line.at else current
            yield today if today != current else None, line
            current = today


def day(moment: datetime, language: Language) -> str:
    return f"{date_in_words(moment, language)} ({moment:%Z})"


def date_in_words(moment: datetime, language: Language) -> str:
    number = "1er" if (moment.day, language) == (1, "fr") else moment.day
    return f"{number} {_MONTHS[language].split()[moment.month - 1]} {moment.year}"


def receipt(line: Line) -> str:
    """Each hash covers all that came before, so the last line's receipt stands for a whole extract."""
    return f"{line.seq}:{line.hash}"


def duel_title(fighters: Sequence[str], language: Language) -> str:
    return _DUEL.fill(language, {"one": fighters[0], "other": fighters[1:]}) if fighters else "Duel"


def find_zone(name: str) -> tzinfo | None:
    """The time zone with that IANA name, if there is one."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None
