"""Permalinks: a public roll, duel or list of results, for anyone who has the link, if the campaign allows it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import HTMLResponse

from greffier_domain import limits
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_projections.read_models.duel_queries import LIVE
from greffier_projections.reports.log import Line, Log
from greffier_projections.reports.permalink_page import POLICY, DuelSummary, Neighbourhood, PermalinkPages
from greffier_projections.reports.report import Permalinks
from greffier_projections.reports.results import Listing, Results
from greffier_projections.views.erased import member_name, readable
from greffier_projections.views.filters import Filters
from greffier_projections.visibility import STRANGER
from greffier_server.api.campaigns import base_url
from greffier_server.api.context import CampaignId, Lang, Position, address_of, language_of, services
from greffier_server.application.workers import Asker
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.queries.extracts import DuelRecord, read_log
from greffier_server.storage.queries.finding import Finder
from greffier_server.storage.queries.reading import Reader, marked

router = APIRouter(tags=["Forums"], default_response_class=HTMLResponse)

NOT_PUBLISHED = Refusal(
    "not_published",
    Text(
        "Ce lien ne mène à rien de public : l’entrée est cachée, n’existe pas, ou le MJ n’a pas activé les permaliens.",
        "This link leads to nothing public: the entry is hidden, does not exist, or the GM has permalinks turned off.",
    ),
    "missing",
)
_RESPONSES: dict[int | str, dict[str, Any]] = {
    404: {"description": "A page that says that there is nothing public here.", "content": {"text/html": {}}}
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_STORED_SECRETS = (b'"visibility":"private"', b'"visibility":"blind"')


def permalinks_of(request: Request, campaign: str) -> Permalinks:
    # Quoted, so that no address can close the tag that it is pasted in.
    return Permalinks(quote(f"{base_url(request).rstrip('/')}/c/{campaign}", safe=":/%"))


@dataclass(frozen=True, slots=True)
class _Window:
    """A campaign as a stranger sees it."""

    journal: Journal
    log: Log
    pages: PermalinkPages

    def roll(self, seq: int) -> str:
        if (entry := self._public(seq)) is None:
            raise NOT_PUBLISHED()
        first, earlier, hidden_before = self._search(entry, max(1, seq - limits.NEIGHBOUR_DISTANCE_ENTRIES))
        last, later, hidden_after = self._search(entry, min(self.journal.seq, seq + limits.NEIGHBOUR_DISTANCE_ENTRIES))
        shown = {*earlier, seq, *later}
        span, filters = range(min(shown), max(shown) + 1), Filters(author=entry.member)
        lines = list(read_log(self.log, self.journal, span, filters, only=shown))
        member = member_name(self.log.viewer.within(seq).mask(entry.names[entry.member]), self.log.language)
        around = Neighbourhood(lines, first, last, hidden_before + hidden_after)
        kept_from = sorted({die.from_seq for die in entry.dice if die.from_seq and die.source == "server"})
        origins = {origin: self._public(origin) for origin in kept_from}
        view_of = Reader(self.journal, self.log.viewer, self.log.language).view
        return self.pages.roll(entry, member, around, origins, view_of)

    def duel(self, duel: str, before: int | None) -> str:
        record = DuelRecord.read(self.journal, duel, self.log.viewer, self.log.language)
        amendable_until = max(record.states) + limits.UNDO_DISTANCE_ENTRIES
        span = range(min(record.states), min(amendable_until + 1, before or LATEST))
        told = read_log(self.log, self.journal, span, Filters(duel=duel), hidden=record.states)
        lines, is_public = deque[Line](maxlen=limits.PAGE_ENTRIES + 1), False
        for line in told:
            lines.append(line)
            # An edit in mid-duel is in the record too, but must not publish a duel that is otherwise secret.
            is_public = is_public or (line.public and line.seq in record.states)
        if not is_public:
            raise NOT_PUBLISHED()
        state = record.states[max(record.states)]
        named = record.names.get(state.turn or state.winner or "") if state else None
        duel_queries = Finder(self.journal).duel_queries(self.log.world, self.log.viewer, self.log.language)
        waiting: Json = next(
            iter(duel_queries.duels(LIVE, character=None, duel=duel, before=None, limit=1)["duels"]), {}
        )
        held_by = [record.names[key] for key in waiting.get("held_by", ())]
        status = state.status if state else "undone"
        summary = DuelSummary(list(record.names.values()), status, named, held_by, waiting.get("contested", ()))
        return self.pages.duel(summary, list(lines)[-limits.PAGE_ENTRIES :], more=len(lines) > limits.PAGE_ENTRIES)

    def results(self, list_of: Callable[[Results], Listing | None]) -> str:
        duel_queries = Finder(self.journal).duel_queries(self.log.world, self.log.viewer, self.log.language)
        if (listing := list_of(Results(duel_queries, self.log.language, self.pages.permalinks))) is None:
            raise NOT_PUBLISHED()
        return self.pages.listing(listing)

    def _public(self, seq: int) -> Entry | None:
        entry = self.journal.entry(seq)
        return entry if entry and STRANGER.sees_entry(entry, self.journal.marks(seq)) else None

    def _search(self, entry: Entry, towards: int) -> tuple[int, list[int], int]:
        """Look one way for the same member's rolls: how far it got, those found, and the hidden entries passed."""
        backwards = towards < entry.seq
        first, last = (towards, entry.seq - 1) if backwards else (entry.seq + 1, towards)
        clues = (entry.member.encode(), *_STORED_SECRETS)
        stored = (
            line for line in self.journal.lines(first, last, backwards=backwards) if any(c in line for c in clues)
        )
        rolls, hidden = [], 0
        for other, marks in marked(self.journal, stored):
            if not STRANGER.sees_entry(other, marks):
                hidden += 1
            elif other.member == entry.member and other.dice:
                rolls.append(other.seq)
                if len(rolls) == limits.NEIGHBOUR_ROLLS:
                    return other.seq, rolls, hidden
        return towards, rolls, hidden


