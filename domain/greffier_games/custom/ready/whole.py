"""Three whole games. Each is a JSON file in English, with the French for each of its names."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from greffier_domain.notation import key_of
from greffier_domain.system import Demo, Move, Pregen, Starter
from greffier_domain.text import Language
from greffier_domain.values import Json
from greffier_games.custom.authoring.renaming import Walk, renamed
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.names import IN_FRENCH
from greffier_games.custom.rules.rulebook import rulebook_of

KEYS = ("fantasy", "horror", "heist")


@cache
def written(key: str, language: Language) -> Json:
    """Its `summary`, its `game`, its `pregens`, those that the GM has `kept` in its `demo`, and the moves of that."""
    data: Json = json.loads(files(__package__).joinpath(f"{key}.json").read_text(encoding="utf-8"))
    french = data.pop("french")
    if language == "en":
        return data
    game, by_key = Game.load(data["game"]), {key_of(name): said for name, said in french.items()}

    def new(role: str, name: str, action: str | None) -> str | None:
        return IN_FRENCH.get(key_of(name)) if role == "word" else french.get(name) or by_key.get(key_of(name))

    def translated(value: Any) -> Any:
        if isinstance(value, dict):
            return {french.get(name, name): translated(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(translated, value))
        if not isinstance(value, str) or value in french:
            return french.get(value, value)
        return f"@{french[value[1:]]}" if value[1:] in french else Walk(rulebook_of(game), new).formula(value, None)

    return {name: renamed(game, new) if name == "game" else translated(each) for name, each in data.items()}


def whole_starters(language: Language) -> list[Starter]:
    games = ((key, written(key, language)) for key in KEYS)
    return [Starter(key, each["summary"], each["game"], _pregens(each)) for key, each in games]


def demos() -> dict[str, Demo]:
    return {key: demo_of(key, "fr") for key in KEYS}


def demo_of(key: str, language: Language) -> Demo:
    data = written(key, language)
    opening, moves = [Move("custom.define", {"game": data["game"]})], [Move(**each) for each in data["demo"]]
    return Demo(data["game"]["title"], _pregens(data), moves, opening, data["kept"])


def _pregens(data: Json) -> list[Pregen]:
    return [Pregen(**each) for each in data["pregens"]]
