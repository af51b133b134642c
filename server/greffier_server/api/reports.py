"""The readable log in every format, and the dice statistics."""

from collections.abc import Container
from datetime import UTC, tzinfo
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from greffier_domain import limits
from greffier_domain.journal.signatures import Assurance
from greffier_domain.refusals import malformed
from greffier_domain.support.merge import Json
from greffier_projections.reports import FORMATS, FormatName, page
from greffier_projections.reports.log import Log
from greffier_projections.reports.report import Report, duel_title, find_zone
from greffier_projections.reports.sheet_tables import sheet_tables
from greffier_projections.reports.statistics import dice_statistics
from greffier_projections.reports.stretch import Stretch
from greffier_projections.views.erased import readable
from greffier_projections.views.filters import Filters
from greffier_projections.views.sessions import summary_of
from greffier_projections.visibility import Viewer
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
from greffier_server.api.reads import Filtered, Term
from greffier_server.storage.campaign.lines import require_sound
from greffier_server.storage.queries.extracts import DuelRecord, find_session, read_log
from greffier_server.storage.queries.finding import Finder

router = APIRouter(tags=["Reports"])

UNKNOWN_ZONE = malformed(
    "unknown_time_zone",
    "« {name} » n’est pas un fuseau horaire ; écrivez par exemple Europe/Paris.",
    "“{name}” is not a time zone; write Europe/Paris, for example.",
)
NO_SHORT_FORM = malformed(
    "no_short_form",
    "la forme courte existe en text, markdown et bbcode, pas en {format}.",
    "the short form is for text, markdown and bbcode, not {format}.",
)


class DieTally(BaseModel):
    sides: int
    source: Literal["server", "entered"]
    count: int
    observed: list[int] = Field(description="How often each face fell, from 1 up.")
    expected: float = Field(description="How often a fair die would show each face.")
    mean: float
    expected_mean: float
    p_value: float | None = Field(None, description="Of a chi-squared test. Left out for a small sample.")
    group_size: int | None = Field(None, description="How many neighbouring faces the test takes together.")
    small_sample: bool


class Share(BaseModel):
    count: int
    share: float = Field(description="Of the member's rolls, from 0 to 1.")


class MemberTally(BaseModel):
    id: str
    name: str
    dice: list[DieTally]
    rolls: dict[Assurance, Share]


class Statistics(BaseModel):
    members: list[MemberTally]


async def zone_asked(tz: Annotated[Term, Query(description="An IANA time zone. By default, UTC.")] = None) -> tzinfo:
    zone = find_zone(tz) if tz else UTC
    if zone is None:
        raise UNKNOWN_ZONE(name=tz).at("tz")
    return zone


@router.get(
    f"{CAMPAIGN}/log",
    response_class=StreamingResponse,
    responses={200: {"description": "The log.", "content": {kind.media_type: {} for kind in FORMATS.values()}}},
)
async def log(
    request: Request,
    context: Searching,
    filters: Filtered,
    zone: Annotated[tzinfo, Depends(zone_asked)],
    format: FormatName = "text",
    after: Position = None,
    before: Position = None,
    short: Annotated[bool, Query(description=f"Fit in {limits.SHORT_FORM_CHARS} characters.")] = False,
    view: Annotated[View | None, Query(description="By default `players`, but `mine` for the whole `text`.")] = None,
) -> Response:
    """The readable log. With `session` it is that session's report, with the sheets before and after."""
    chosen = FORMATS[format]
    viewer = viewer_for(context, view or ("players" if short or chosen.is_to_share else "mine"))
    write = chosen.write_short if short else chosen.write
    if write is None:
        raise NO_SHORT_FORM(format=format).at("short")
    end = context.world.seq + 1
    span = range((after or 0) + 1, end if before is None else min(before, end))
    pieces = write(await context.read_slowly(_report, request, context, viewer, filters, span, zone))
    chunks = await context.stream_slowly(piece.encode() for piece in pieces)
    headers = {
        "Cache-Control": "no-store",
        "Content-Disposition": f'inline; filename="greffier-{context.campaign.id}.{chosen.extension}"',
        "Content-Security-Policy": page.policy(),
        "X-Content-Type-Options": "nosniff",
    }
    return StreamingResponse(chunks, headers=headers, media_type=chosen.media_type)


def _report(
    request: Request, context: RequestContext, viewer: Viewer, filters: Filters, span: range, zone: tzinfo
) -> Report:
    journal, language = context.reader.journal, context.reader.language
    register, subject, sheets, amended_by = context.world.register, "", [], []
    if filters.session:
        session = find_session(journal, filters.session)
        subject, span = session["title"], range(max(span.start, session["first"]), min(span.stop, session["last"] + 1))
        if span:
            stretch = Stretch(journal, span, journal.seq, Finder(journal).amendments)
            tables, amended_by = sheet_tables(*stretch.worlds(), viewer, language), stretch.amended_by
            sheets = [table for table in tables if filters.character in (None, table.character)]
    in_it: Container[int] = span
    if filters.duel:
        duel = DuelRecord.read(journal, filters.duel, viewer, language)
        subject = duel_title(list(duel.names.values()), language)
        span, in_it = range(max(span.start, min(duel.states)), span.stop), duel.states
    # Under any other filter, a placeholder would tell that the hidden entry passes it.
    hidden = in_it if filters == Filters(session=filters.session, duel=filters.duel) else ()
    if filters == Filters(session=filters.session):  # Once the reply has begun, it can no longer name damage.
        require_sound(journal.database, journal.campaign, span.start, span.stop - 1)
    log = Log(journal, context.world, viewer, language)
    return Report(
        campaign=readable(viewer.mask(register.name), language),
        language=language,
        lines=read_log(log, journal, span, filters, hidden=hidden, then=amended_by),
        subject=readable(viewer.mask(subject), language),
        summary=summary_of(filters.session, journal, viewer) if filters.session else "",
        zone=zone,
        sheets=sheets,
        permalinks=permalinks_of(request, context.campaign.id) if register.options.permalinks else None,
        duel=filters.duel,
    )


@router.get(f"{CAMPAIGN}/statistics", response_model=Statistics)
async def statistics(context: Searching, viewer: Viewing, session: Term = None) -> Response:
    """Each member's dice, observed against expected, from the rolls that the caller may see. Undone rolls count."""
    journal = context.reader.journal

    def count() -> Json:
        span = find_session(journal, session) if session else None
        return dice_statistics(Finder(journal).throws(viewer, span), viewer, context.reader.language)

    return json_response(await context.read_slowly(count))
