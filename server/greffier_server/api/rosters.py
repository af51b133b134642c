"""Characters from and to files."""

import secrets
from collections.abc import Iterator
from hashlib import sha256
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from greffier_domain import limits
from greffier_domain.commands.importing import ImportCharacters, Listed
from greffier_domain.journal.entry import SentCommand
from greffier_domain.refusals import malformed
from greffier_domain.state import Shared
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_projections.views.entries import entry_view
from greffier_projections.visibility import Viewer
from greffier_server.api.campaigns import IdempotencyKey
from greffier_server.api.context import (
    CAMPAIGN,
    Lang,
    Searching,
    Viewing,
    Visit,
    Writing,
    json_response,
    language_of,
    read_bytes,
    services,
)
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.rosters.company import Company
from greffier_server.rosters.delimited import Encoding
from greffier_server.rosters.reading import read_roster
from greffier_server.rosters.roster import Roster
from greffier_server.rosters.writing import Format, TableFormat, write_roster, write_template

router = APIRouter(tags=["Rosters"])

WHICH_GAME = malformed(
    "system_needed",
    "cette campagne a plusieurs jeux : précisez lequel ({known}).",
    "this campaign has several games: say which ({known}).",
)
_ALREADY_THERE = Text(
    "{name} est déjà dans la campagne : l’import en ajoutera un autre.",
    "{name} is already in the campaign: importing adds another.",
)
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
_FILES: Json = {media_type: {} for media_type in _MEDIA_TYPES.values()}
_A_FILE: dict[int | str, Json] = {200: {"description": "A file that can be imported.", "content": _FILES}}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
FILE_BODY = {"requestBody": {"required": True, "content": _BYTES}}

GameKey = Annotated[str | None, Query(description="May be left out if the campaign has one game.")]


class PreviewedSheet(BaseModel):
    name: str
    sheet: Json
    player: str | None = None


class ImportedRoster(BaseModel):
    characters: list[str]
    warnings: list[str]
    updated: list[str] | None = Field(None, description="With `update`: the ids of the characters that change.")
    sheets: list[PreviewedSheet] | None = None
    changes: list[Json] | None = Field(None, description="In a preview with `update`: each value that would change.")
    namesakes: list[str] | None = Field(None, description="In a preview without `update`: names that are in play.")


