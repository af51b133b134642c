"""What changed for a member since their last visit."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from greffier_domain.commands.disputes import UNKNOWN_ENTRY
from greffier_domain.support.merge import Json
from greffier_server.api import shapes
from greffier_server.api.context import CAMPAIGN, Searching, json_response
from greffier_server.storage.campaign.journal import LATEST
from greffier_server.storage.queries.digest import Digest

router = APIRouter(tags=["Forums"])


class DigestLine(BaseModel):
    seq: int
    type: str | None = None
    remarks: list[str] | None = None
    author_name: str | None = None
    parts: list[Json] | None = None
    hidden: bool | None = None
    at: str | None = None
    text: str | None = None
    status: Literal["standing", "undone"] | None = None


class DigestSheet(BaseModel):
    character: str
    name: str
    changes: list[shapes.Moved]
    more: bool | None = None


class DigestDecision(DigestLine):
    entries: list[DigestLine]
    more: bool | None = None


class DigestDuel(BaseModel):
    id: str
    characters: list[str]
    status: Literal["challenged", "open", "ended", "undone"]
    turn: str | None = None
    winner: str | None = None
    text: str
    entries: list[DigestLine]
    more: bool | None = None


class DigestReply(BaseModel):
    after: int
    seq: int
    sheets: list[DigestSheet]
    amendments: list[DigestDecision]
    rulings: list[DigestDecision]
    duels: list[DigestDuel]
    moves: list[shapes.Move]
    more: bool


@router.get(f"{CAMPAIGN}/digest", response_model=DigestReply)
async def digest(context: Searching, after: Annotated[int, Query(ge=0, le=LATEST)] = 0) -> Response:
    """Since that entry: the caller's sheets and duels, amendments of their rolls, rulings on their contests."""
    if after > context.world.seq:
        raise UNKNOWN_ENTRY(entry=after)
    news = await context.read_slowly(Digest(context.reader, context.world.register, after).read)
    moves = (await context.campaign.moves(context.caller.viewer, context.reader.language))["moves"]
    return json_response(news | {"moves": moves})
