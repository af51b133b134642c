"""Sheets as JSON: our own, or another tool's if the game has a reader for it."""

from typing import Any

from greffier_domain.commands.sheets import read_sheet
from greffier_domain.refusals import Refused
from greffier_domain.support.json_input import require_storable
from greffier_domain.support.merge import Json, merge
from greffier_domain.support.names import fold, require_distinct
from greffier_domain.support.pacing import give_way
from greffier_domain.support.validation import WRONG_TYPE
from greffier_domain.text import Text
from greffier_projections.rosters.columns import columns_of
from greffier_projections.rosters.details import RosterDetails
from greffier_projections.rosters.json_files import parse_json
from greffier_projections.rosters.outline import KIND
from greffier_projections.rosters.problems import (
    FOUNDRY,
    OTHER_GAME,
    OTHER_TOOL,
    excerpt,
    in_character,
)
from greffier_projections.rosters.questions import Question, answer, answers_about
from greffier_projections.rosters.roster import Roster

_GUESSES, _ACCEPT = "guesses", "accept"
_AS_IT_IS = Text("Importer ainsi", "Import it that way")
_OF_FOUNDRY = frozenset(("prototypeToken", "token", "_stats", "effects", "ownership", "permission", "flags"))


def read_document(text: str, roster: Roster) -> None:
    guesses: list[Text] = []
    for number, item in enumerate(_listed(parse_json(text)), 1):
        give_way()
        try:
            fields, details = _fields(item, roster, guesses)
            character = roster.item(fields, roster.details(details))
        except Refused as cause:
            name = item.get("name") if isinstance(item, dict) else None
            words = columns_of(roster.game).words
            raise in_character(cause, number, name if isinstance(name, str) else None, words) from None
        roster.add(character)
    if guesses and _ACCEPT not in answers_about(_GUESSES, roster.chosen):
        told = Text("\n".join(each.fr for each in guesses), "\n".join(each.en for each in guesses))
        roster.questions.append(Question(told, [answer(_AS_IT_IS, _GUESSES, _ACCEPT)]))


def _listed(document: Any) -> list[Any]:
    if isinstance(document, dict) and isinstance(document.get("characters"), list):
        of_all = {fold(key): value for key, value in document.items() if fold(key) in ("hidden", "offstage") and value}
        document = [each | of_all if isinstance(each, dict) else each for each in document["characters"]]
    return document if isinstance(document, list) else [document]


def _fields(item: Any, roster: Roster, guesses: list[Text]) -> tuple[Json, Json]:
    """Its name, player and sheet; and what it says beside those."""
    if not isinstance(item, dict):
        raise WRONG_TYPE(expected=Text("un objet", "an object"))
    game = roster.game
    for read in game.foreign_sheets.values():
        if foreign := read(item):
            roster.warnings += foreign.warnings
            guesses += foreign.guesses
            return {**foreign.sheet, "name": foreign.name}, {}
    if "type" in item and item.keys() & _OF_FOUNDRY and item.keys() & {"system", "data"}:
        raise FOUNDRY()
    needed = columns_of(game).required
    if not isinstance(item.get("system") or "", str):
        raise OTHER_TOOL(needed=needed)
    if fold(str(item.get("system") or game.key)) != game.key:
        raise OTHER_GAME(found=excerpt(item["system"]), wanted=game.key)
    # What `GET /state` says of a character's owner and approval belongs to the campaign that it came from.
    beside = {key: value for key, value in item.items() if key not in ("system", "owner", "review")}
    sheet = beside.pop("sheet") if isinstance(beside.get("sheet"), dict) else {}
    require_distinct(map(excerpt, beside))
    ours = RosterDetails.model_fields.keys() - (() if sheet else game.sheet.model_fields)
    details = {fold(key): beside.pop(key) for key in list(beside) if fold(key) in ours}
    require_distinct(map(excerpt, (*beside, *sheet)))
    data = {fold(key): value for key, value in (beside | sheet).items()}
    if (outline := roster.columns.outline) and (paths := data.keys() & outline.fields.keys() - {KIND}):
        read_sheet(game.sheet, dict.fromkeys(paths, 0), "")  # It refuses what only a column may be called.
    if len(needed) > 1 and not data.keys() & {*game.sheet.model_fields, "player"}:
        raise OTHER_TOOL(needed=needed)
    require_storable([data, details])
    if isinstance(rolls := details.get("saved_rolls"), list):
        details["saved_rolls"] = [merge(roll, {"id": None}) if isinstance(roll, dict) else roll for roll in rolls]
    return {"owner" if key == "player" else key: value for key, value in data.items()}, details