@router.post(f"{CAMPAIGN}/characters/import", response_model=ImportedRoster, openapi_extra=FILE_BODY)
async def import_characters(
    request: Request,
    visit: Writing,
    system: GameKey = None,
    preview: bool = False,
    update: Annotated[bool, Query(description="Change the characters whose names are already in play.")] = False,
    owners: Annotated[bool, Query(description="False ignores the column of players.")] = True,
    encoding: Annotated[Encoding | None, Query(description="Of a text file. By default it is detected.")] = None,
    hidden: Annotated[bool, Query(description="GM only. Hide the new sheets from the players.")] = False,
    offstage: Annotated[bool, Query(description="GM only. Players learn nothing of the new characters.")] = False,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """A CSV, xlsx or JSON file: all of its characters, or none. With `preview`, gives `sheets` and stores nothing."""
    game, viewer, language = _game(visit, system), visit.caller.viewer, visit.reader.language
    raw, campaign = await read_bytes(request, limits.ROSTER_BYTES), visit.campaign
    await campaign.refresh()
    company = Company(campaign.world, campaign.journal, viewer.under(campaign.world.register), game)
    roster = await visit.read_slowly(read_roster, raw, Roster(game, company, update, owners), encoding)
    # Once an update is stored, its file asks for nothing. It is known again by its content, and not by its command.
    key = (idempotency_key or secrets.token_hex()).encode() + (raw if update else b"")
    sent = _command(f"import-{sha256(key).hexdigest()[:32]}", roster, hidden=hidden, offstage=offstage)
    entry = await visit.read_slowly(campaign.journal.entry_of, viewer.id, sent.id) if update and not preview else None
    told: Json = {"result": {"characters": []}}
    if entry is None and (roster.characters or roster.updates):
        if preview:
            told = await campaign.preview(visit.caller, sent, language)
        else:
            entry = await campaign.submit(visit.caller, sent)
    if entry:
        told = await visit.read_slowly(entry_view, entry, viewer, language)
    result = told["result"]
    warnings = [warning[language] for warning in filter(None, (roster.doubt, *roster.warnings))]
    reply: Json = {"characters": result["characters"], **({"updated": result.get("updated", [])} if update else {})}
    if preview:
        reply |= {"characters": [], "sheets": [_previewed(each, company) for each in roster.characters]}
        if update:
            reply["changes"] = [moved for moved in told.get("moved", ()) if "field" in moved]
        elif namesakes := [each.name for each in roster.characters if company.has_character(each.name)]:
            reply["namesakes"] = namesakes
            warnings += [_ALREADY_THERE.fill(language, {"name": name}) for name in namesakes]
    return json_response({**reply, "warnings": warnings + result.get("warnings", [])})


def _previewed(listed: Listed, company: Company) -> Json:
    player = company.written(listed.owner)
    return {"name": listed.name, "sheet": listed.sheet, **({"player": player} if player else {})}


def _command(id: str, roster: Roster, **secrecy: bool) -> SentCommand:
    args = {"system": roster.game.key, "characters": [character.dump() for character in roster.characters]}
    optional = {"updates": [revised.dump() for revised in roster.updates], **secrecy}
    given = {name: value for name, value in optional.items() if value}
    return SentCommand(id=id, type=ImportCharacters.type, args={**args, **given})


@router.get(f"{CAMPAIGN}/characters/export", response_class=Response, responses=_A_FILE)
async def export_characters(
    visit: Searching, viewer: Viewing, system: GameKey = None, format: Format = "csv", character: str | None = None
) -> Response:
    """The sheets of one game that the caller may see, by name; or that of one `character`."""
    chosen = visit.world.character(character) if character else None
    game = _game(visit, system or (chosen.system if chosen and viewer.knows(chosen) else None))
    listed = sorted(_visible(visit, viewer, game, character), key=lambda each: fold(each.name))
    if character and not listed:
        raise NOT_FOUND(what=f"character {character[: limits.NAME_CHARS]}")
    content = await visit.read_slowly(write_roster, listed, game, format, visit.reader.language, _shared(visit, game))
    return _download(content, f"{game.key}-roster", format)


@router.get(f"{CAMPAIGN}/characters/template", response_class=Response, responses=_A_FILE)
async def campaign_template(visit: Searching, system: GameKey = None, format: TableFormat = "csv") -> Response:
    """A game's columns under this campaign's rules."""
    game = _game(visit, system)
    content = await visit.read_slowly(write_template, game, format, visit.reader.language, _shared(visit, game))
    return _download(content, f"{game.key}-template", format)


@router.get("/api/v1/systems/{key}/template", response_class=Response, responses=_A_FILE)
def roster_template(request: Request, key: str, format: TableFormat = "csv", lang: Lang = None) -> Response:
    """A game's columns, with one ready character as an example."""
    game = services(request).games.systems.get(key)
    if game is None:
        raise NOT_FOUND(what=f"system {key[: limits.NAME_CHARS]}")
    return _download(write_template(game, format, language_of(request)), f"{key}-template", format)


def _game(visit: Visit, key: str | None) -> System:
    enabled = sorted(visit.world.register.rulings)
    if not key and len(enabled) != 1:
        raise WHICH_GAME(known=enabled).at("system")
    return visit.world.games.system(key or enabled[0])


def _shared(visit: Visit, game: System) -> Shared | None:
    return visit.campaign.world.play.systems.get(game.key)


def _visible(visit: Visit, viewer: Viewer, game: System, only: str | None) -> Iterator[Listed]:
    company = Company(visit.world, visit.reader.journal, viewer, game)
    for key, state in visit.world.characters():
        if state.system == game.key and viewer.sees_sheet(state) and only in (None, "", key):
            listed = Listed.load(viewer.mask({"name": state.name, "sheet": state.sheet.dump()}))
            yield listed.but(owner=company.written(state.owner))


def _download(content: bytes, name: str, format: Format) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"', "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])
