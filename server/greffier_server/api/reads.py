"""The state at any moment, and the journal behind it."""

import asyncio
from dataclasses import replace
from itertools import islice
from typing import Annotated, Literal

import orjson
from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from greffier_domain import limits
from greffier_domain.aggregates.character import Character
from greffier_domain.aggregates.duel import Duel
from greffier_domain.commands.disputes import UNKNOWN_ENTRY
from greffier_domain.journal.world import World
from greffier_domain.refusals import GM_ONLY, NOT_FOR_MODERATORS
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_projections.layouts.first_screen import require_layouts
from greffier_projections.views.assurance import WORDS, explanation
from greffier_projections.views.encoded import GAP, encoded_snapshot, spliced
from greffier_projections.views.filters import NO_FILTERS, Filters
from greffier_projections.views.lean import details, lean_snapshot
from greffier_projections.views.sessions import sessions_view
from greffier_projections.views.sheet_history import Field
from greffier_projections.visibility import StateRedactor
from greffier_server.api import shapes
from greffier_server.api.compression import compressed
from greffier_server.api.context import (
    CAMPAIGN,
    Position,
    Reading,
    Searching,
    Viewing,
    count_search,
    json_response,
)
from greffier_server.api.layouts import Keys, layouts_at
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.maintenance.transfer import export_lines, export_own_lines
from greffier_server.storage.queries.reading import Reader

router = APIRouter(tags=["Reading"])

Term = Annotated[str | None, Query(max_length=limits.NAME_CHARS)]
PageSize = Annotated[int, Query(ge=1, le=limits.PAGE_ENTRIES)]


async def _filters(
    session: Term = None,
    character: Term = None,
    type: Term = None,
    text: Term = None,
    duel: Term = None,
    author: Term = None,
) -> Filters:
    return Filters(*(term or None for term in (session, character, type, text, duel, author)))


Filtered = Annotated[Filters, Depends(_filters)]


class InFull(BaseModel):
    characters: dict[str, shapes.CharacterView]
    duels: dict[str, shapes.DuelView]


class Details(BaseModel):
    seq: int
    hash: str
    state: InFull


@router.get(f"{CAMPAIGN}/state", response_model=shapes.Snapshot)
async def state(
    request: Request,
    context: Reading,
    viewer: Viewing,
    at: Annotated[int | None, Query(ge=1, le=LATEST)] = None,
    lean: bool = False,
    layouts: Keys = [],  # noqa: B006
) -> Response:
    """Now, or as it was for this viewer just after entry `at`, whatever was undone or revealed later.

    With `lean`, a crowded campaign gives in brief the characters and duels that are not the caller's concern.
    With `layouts`, the reply also has those, as of the same entry.
    """
    world, keys = context.world, require_layouts(layouts)
    if at is not None and at > world.seq:
        raise UNKNOWN_ENTRY(entry=at)

    def reply(moment: World) -> Response:
        more = {"layouts": layouts_at(context, moment, viewer, keys, is_marked=at is not None)} if keys else {}
        if lean:
            return compressed(request, json_response(lean_snapshot(moment, viewer) | more))
        return json_response(encoded_snapshot(moment, viewer, **more))

    if at is None or (at == world.seq and not keys):
        return await asyncio.to_thread(reply, world)
    return await context.read_slowly(lambda: reply(context.reader.journal.world(at)))


@router.get(f"{CAMPAIGN}/state/details", response_model=Details)
async def state_details(
    request: Request,
    context: Reading,
    viewer: Viewing,
    of: Annotated[list[str], Query(max_length=limits.DETAILS_AT_ONCE, description="A character's or a duel's id.")],
    at: Annotated[int | None, Query(ge=1, le=LATEST)] = None,
) -> Response:
    """In full, some characters and open duels that a lean state gives in brief. An unknown one is left out."""
    if at is not None and at > context.world.seq:
        raise UNKNOWN_ENTRY(entry=at)
    world = context.world if at is None else await context.read_slowly(context.reader.journal.world, at)
    return await context.read_briefly(lambda: compressed(request, json_response(details(world, of, viewer))))


@router.get(f"{CAMPAIGN}/entries", response_model=shapes.Page)
async def entries(
    request: Request,
    context: Reading,
    viewer: Viewing,
    filters: Filtered,
    after: Position = None,
    before: Position = None,
    limit: PageSize = 100,
    at: Position = None,
) -> Response:
    """Ascending. `before` alone gives the latest page before it. With `at`, entries read as they did then."""
    journal = context.reader.journal
    reader = replace(context.reader, viewer=viewer, journal=journal if at is None else journal.until(at))

    def reply() -> Response:
        page = reader.page(after, before, limit, filters)
        return json_response(spliced(page | {"entries": [GAP]}, map(orjson.dumps, page["entries"])))

    if filters == NO_FILTERS:
        return await asyncio.to_thread(lambda: compressed(request, reply()))
    count_search(request, context)
    return await context.read_slowly(reply)


