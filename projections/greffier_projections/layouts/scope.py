"""The interpreter of the paths, captions and conditions that `greffier_domain/screen.py` defines."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

from greffier_domain.screen import Caption
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.system import System
from greffier_domain.table import ID
from greffier_domain.text import Language, Text
from greffier_projections.layouts.seen import Seen, Source, inside, is_present
from greffier_projections.views.erased import character_name, readable

_YES, _NO = Text("oui", "yes"), Text("non", "no")
_GONE = Text("quelqu’un qui n’est plus là", "someone who has left")
_FIELD = re.compile(r"\{([\w.]+)(:word)?\}")
_STEP = re.compile(r"(?:\{[^}]*\}|[^.])+")
_OPTIONAL = re.compile(r"\[([^\]]*)\]")
_OF_THE_GAME = ("shared", "scene", "options", "duels")


@dataclass(frozen=True, slots=True)
class Scope:
    """What the names at the start of a path stand for."""

    seen: Seen
    game: System
    language: Language
    character: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    """Further names, such as `args`, `option` or those that an `Each` gives. They hide the usual ones."""
    origins: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The full path of each name that an `Each` gave."""
    sources: set[Source] = field(default_factory=set)
    """All that was read through this scope and those made from it."""

    def but(self, **values: Any) -> Self:
        return replace(self, values={**self.values, **values})

    def each(self, name: str, path: str) -> Iterator[Self]:
        """One scope for each item of a list or a map."""
        origin = self.full_path(path)
        for key, item in items_of(self.read(path)):
            values = {**self.values, name: item, f"{name}_id": key}
            yield replace(self, values=values, origins={**self.origins, name: (*origin, key)})

    def get(self, kind: str, key: str = "") -> Any:
        self.sources.add(Source(kind, key))
        return self.seen.get(kind, key)

    def read(self, path: str, *, is_tested: bool = False) -> Any:
        """None where it leads nowhere. With `is_tested`, only whether it is there."""
        root, *steps = self._steps(path)
        if root == "duels" and steps and root not in self.values:
            source = Source("duel", steps[0], tuple(steps[1:]), is_tested)
        elif root in _OF_THE_GAME and root not in self.values:
            source = Source(root, self.game.key, tuple(steps), is_tested)
        else:
            found = inside(self._root(root), steps)
            return is_present(found) if is_tested else found
        self.sources.add(source)
        return self.seen.read(source)

    def full_path(self, path: str) -> tuple[str, ...]:
        """The same path from its true root, past the names that an `Each` gave."""
        root, *steps = self._steps(path)
        return (*self.origins.get(root, (root,)), *steps)

    def resolve(self, value: Any) -> Any:
        """With each "$path" replaced by its value. An item or a member that leads nowhere is left out."""
        if isinstance(value, str):
            return self.read(value[1:]) if value.startswith("$") else value
        if isinstance(value, list | tuple):
            return [found for item in value if (found := self.resolve(item)) is not None]
        if isinstance(value, dict):
            members = ((key, item, self.resolve(item)) for key, item in value.items())
            return {key: found for key, item, found in members if found is not None or item is None}
        return value

    def holds(self, when: Json | None, unless: Json | None = None) -> bool:
        """Whether all of `when` holds and none of `unless`."""
        return (not when or all(map(self._holds, when.items()))) and not (
            unless and any(map(self._holds, unless.items()))
        )

    def word(self, key: str) -> str:
        """A key with no word, such as a name that a table made up, stands for itself."""
        found = self.game.words.get(key) or self.seen.world.games.core.words.get(key)
        return found[self.language] if found else readable(key, self.language)

    def caption(self, caption: Caption | None) -> str:
        if caption is None:
            return ""
        text = self.word(caption) if isinstance(caption, str) else caption[self.language]
        # A separator goes with the part that was left out before it.
        kept = _OPTIONAL.sub(self._if_present, text).removeprefix(" · ")
        filled = _FIELD.sub(lambda found: self.spell(self.read(found[1]), in_words=bool(found[2])), kept)
        first = _FIELD.match(kept)
        # What a user typed keeps its case.
        return filled if first and not first[2] else capitalised(filled)

    def spell(self, value: Any, *, in_words: bool = True) -> str:
        """Any value as a reader would say it. An id becomes a name, and with `in_words` a key becomes its word."""
        match value:
            case bool():
                return (_YES if value else _NO)[self.language]
            case int() | float():
                return str(value).replace("-", "−")
            case _ if not value:
                return "—"
            case str() if ID.fullmatch(value):
                return character_name(self.get("name", value) or _GONE[self.language], self.language)
            case str():
                return self.word(value) if in_words else readable(value, self.language)
            case {"name": str(name), **rest}:
                told = readable(name, self.language)
                return f"{told} ({self.spell(rest, in_words=in_words)})" if rest else told
            case dict():
                return ", ".join(f"{self.spell(key)} {self.spell(value[key], in_words=in_words)}" for key in value)
        return ", ".join(self.spell(item, in_words=in_words) for item in value)

    def _root(self, name: str) -> Any:
        if name in self.values:
            return self.values[name]
        if name == "sheet" and self.character:
            return self.get("sheet", self.character)
        return self.character if name == "character" else None

    def _steps(self, path: str) -> list[str]:
        return [_FIELD.sub(self._inner, step) if "{" in step else step for step in _split(path)]

    def _inner(self, found: re.Match[str]) -> str:
        return str(self.read(found[1]))

    def _holds(self, condition: tuple[str, Any]) -> bool:
        path, expected = condition
        return matches(self.read(path, is_tested=expected is True), self.resolve(expected))

    def _if_present(self, optional: re.Match[str]) -> str:
        return optional[1] if all(is_present(self.read(path)) for path, _ in _FIELD.findall(optional[1])) else ""


def items_of(found: Any) -> list[tuple[str, Any]]:
    """The items of a map by key, or of a list by position."""
    if isinstance(found, list | tuple):
        return [(str(index), item) for index, item in enumerate(found)]
    return list(found.items()) if isinstance(found, dict) else []


def matches(found: Any, expected: Any) -> bool:
    if expected is True:
        return is_present(found)
    if isinstance(found, list | tuple) and not isinstance(expected, list | tuple):
        return any(matches(item, expected) for item in found)
    if isinstance(found, str) and isinstance(expected, str):
        return found == expected or fold(found) == fold(expected)
    return bool(found == expected)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def _split(path: str) -> tuple[str, ...]:
    """Paths come from the games' code, so there are few."""
    return tuple(_STEP.findall(path))
