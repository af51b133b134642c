"""For play by post: what waits for the caller, and a duel's turns."""

from dataclasses import replace

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from greffier_domain.support.merge import Json
from greffier_projections.views.filters import Filters
from greffier_projections.views.turns import duel_turns
from greffier_server.api import shapes
from greffier_server.api.context import CAMPAIGN, Reading, Searching, Viewing, json_response
from greffier_server.storage.queries.extracts import DuelRecord

router = APIRouter(tags=["Forums"])


class Waiting(BaseModel):
    moves: list[shapes.Move]
    others: list[shapes.Move] | None = None


class Turn(BaseModel):
    after: int
    before: int


class Turns(BaseModel):
    turns: list[Turn]
    hidden: list[int] = Field(description="The entries of the moves that are hidden from the caller.")


@router.get(f"{CAMPAIGN}/waiting", response_model=Waiting)
async def waiting(context: Reading) -> Response:
    """What the caller can do now, with ready commands."""
    return json_response(await context.campaign.moves(context.caller.viewer, context.reader.language))


@router.get(f"{CAMPAIGN}/duels/{{duel}}/turns", response_model=Turns)
async def turns(context: Searching, viewer: Viewing, duel: str) -> Response:
    """Each turn's range, for `log` or `entries` with `duel`. A turn lasts until the duel waits for someone else."""

    def read() -> Json:
        reader = replace(context.reader, viewer=viewer)
        states = DuelRecord.read(reader.journal, duel, viewer, reader.language).states
        seen = {view["seq"] for view in reader.views(min(states) - 1, None, Filters(duel=duel))}
        unread = [seq for seq in states if seq not in seen and reader.entry(seq).get("hidden")]
        awaited = {seq: state.turn if state else None for seq, state in states.items()}
        return {"turns": duel_turns(awaited, sorted([*seen, *unread])), "hidden": unread}

    return json_response(await context.read_slowly(read))
