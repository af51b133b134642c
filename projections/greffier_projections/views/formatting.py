"""A game's values in words."""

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
        return _SEPARATOR[self.language].join(f"{label} → {value}" for label, value in self.settings(patch))

    def settings(self, value: Any, labels: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict) and value:
            for key, item in sorted(value.items()):
                is_bare_id = ID.fullmatch(key) and key not in self.names
                yield from self.settings(item, labels if is_bare_id else (*labels, self.format(key)))
        else:
            yield " › ".join(labels), self.format(value) or ABSENT


def by_item(items: object) -> Json | None:
    """A list whose items each have their own name or character, as a map. An item is then followed wherever it is."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return None
    for key in _ITEM_KEYS:
        keyed = {item[key]: item for item in items if isinstance(item.get(key), str)}
        if len(keyed) == len(items):
            return keyed
    return None
