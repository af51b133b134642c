"""Sheets, cards and panels as their game lays them out, now or at a past entry."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel

from greffier_domain import limits
from greffier_domain.commands.disputes import UNKNOWN_ENTRY
from greffier_domain.journal.world import World
from greffier_domain.support.merge import Json
from greffier_projections.layouts.first_screen import expanded, require_layouts
from greffier_projections.layouts.marks import mark_all
from greffier_projections.layouts.pieces import layouts
from greffier_projections.layouts.seen import Seen
from greffier_projections.visibility import Viewer
from greffier_server.api.compression import compressed
from greffier_server.api.context import CAMPAIGN, Reading, RequestContext, Viewing, json_response
from greffier_server.storage.campaign.journal import LATEST

router = APIRouter(tags=["Reading"])

Keys = Annotated[
    list[str], Query(max_length=limits.LAYOUTS_AT_ONCE, description="A layout's key, such as `sheet:ID`, or `first`.")
]


class Layouts(BaseModel):
    seq: int
    hash: str
    layouts: dict[str, Json | None]


@router.get(f"{CAMPAIGN}/layouts", response_model=Layouts)
async def read_layouts(
    request: Request,
    context: Reading,
    viewer: Viewing,
    of: Keys,
    at: Annotated[int | None, Query(ge=1, le=LATEST)] = None,
) -> Response:
    """As sections and values in the caller's language. With `at`, the values that this entry moved are marked."""
    keys = require_layouts(of)
    if at is not None and at > context.world.seq:
        raise UNKNOWN_ENTRY(entry=at)

    def reply(world: World) -> Response:
        found = layouts_at(context, world, viewer, keys, is_marked=at is not None)
        return compressed(request, json_response({"seq": world.seq, "hash": world.hash, "layouts": found}))

    if at is None:
        return await context.read_briefly(reply, context.world)
    return await context.read_slowly(lambda: reply(context.reader.journal.world(at)))


def layouts_at(
    context: RequestContext, world: World, viewer: Viewer, keys: list[str], *, is_marked: bool
) -> dict[str, Json | None]:
    """Today's masks hold at any moment. Marking reads the journal."""
    language, seen = context.reader.language, Seen(world, viewer.anonymous())
    found = layouts(expanded(keys, world, viewer), seen, language)
    if is_marked and world.seq > 1:
        mark_all(found, seen, Seen(context.reader.journal.world(world.seq - 1), seen.viewer), language)
    return found
