"""Where definitions come from: starters and files. And what an editor and rosters need to know of one."""

from greffier_domain.refusals import Refused
from greffier_domain.system import Definition, Library, Starter
from greffier_domain.text import Language
from greffier_domain.values import Json
from greffier_games.custom.authoring import dicelette
from greffier_games.custom.authoring.checking import check
from greffier_games.custom.authoring.defining import without_former_names
from greffier_games.custom.authoring.explaining import explain
from greffier_games.custom.authoring.new_name import rename
from greffier_games.custom.ready.small import small_starters
from greffier_games.custom.ready.whole import demos, whole_starters
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.sheets.fields import sheet_fields

_SCHEMA = "$schema"


def starters(language: Language) -> list[Starter]:
    return [*whole_starters(language), *small_starters(language)]


def _schema() -> Json:
    schema = Game.model_json_schema()
    schema["properties"][_SCHEMA] = {"type": "string"}
    return {_SCHEMA: "https://json-schema.org/draft/2020-12/schema"} | schema


def _read(data: Json, language: Language) -> Definition:
    """Our own file is a definition: bare, as the arguments of `custom.define`, or as a starter."""
    if data.keys() & dicelette.KEYS:
        return dicelette.read_template(data, language)
    written = data["game"] if "title" not in data and isinstance(data.get("game"), dict) else data
    game = without_former_names(Game.parse({name: value for name, value in written.items() if name != _SCHEMA}))
    try:
        check(game)
    except Refused as fault:
        return Definition(game.dump(), "greffier", fault=fault)
    return Definition(game.dump(), "greffier")


LIBRARY = Library(starters, _read, sheet_fields, _schema, explain, rename, demos)
