"""Duels past and present, the standings, and the staff's desk."""

from datetime import UTC, datetime, tzinfo
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from greffier_domain import limits
from greffier_domain.core_state.approval import Approval
from greffier_domain.refusals import GM_ONLY
from greffier_domain.support.merge import Json
from greffier_projections.read_models.duel_queries import LIVE, DuelQueries
from greffier_projections.reports import markup
from greffier_projections.reports.desk import Desk
from greffier_projections.reports.results import Results, write_listing
from greffier_projections.visibility import Viewer
from greffier_server.api import shapes
from greffier_server.api.context import (
    CAMPAIGN,
    Position,
    RequestContext,
    Searching,
    View,
    Viewing,
    json_response,
    viewer_for,
)
from greffier_server.api.permalinks import permalinks_of
from greffier_server.api.reads import Term
from greffier_server.api.reports import zone_asked
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.queries.finding import Finder

router = APIRouter(tags=["Forums"])

Rows = Annotated[int, Query(ge=1, le=limits.PAGE_ROWS)]
Offset = Annotated[int, Query(ge=0, le=LATEST)]
_STYLES = {"bbcode": markup.BBCODE, "markdown": markup.MARKDOWN, "text": markup.TEXT}


class ListedDuel(shapes.DuelView):
    id: str
    names: dict[str, str]
    fought: bool = Field(description="False for a challenge that was not taken up, or not yet.")
    seq: int = Field(description="The entry at which it came to this status. `before` takes it.")
    at: str
    since: str | None = Field(None, description="When it began to wait for its present move.")
    deadline: str | None = None
    reminded: str | None = None
    held_by: list[str] | None = Field(None, description="The fighters whose sheets are not approved.")
    contested: list[int] | None = Field(None, description="Its entries that await a ruling. No deadline runs.")


class Duels(BaseModel):
    duels: list[ListedDuel]
    more: bool


class Standing(BaseModel):
    character: str
    name: str
    rank: int
    wins: int
    losses: int
    draws: int
    retired: bool | None = None


class Standings(BaseModel):
    standings: list[Standing]
    more: bool


class _OfAMember(BaseModel):
    member: str | None = None
    member_name: str | None = None


class DeskContest(_OfAMember):
    id: str
    reason: str
    entry: shapes.EntryView


class DeskSheet(_OfAMember):
    character: str
    name: str
    system: str
    since: str
    review: Approval
    changes: list[shapes.Moved] = Field(description="Each edited value, as it was and as it is submitted.")
    duels: list[ListedDuel] = Field(description="Those that it holds up.")


class DeskChoice(BaseModel):
    label: str
    command: Json


class DeskDuel(ListedDuel, _OfAMember):
    overdue: bool
    choices: list[DeskChoice]


class DeskView(BaseModel):
    counts: dict[Literal["contests", "sheets", "duels", "overdue"], int]
    contests: list[DeskContest]
    sheets: list[DeskSheet]
    duels: list[DeskDuel]


def _duel_queries(context: RequestContext, viewer: Viewer) -> DuelQueries:
    return Finder(context.reader.journal).duel_queries(context.world, viewer, context.reader.language)


@router.get(f"{CAMPAIGN}/duels", response_model=Duels)
async def duels(
    context: Searching,
    viewer: Viewing,
    status: Literal["challenged", "open", "live", "ended", ""] = "",
    character: Term = None,
    duel: Term = None,
    before: Position = None,
    limit: Rows = limits.PAGE_ROWS,
) -> Response:
    """The latest first, ended ones included. `live` is both `challenged` and `open`."""
    statuses = {"": (*LIVE, "ended"), "live": LIVE}.get(status, (status,))

    def read() -> Json:
        duel_queries = _duel_queries(context, viewer)
        return duel_queries.duels(statuses, character=character or None, duel=duel or None, before=before, limit=limit)

    return json_response(await context.read_slowly(read))


@router.get(f"{CAMPAIGN}/standings", response_model=Standings)
async def standings(
    context: Searching, viewer: Viewing, character: Term = None, offset: Offset = 0, limit: Rows = limits.PAGE_ROWS
) -> Response:
    """Whoever has a result, by wins and then by the fewest losses. Undone results do not count."""
    whole = await context.read_slowly(_duel_queries(context, viewer).standings)
    wanted = [each for each in whole if each["character"] == character] if character else whole
    return json_response({"standings": wanted[offset : offset + limit], "more": len(wanted) > offset + limit})


@router.get(f"{CAMPAIGN}/results", response_class=PlainTextResponse)
async def results(
    request: Request,
    context: Searching,
    zone: Annotated[tzinfo, Depends(zone_asked)],
    of: Literal["duels", "standings"] = "duels",
    character: Term = None,
    format: Literal["bbcode", "markdown", "text"] = "bbcode",
    before: Position = None,
    offset: Offset = 0,
    view: View = "players",
) -> Response:
    """The past duels or the standings, to paste in a forum. With `character`, that fighter's record."""
    register, language, viewer = context.world.register, context.reader.language, viewer_for(context, view)
    links = permalinks_of(request, context.campaign.id) if register.options.permalinks else None

    def write() -> str:
        lists = Results(_duel_queries(context, viewer), language, links, zone)
        if character:
            listing = lists.record(character, before)
        else:
            listing = lists.standings(offset) if of == "standings" else lists.past_duels(before)
        if listing is None:
            raise NOT_FOUND(what=f"fighter {character}")
        return "".join(write_listing(_STYLES[format], viewer.mask(register.name), listing, language))

    headers = {"Cache-Control": "no-store", "Content-Disposition": "inline", "X-Content-Type-Options": "nosniff"}
    return PlainTextResponse(await context.read_slowly(write), headers=headers)


@router.get(f"{CAMPAIGN}/desk", response_model=DeskView)
async def desk(context: Searching, offset: Offset = 0, limit: Rows = 20) -> Response:
    """For staff: open contests, sheets to approve, and duels by how long they have waited. One page of each."""
    if not context.caller.viewer.is_staff:
        raise GM_ONLY(what="desk")
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    found = Desk(_duel_queries(context, context.caller.viewer), context.reader.journal, context.reader.language, now)
    return json_response(await context.read_slowly(found.view, slice(offset, offset + limit), context.reader.entry))