@router.get(f"{CAMPAIGN}/entries/{{seq}}", response_model=shapes.OneEntry)
async def entry(context: Reading, viewer: Viewing, seq: Annotated[int, Path(ge=0, le=LATEST)]) -> Response:
    found = await asyncio.to_thread(lambda: list(replace(context.reader, viewer=viewer).views(seq - 1, seq + 1)))
    if not found:
        raise UNKNOWN_ENTRY(entry=seq)
    return json_response({"entry": found[0]})


@router.get(f"{CAMPAIGN}/entries/{{seq}}/assurance", response_model=shapes.Explanation)
async def explain(context: Reading, viewer: Viewing, seq: Annotated[int, Path(ge=0, le=LATEST)]) -> Response:
    """How far its dice can be trusted, in words. It is empty if the caller sees no dice in it."""
    found = await asyncio.to_thread(lambda: list(replace(context.reader, viewer=viewer).views(seq - 1, seq + 1)))
    if not found:
        raise UNKNOWN_ENTRY(entry=seq)
    if not (kind := found[0].get("assurance")):
        return json_response({})
    language = context.reader.language
    return json_response({"assurance": kind, "word": WORDS[kind][language], "text": explanation(found[0], language)})


@router.get(f"{CAMPAIGN}/entries/{{seq}}/moved", response_model=shapes.MovedValues)
async def moved(context: Reading, viewer: Viewing, seq: Annotated[int, Path(ge=1, le=LATEST)]) -> Response:
    """What differs for this viewer between the states just before and just after an entry."""
    if seq > context.world.seq:
        raise UNKNOWN_ENTRY(entry=seq)
    return json_response(await context.read_slowly(replace(context.reader, viewer=viewer).moved, seq))


@router.get(f"{CAMPAIGN}/sessions", response_model=shapes.Sessions)
async def sessions(context: Reading, viewer: Viewing) -> Response:
    found = await asyncio.to_thread(sessions_view, context.reader.journal, viewer)
    return json_response({"sessions": found})


@router.get(f"{CAMPAIGN}/duels/{{duel}}", response_model=shapes.DuelView)
async def duel(context: Reading, viewer: Viewing, duel: str) -> Response:
    """An open or ended duel."""

    def read() -> Json | None:
        found = context.reader.journal.part(Duel, Key.duel(duel)).current
        fighters = {key: context.reader.character(key) for key in found.characters} if found else {}
        return StateRedactor.over(fighters.get, viewer).duel(found) if found else None

    if (shown := await asyncio.to_thread(read)) is None:
        raise NOT_FOUND(what=f"duel {duel[: limits.NAME_CHARS]}")
    return json_response({"id": duel, **shown})


@router.get(f"{CAMPAIGN}/characters/{{character}}/history", response_model=shapes.SheetHistory)
async def sheet_history(
    context: Searching,
    viewer: Viewing,
    character: str,
    field: Term = None,
    before: Position = None,
    at: Position = None,
    limit: PageSize = 50,
) -> Response:
    """Newest first: what happened to a character, or only what changed `field` (a dotted path in the sheet).

    An item of a list is given by its name, or by its index in the sheet as it is now or was `at` that entry.
    A value that was renamed keeps its earlier history.
    """

    def read() -> Json:
        reader = replace(context.reader, viewer=viewer)
        found = reader.journal.part(Character, Key.character(character))
        if found.version == 0 or (found.current and not viewer.knows(found.current)):
            raise NOT_FOUND(what=f"character {character[: limits.NAME_CHARS]}")
        shown = found.current if at is None else replace(reader, journal=reader.journal.until(at)).character(character)
        wanted = Field.of(field, shown, viewer) if field else None
        items = list(islice(reader.sheet_history(character, wanted, before, named_at=at), limit + 1))
        return {"history": items[:limit], "more": len(items) > limit}

    return json_response(await context.read_slowly(read))


@router.get(
    f"{CAMPAIGN}/export",
    response_class=StreamingResponse,
    responses={200: {"description": "The campaign file.", "content": {"application/x-ndjson": {}}}},
)
async def export(request: Request, context: Reading, view: Literal["whole", "mine"] = "whole") -> Response:
    """The whole file is for a GM: it holds every secret of play. `view=mine` gives any member what they may see."""
    viewer, register = context.caller.viewer, context.world.register
    is_staff = register.is_gm(viewer.id)
    if view == "whole" and not is_staff:
        raise (NOT_FOR_MODERATORS if viewer.is_staff else GM_ONLY)(what="export")
    # A moderator reads secrets to judge them, and carries away no more than a player.
    as_player = Reader(context.reader.journal, replace(viewer, is_staff=False).under(register), context.reader.language)
    count_search(request, context)
    lines = export_lines(context.reader.journal) if is_staff else export_own_lines(as_player)
    return StreamingResponse(
        await context.stream_slowly(lines),
        media_type="application/x-ndjson",
        headers={"Content-Disposition": f'attachment; filename="greffier-{context.campaign.id}.jsonl"'},
    )
