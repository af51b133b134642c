"""Characters from and to files."""

import secrets
from collections.abc import Sequence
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
from greffier_domain.support.pacing import paced
from greffier_domain.support.validation import OUT_OF_RANGE
from greffier_domain.system import System
from greffier_domain.text import Text
from greffier_projections.rosters.decoding import Encoding
from greffier_projections.rosters.destination import Destination
from greffier_projections.rosters.details import details_in
from greffier_projections.rosters.questions import choice_needed
from greffier_projections.rosters.reading import read_roster
from greffier_projections.rosters.roster import Roster
from greffier_projections.rosters.writing import Format, TableFormat, write_roster, write_template
from greffier_projections.views.entries import entry_view
from greffier_server.api.campaigns import IdempotencyKey
from greffier_server.api.context import (
    CAMPAIGN,
    Lang,
    RequestContext,
    Searching,
    Viewing,
    Writing,
    json_response,
    language_of,
    read_bytes,
    services,
)
from greffier_server.protocol.problems import NOT_FOUND
from greffier_server.storage.queries.overwriting import overwrites_play, whether_to_overwrite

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
_LEFT_OUT = "Greffier-Left-Out"
_COUNT = {
    "description": "How many characters that the caller knows of are too secret for it.",
    "schema": {"type": "integer"},
}
_AN_EXPORT: dict[int | str, Json] = {200: {**_A_FILE[200], "headers": {_LEFT_OUT: _COUNT}}}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
FILE_BODY = {"requestBody": {"required": True, "content": _BYTES}}

StatedEncoding = Annotated[Encoding | None, Query(description="Of a text file that is not Unicode.")]
GameKey = Annotated[str | None, Query(description="May be left out if the campaign has one game.")]


class PreviewedSheet(BaseModel):
    name: str
    sheet: Json
    player: str | None = None
    hidden: bool | None = None
    offstage: bool | None = None
    alias: str | None = None
    offered: bool | None = None
    extras: list[Json] | None = None
    saved_rolls: list[Json] | None = None


class ImportedRoster(BaseModel):
    characters: list[str]
    warnings: list[str]
    updated: list[str] | None = Field(None, description="With `update`: the ids of the characters that change.")
    sheets: list[PreviewedSheet] | None = None
    changes: list[Json] | None = Field(None, description="In a preview with `update`: each value that would change.")
    namesakes: list[str] | None = Field(None, description="In a preview without `update`: names that are in play.")
    seen: int | None = Field(None, description="In a preview with `update`: what to send back to store just that.")
    questions: list[Json] | None = Field(None, description="In a preview: what must be chosen before importing.")