@router.get("/c/{id}/e/{seq}", responses=_RESPONSES)
async def entry_page(
    request: Request, campaign: CampaignId, seq: Annotated[int, Path(ge=0, le=LATEST)], lang: Lang = None
) -> Response:
    """A public entry as it stands now, with its proof and the same member's neighbouring rolls. Needs no token."""
    return await _publish(request, campaign, lambda window: window.roll(seq))


@router.get("/c/{id}/d/{duel}", responses=_RESPONSES)
async def duel_page(
    request: Request, campaign: CampaignId, duel: str, before: Position = None, lang: Lang = None
) -> Response:
    """A duel's status and its public entries. Needs no token."""
    return await _publish(request, campaign, lambda window: window.duel(duel, before))


@router.get("/c/{id}/duels", responses=_RESPONSES)
async def past_duels_page(
    request: Request, campaign: CampaignId, before: Position = None, lang: Lang = None
) -> Response:
    """The public duels that have ended, the latest first. Needs no token."""
    return await _publish(request, campaign, lambda window: window.results(lambda lists: lists.past_duels(before)))


@router.get("/c/{id}/f/{character}", responses=_RESPONSES)
async def record_page(
    request: Request,
    campaign: CampaignId,
    character: str,
    before: Position = None,
    lang: Lang = None,
) -> Response:
    """A fighter's rank, score and past public duels. Needs no token."""
    return await _publish(
        request, campaign, lambda window: window.results(lambda lists: lists.record(character, before))
    )


@router.get("/c/{id}/standings", responses=_RESPONSES)
async def standings_page(
    request: Request, campaign: CampaignId, offset: Annotated[int, Query(ge=0, le=LATEST)] = 0, lang: Lang = None
) -> Response:
    """The standings, from the public duels. Needs no token."""
    return await _publish(request, campaign, lambda window: window.results(lambda lists: lists.standings(offset)))


async def _publish(request: Request, campaign_id: str, render: Callable[[_Window], str]) -> Response:
    services(request).throttles.searches.take(address_of(request))
    campaigns, links = services(request).campaigns, permalinks_of(request, campaign_id)
    try:
        campaign = await campaigns.get(campaign_id)
        await campaign.refresh()
        world, journal = campaign.world, campaign.journal
        if not world.register.options.permalinks:
            raise NOT_PUBLISHED()
        request.state.language = world.register.options.language
        language = language_of(request)
        stranger = STRANGER.under(world.register)
        pages = PermalinkPages(campaign_id, readable(stranger.mask(world.register.name), language), language, links)
        window = _Window(journal, Log(journal, world, stranger, language), pages)
        return HTMLResponse(await campaigns.workers.read(Asker(campaign_id, ""), render, window), headers=_HEADERS)
    except Refused as refused:
        if refused.refusal.kind != "missing":
            raise
        # One answer whatever the cause, so that a stranger learns nothing from it.
        language = language_of(request)
        nothing = PermalinkPages(campaign_id, "Greffier", language, links).refusal(NOT_PUBLISHED().detail(language))
        return HTMLResponse(nothing, 404, _HEADERS)
