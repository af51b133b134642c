"""A game's values in words, and where two of them differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from greffier_domain.support.merge import Json
from greffier_domain.table import ID
from greffier_domain.text import Language, Text, Words

ABSENT = "—"
RETIRED = Text("un personnage retiré", "a retired character")
_SEPARATOR = Text(" ; ", "; ")
_YES, _NO = Text("oui", "yes"), Text("non", "no")
_ITEM_KEYS = ("name", "character")

Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ValueFormatter:
    words: Words
    language: Language
    names: Mapping[str, str] = field(default_factory=dict)

    def format(self, value: Any) -> str:
        match value:
            case None:
                return ""
            case bool():
                return (_YES if value else _NO)[self.language]
            case str():
                return self.names.get(value) or (self.words[value][self.language] if value in self.words else value)
            case list():
                return ", ".join(map(self.format, value))
            case {"name": str(name), **rest}:
                return f"{name} ({details})" if (details := self.format(rest)) else name
            case {"character": str(character), **rest} if character in self.names:
                return self.format({"name": self.names[character], **rest})
            case dict():
                return ", ".join(f"{self.format(key)} {text}" for key in value if (text := self.format(value[key])))
        return str(value)

    def patch(self, patch: Json) -> str:
        """What an edit sets, field by field."""
        return _SEPARATOR[self.language].join(self._settings(patch, ()))

    def _settings(self, value: Any, labels: tuple[str, ...]) -> Iterator[str]:
        if isinstance(value, dict) and value:
            for key, item in sorted(value.items()):
                is_bare_id = ID.fullmatch(key) and key not in self.names
                yield from self._settings(item, labels if is_bare_id else (*labels, self.format(key)))
        else:
            yield f"{' › '.join(labels)} → {self.format(value) or ABSENT}"


def by_item(items: object) -> Json | None:
    """A list whose items each have their own name or character, as a map. An item is then followed wherever it is."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return None
    for key in _ITEM_KEYS:
        keyed = {item[key]: item for item in items if isinstance(item.get(key), str)}
        if len(keyed) == len(items):
            return keyed
    return None


def differences(old: Any, new: Any, path: Path = ()) -> Iterator[tuple[Path, Any, Any]]:
    """Each place at which two values differ, with what each holds there. What only one has is given whole.

    Of two lists of items that have no names, only the items that the other lacks are given.
    """
    if old == new:
        return
    if (old_items := by_item(old)) is not None and (new_items := by_item(new)) is not None:
        old, new = old_items, new_items
    if None in (old, new) and any(
        isinstance(side, dict) and side and all(map(ID.fullmatch, side)) for side in (old, new)
    ):
        old, new = old or {}, new or {}
    if isinstance(old, dict) and isinstance(new, dict):
        for name in sorted({*old, *new}):
            yield from differences(old.get(name), new.get(name), (*path, name))
    elif isinstance(old, list) and isinstance(new, list) and any(isinstance(item, dict) for item in old + new):
        yield path, _less(old, new), _less(new, old)
    else:
        yield path, old, new


def _less(items: list[Any], others: list[Any]) -> list[Any]:
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left
