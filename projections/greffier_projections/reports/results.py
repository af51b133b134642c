"""Past duels, a fighter's record and the standings, as lists of plain lines: forums share no way to draw a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from greffier_domain import limits
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text
from greffier_projections.read_models.duel_queries import DuelQueries
from greffier_projections.reports.markup import Style
from greffier_projections.reports.report import Permalinks, date_in_words

PAST_DUELS = Text("Duels passés", "Past duels")
STANDINGS = Text("Classement", "Standings")
_RECORD = Text("Palmarès : {name}", "Record: {name}")
_SCORE = Text(
    "{wins} {wins:victoire|victoires}, {losses} {losses:défaite|défaites}[{draws:?}, {draws} sans vainqueur]",
    "{wins} {wins:win|wins}, {losses} {losses:loss|losses}[{draws:?}, {draws} with no winner]",
)
_RANKED = Text("Rang {rank} : {score}", "Rank {rank}: {score}")
_WON = Text("{winner} l’emporte sur {others}", "{winner} defeats {others}")
_AGAINST = Text("{one} contre {others}", "{one} against {others}")
_NO_WINNER = Text("sans vainqueur", "no winner")
_NOT_FOUGHT = Text("défi sans suite", "challenge not taken up")
_NONE_YET = Text("Aucun duel n’est encore terminé.", "No duel has ended yet.")
_MORE = Text("… et la suite", "… and the rest")


@dataclass(frozen=True, slots=True)
class Item:
    lead: str
    """A rank or a date."""
    text: str
    detail: str
    url: str | None


@dataclass(frozen=True, slots=True)
class Listing:
    title: str
    url: str | None
    summary: str
    items: Sequence[Item]
    next_page: str | None
    """The query that gives it, if there is one."""


@dataclass(frozen=True, slots=True)
class Results:
    duel_queries: DuelQueries
    language: Language
    permalinks: Permalinks | None
    zone: tzinfo = UTC

    def past_duels(self, before: int | None) -> Listing:
        items, next_page = self._duels(None, before)
        url = self.permalinks.past_duels if self.permalinks else None
        return Listing(PAST_DUELS[self.language], url, "" if items else _NONE_YET[self.language], items, next_page)

    def record(self, character: str, before: int | None) -> Listing | None:
        """None for a character that the viewer knows of no duel of."""
        every_status = ("challenged", "open", "ended")
        if not self.duel_queries.duels(every_status, character=character, duel=None, before=None, limit=1)["duels"]:
            return None
        items, next_page = self._duels(character, before)
        standing = next((each for each in self.duel_queries.standings() if each["character"] == character), None)
        score = _SCORE.fill(self.language, standing or {"wins": 0, "losses": 0})
        summary = _RANKED.fill(self.language, {"rank": standing["rank"], "score": score}) if standing else score
        title = _RECORD.fill(self.language, {"name": self.duel_queries.name(character)})
        return Listing(title, self._record_url(character), summary, items, next_page)

    def standings(self, offset: int) -> Listing:
        whole, end = self.duel_queries.standings(), offset + limits.PAGE_ROWS
        items = [
            Item(str(each["rank"]), each["name"], _SCORE.fill(self.language, each), self._record_url(each["character"]))
            for each in whole[offset:end]
        ]
        url, summary = self.permalinks.standings if self.permalinks else None, "" if whole else _NONE_YET[self.language]
        return Listing(STANDINGS[self.language], url, summary, items, f"offset={end}" if len(whole) > end else None)

    def _record_url(self, character: str) -> str | None:
        return self.permalinks.record(character) if self.permalinks else None

    def _duels(self, character: str | None, before: int | None) -> tuple[list[Item], str | None]:
        page = self.duel_queries.duels(["ended"], character=character, duel=None, before=before, limit=limits.PAGE_ROWS)
        return list(map(self._duel, page["duels"])), f"before={page['duels'][-1]['seq']}" if page["more"] else None

    def _duel(self, duel: Json) -> Item:
        names, winner = duel["names"], duel.get("winner")
        first = winner or duel["characters"][0]
        others = [names[key] for key in duel["characters"] if key != first]
        said = {"winner": names[first], "one": names[first], "others": others}
        return Item(
            lead=date_in_words(datetime.fromisoformat(duel["at"]).astimezone(self.zone), self.language),
            text=(_WON if winner else _AGAINST).fill(self.language, said),
            detail="" if winner else (_NO_WINNER if duel["fought"] else _NOT_FOUGHT)[self.language],
            url=self.permalinks.duel(duel["id"]) if self.permalinks else None,
        )


def write_listing(style: Style, campaign: str, listing: Listing, language: Language) -> Iterator[str]:
    def linked(text: str, url: str | None) -> str:
        return style.link.format(text=style.escape(text), url=url) if url else style.escape(text)

    yield style.title.format(linked(f"{campaign} — {listing.title}", listing.url))
    if listing.summary:
        yield f"{style.escape(listing.summary)}\n"
    yield "\n"
    for item in listing.items:
        parts = (item.lead, style.strong.format(linked(item.text, item.url)), style.escape(item.detail))
        yield style.item.format(" · ".join(filter(None, parts)))
    if listing.next_page:
        yield style.item.format(linked(_MORE[language], listing.url and f"{listing.url}?{listing.next_page}"))
