"""The paths, conditions and captions of a game's screen, as greffier_domain/screen.py defines them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

from greffier_discord.bot.catalogue import Game
from greffier_discord.text import Json, Language, Text, capitalised, fold

YES, NO = Text("oui", "yes"), Text("non", "no")
_GONE = Text("quelqu’un qui n’est plus là", "someone who has left")

_ID = re.compile(r"[0-9a-f]{16}")
_FIELD = re.compile(r"\{([\w.]+)(:word)?\}")
_STEP = re.compile(r"(?:\{[^}]*\}|[^.])+")
_OPTIONAL = re.compile(r"\[([^\]]*)\]")


@dataclass(frozen=True, slots=True)
class Scope:
    game: Game
    state: Json
    language: Language
    values: Json

    @classmethod
    def of(cls, game: Game, state: Json, language: Language, character: str | None) -> Self:
        values = {
            "shared": state["systems"].get(game.key),
            "scene": state.get("scene", {}).get("systems", {}).get(game.key),
            "options": state["campaign"]["options"].get(game.key),
            "duels": {id: duel for id, duel in state["duels"].items() if duel["system"] == game.key},
            "character": character,
            "sheet": state["characters"].get(character, {}).get("sheet"),
        }
        return cls(game, state, language, values)

    def but(self, values: Json) -> Self:
        return replace(self, values=self.values | values)

    def steps(self, path: str) -> list[str]:
        return [_FIELD.sub(lambda inner: str(self.read(inner[1])), step) for step in _STEP.findall(path)]

    def read(self, path: str) -> Any:
        found: Any = self.values
        for step in self.steps(path):
            found = _by_key(found).get(step)
        return found

    def each(self, name: str, path: str) -> Iterator[Self]:
        return (self.but({name: item, f"{name}_id": key}) for key, item in _by_key(self.read(path)).items())

    def resolve(self, value: Any) -> Any:
        return self.read(value[1:]) if isinstance(value, str) and value.startswith("$") else value

    def holds(self, path: str, expected: Any) -> bool:
        return _matches(self.read(path), self.resolve(expected))

    def shows(self, part: Json) -> bool:
        when, unless = part.get("when", {}).items(), part.get("unless", {}).items()
        return all(self.holds(*each) for each in when) and not any(self.holds(*each) for each in unless)

    def word(self, key: str) -> str:
        return self.game.word(key)[self.language]

    def caption(self, template: str | Json | None) -> str:
        def if_present(optional: re.Match[str]) -> str:
            return optional[1] * all(_is_present(self.read(path)) for path, _ in _FIELD.findall(optional[1]))

        text = self.word(template) if isinstance(template, str) else template[self.language] if template else ""
        kept = _OPTIONAL.sub(if_present, text)
        return capitalised(_FIELD.sub(lambda field: self.spell(self.read(field[1]), in_words=bool(field[2])), kept))

    def spell(self, value: Any, *, in_words: bool = True) -> str:
        match value:
            case bool():
                return (YES if value else NO)[self.language]
            case int():
                return str(value).replace("-", "−")
            case _ if not value:
                return "—"
            case str():
                named = self.state["characters"].get(value) or self.state["members"].get(value)
                if not named and _ID.fullmatch(value):
                    return _GONE[self.language]
                return str(named["name"]) if named else self.word(value) if in_words else value
            case {"name": str(name), **rest}:
                return f"{name} ({self.spell(rest)})" if rest else name
            case dict():
                return ", ".join(f"{self.spell(key)} {self.spell(item)}" for key, item in value.items())
        return ", ".join(self.spell(item, in_words=in_words) for item in value)


def _by_key(found: Any) -> Json:
    if isinstance(found, list):
        return {str(index): item for index, item in enumerate(found)}
    return found if isinstance(found, dict) else {}


def _is_present(value: Any) -> bool:
    return value is not False and value not in (None, "", [])


def _matches(found: Any, expected: Any) -> bool:
    if expected is True:
        return _is_present(found)
    if isinstance(found, list) and not isinstance(expected, list):
        return any(_matches(item, expected) for item in found)
    if isinstance(found, str) and isinstance(expected, str):
        return fold(found) == fold(expected)
    return bool(found == expected)
