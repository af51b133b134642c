"""Starters, files and an editor's questions, for a game whose rules its GM defines."""

from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from greffier_domain import limits
from greffier_domain.support.json_input import require_storable
from greffier_domain.support.merge import Json
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.system import Definition, Library
from greffier_domain.text import Language, Text
from greffier_projections.rosters.decoding import Encoding, decode
from greffier_projections.rosters.json_files import parse_json
from greffier_projections.rosters.questions import Question, choice_needed
from greffier_projections.views.previews import odds_view
from greffier_server.api.context import (
    CAMPAIGN,
    AsGm,
    Lang,
    Reading,
    json_response,
    language_of,
    read_bytes,
    read_data,
    services,
)
from greffier_server.api.rosters import FILE_BODY, StatedEncoding
from greffier_server.protocol.problems import NOT_FOUND

router = APIRouter(tags=["Definitions"])
_JSON_BODY = {"requestBody": {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}}


class Starters(BaseModel):
    starters: list[Json]


class ReadDefinition(BaseModel):
    game: Json
    source: str
    warnings: list[str]


@router.get("/api/v1/systems/{key}/starters", response_model=Starters)
def starters(request: Request, key: str, lang: Lang = None) -> Response:
    """Definitions to start from, each as `{key, summary, game, pregens}`."""
    return json_response({"starters": _library(request, key).starters(language_of(request))})


@router.post(f"{CAMPAIGN}/systems/{{key}}/definition", response_model=ReadDefinition, openapi_extra=FILE_BODY)
async def read_definition(
    request: Request, key: str, context: AsGm, encoding: StatedEncoding = None, draft: bool = False
) -> Response:
    """A saved definition or another tool's template, as a definition. Nothing is stored.

    With `draft`, rules of the right shape are given even if they could not be applied.
    """
    library, raw = _library(request, key), await read_bytes(request, limits.DEFINITION_BYTES)
    found = await context.read_slowly(_read, library, raw, encoding, context.reader.language)
    if found.fault and not draft:
        raise found.fault
    return json_response({"game": found.game, "source": found.source, "warnings": found.warnings})


@router.get("/api/v1/systems/{key}/schema", response_model=Json)
def schema(request: Request, key: str) -> Response:
    """The JSON Schema of a definition."""
    return json_response(_library(request, key).schema())


@router.post(f"{CAMPAIGN}/systems/{{key}}/explanation", response_model=Json, openapi_extra=_JSON_BODY)
async def explanation(request: Request, key: str, context: Reading) -> Response:
    """A draft, or the rules in force, in sentences and with a trial of one action. Nothing is stored."""
    library, asked = _library(request, key), await _read_object(request)
    world, reader = context.world, context.reader
    if key not in world.play.systems:
        raise NOT_FOUND(what=f"definitions of {key}")

    def explained() -> Json:
        view = library.explain(world.play.systems[key], asked, reader.language)
        if odds := view.get("trial", {}).get("odds"):
            rule = str(world.games.needed(key).screen.defined_by)
            view["trial"]["odds"] = odds_view(odds, rule, world, reader.viewer, reader.language)
        return view

    return json_response(await context.read_slowly(explained))


@router.post(f"{CAMPAIGN}/systems/{{key}}/renaming", response_model=Json, openapi_extra=_JSON_BODY)
async def renaming(request: Request, key: str, context: AsGm) -> Response:
    """A draft with one of its parts renamed, and all that refers to it. Nothing is stored."""
    library, asked = _library(request, key), await _read_object(request)
    return json_response(await context.read_slowly(library.rename, asked))


async def _read_object(request: Request) -> Json:
    return _an_object(await read_data(request))


def _an_object(data: Any) -> Json:
    if not isinstance(data, dict):
        raise WRONG_TYPE(expected=Text("un objet JSON", "a JSON object"))
    require_storable(data)
    return data


def _read(library: Library, raw: bytes, encoding: Encoding | None, language: Language) -> Definition:
    if isinstance(text := decode(raw, encoding), Question):
        raise choice_needed([text], language)
    return library.read(_an_object(parse_json(text)), language)


def _library(request: Request, key: str) -> Library:
    game = services(request).games.systems.get(key)
    if game is None or game.library is None:
        raise NOT_FOUND(what=f"definitions of {key[: limits.NAME_CHARS]}")
    return game.library