@router.post(f"{CAMPAIGN}/characters/import", response_model=ImportedRoster, openapi_extra=FILE_BODY)
async def import_characters(
    request: Request,
    context: Writing,
    system: GameKey = None,
    preview: bool = False,
    update: Annotated[bool, Query(description="Change the characters whose names are already in play.")] = False,
    owners: Annotated[bool, Query(description="False ignores the column of players.")] = True,
    encoding: StatedEncoding = None,
    choose: Annotated[
        list[str] | None, Query(max_length=2 * limits.ROSTER_COLUMNS, description="Answers to its `questions`.")
    ] = None,
    seen: Annotated[int | None, Query(ge=1, description="With `update`: the `seen` of its preview.")] = None,
    hidden: Annotated[bool, Query(description="GM only. Hide the new sheets from the players.")] = False,
    offstage: Annotated[bool, Query(description="GM only. Players learn nothing of the new characters.")] = False,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """A CSV, xlsx or JSON file: all of its characters, or none. With `preview`, gives `sheets` and stores nothing."""
    game, viewer, language = _game(context, system), context.caller.viewer, context.reader.language
    raw, campaign = await read_bytes(request, limits.ROSTER_BYTES), context.campaign
    await campaign.refresh()
    world = campaign.world
    if update and seen and seen > world.seq:
        raise OUT_OF_RANGE(low=1, high=world.seq, value=seen).at("seen")
    known = await context.read_slowly(campaign.journal.world, seen) if update and seen else world
    destination = Destination(world, campaign.journal, viewer.under(world.register), game, known)
    roster = await context.read_slowly(
        read_roster, raw, Roster(game, destination, update, owners, choose or ()), encoding
    )
    if roster.questions and not preview:
        raise choice_needed(roster.questions, language)
    # Once an update is stored, its file asks for nothing. It is known again by its content, and not by its command.
    key = (idempotency_key or secrets.token_hex()).encode() + (raw if update else b"")
    id = f"import-{sha256(key).hexdigest()[:32]}"
    sent = await context.read_briefly(
        lambda: _command(id, roster, context, known.seq, hidden=hidden, offstage=offstage)
    )
    entry = await context.read_slowly(campaign.journal.entry_of, viewer.id, sent.id) if update and not preview else None
    told: Json = {"result": {"characters": []}}
    if entry is None and (roster.characters or roster.updates):
        if preview:
            told = await campaign.preview(context.caller, sent, language)
        elif not seen and await context.read_slowly(overwrites_play, roster.updates, campaign.journal.until(world.seq)):
            changes = [each["text"] for each in _changes(await campaign.preview(context.caller, sent, language))]
            raise choice_needed([whether_to_overwrite(changes, world.seq)], language)
        else:
            entry = await campaign.submit(context.caller, sent)
    if entry:
        told = await context.read_slowly(entry_view, entry, viewer, language)
    result = told["result"]
    warnings = [warning[language] for warning in roster.warnings]
    made = result["characters"]
    if len(made) == len(roster.characters):  # An update that is sent again finds its new characters in play.
        made = [id for _, id in sorted(zip(_order(roster.characters), made, strict=True))]
    reply: Json = {"characters": made, **({"updated": result.get("updated", [])} if update else {})}
    if preview:
        sheets = await context.read_briefly(
            lambda: [_previewed(each, destination, hidden, offstage) for each in paced(roster.characters)]
        )
        reply |= {"characters": [], "sheets": sheets}
        if roster.questions:
            reply["questions"] = [question.told(language) for question in roster.questions]
        if update:
            reply |= {"changes": _changes(told), "seen": known.seq}
        elif namesakes := [each.name for each in roster.characters if destination.has_character(each.name)]:
            reply["namesakes"] = namesakes
            warnings += [_ALREADY_THERE.fill(language, {"name": name}) for name in namesakes]
    return json_response({**reply, "warnings": warnings + result.get("warnings", [])})


def _changes(previewed: Json) -> list[Json]:
    return [moved for moved in previewed.get("moved", ()) if "field" in moved]


def _previewed(listed: Listed, destination: Destination, hidden: bool, offstage: bool) -> Json:
    listed = listed.but(
        hidden=bool(listed.hidden or listed.alias or hidden) or None, offstage=listed.offstage or offstage or None
    )
    player = destination.written(listed.owner)
    return {"name": listed.name, "sheet": listed.sheet, **({"player": player} if player else {}), **details_in(listed)}


def _order(characters: Sequence[Listed]) -> list[int]:
    """Those with an alias go last, and by it: their place in a sorted file would hint at their true names."""
    return sorted(range(len(characters)), key=lambda rank: characters[rank].alias or "")


def _command(id: str, roster: Roster, context: RequestContext, seen: int, **secrecy: bool) -> SentCommand:
    listed = [roster.characters[rank].dump() for rank in paced(_order(roster.characters))]
    in_play = {key: state for key, state in context.campaign.world.characters() if key in roster.matched}
    aliases = {key: state.alias or "" for key, state in in_play.items()}
    updates = sorted(roster.updates, key=lambda revised: aliases.get(revised.character, ""))
    optional = {"updates": [revised.dump() for revised in paced(updates)], "seen": updates and seen, **secrecy}
    args: Json = {"system": roster.game.key, "characters": listed}
    if any(state.offstage for state in in_play.values()):
        args["offstage"] = False  # Updating one makes the entry blind, which would take the new characters offstage.
    given = {name: value for name, value in optional.items() if value}
    return SentCommand(id=id, type=ImportCharacters.type, args={**args, **given})


@router.get(f"{CAMPAIGN}/characters/export", response_class=Response, responses=_AN_EXPORT)
async def export_characters(
    context: Searching, viewer: Viewing, system: GameKey = None, format: Format = "csv", character: str | None = None
) -> Response:
    """The characters of one game whose sheets the caller may see, by name; or one `character`."""
    chosen = context.world.character(character) if character else None
    game = _game(context, system or (chosen.system if chosen and viewer.knows(chosen) else None))
    asked = [
        state for key, state in context.world.characters() if state.system == game.key and character in (None, "", key)
    ]
    shown = [state for state in asked if viewer.sees_sheet(state)]
    if character and not shown:
        raise NOT_FOUND(what=f"character {character[: limits.NAME_CHARS]}")
    destination, shared = Destination(context.world, context.reader.journal, viewer, game), _shared(context, game)

    def write() -> bytes:
        listed = sorted(map(destination.listed, shown), key=lambda each: fold(each.name))
        return write_roster(listed, game, format, context.reader.language, shared)

    reply = _download(await context.read_slowly(write), f"{game.key}-roster", format)
    # The file is for the players, so the count, which may be a GM's secret, stays out of it.
    reply.headers[_LEFT_OUT] = str(sum(map(context.caller.viewer.knows, asked)) - len(shown))
    return reply


@router.get(f"{CAMPAIGN}/characters/template", response_class=Response, responses=_A_FILE)
async def campaign_template(context: Searching, system: GameKey = None, format: TableFormat = "csv") -> Response:
    """A game's columns under this campaign's rules."""
    game = _game(context, system)
    content = await context.read_slowly(write_template, game, format, context.reader.language, _shared(context, game))
    return _download(content, f"{game.key}-template", format)


@router.get("/api/v1/systems/{key}/template", response_class=Response, responses=_A_FILE)
def roster_template(request: Request, key: str, format: TableFormat = "csv", lang: Lang = None) -> Response:
    """A game's columns, with one ready character as an example."""
    game = services(request).games.systems.get(key)
    if game is None:
        raise NOT_FOUND(what=f"system {key[: limits.NAME_CHARS]}")
    return _download(write_template(game, format, language_of(request)), f"{key}-template", format)


def _game(context: RequestContext, key: str | None) -> System:
    enabled = sorted(context.world.register.rulings)
    if not key and len(enabled) != 1:
        raise WHICH_GAME(known=enabled).at("system")
    return context.world.games.system(key or enabled[0])


def _shared(context: RequestContext, game: System) -> Shared | None:
    return context.campaign.world.play.systems.get(game.key)


def _download(content: bytes, name: str, format: Format) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"', "Cache-Control": "no-store"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])
