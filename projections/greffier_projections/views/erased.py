"""Words for what an erasure left. The journal keeps its placeholders, such as `[…85.5]`, and no reader needs them."""

import re
from collections.abc import Container, Mapping
from typing import TypeVar, cast

from greffier_domain.text import Language, Text

T = TypeVar("T")

SIGN = "[…"
_PLACEHOLDER = re.compile(r"\[…[0-9]+(?:\.[0-9]+)?\]")
_MEMBER = Text("Un ancien membre", "A former member")
_CHARACTER = Text("Personnage sans nom", "Nameless character")
_WORDS = Text("[texte effacé]", "[erased text]")


def member_name(name: str, language: Language) -> str:
    return _PLACEHOLDER.sub(_MEMBER[language], name) if SIGN in name else name


def character_name(name: str, language: Language) -> str:
    return _PLACEHOLDER.sub(_CHARACTER[language], name) if SIGN in name else name


def readable_names(names: Mapping[str, str], members: Container[str], language: Language) -> dict[str, str]:
    """Events repeat some names as text, so each placeholder also becomes a key."""
    erased = {
        key: (member_name if key in members else character_name)(name, language)
        for key, name in names.items()
        if SIGN in name
    }
    return {**names, **erased, **{names[key]: name for key, name in erased.items()}}


def readable(data: T, language: Language) -> T:
    """JSON, or one text, in which whatever else was erased says so."""
    if isinstance(data, str):
        return cast(T, _PLACEHOLDER.sub(_WORDS[language], data)) if SIGN in data else data
    if isinstance(data, dict):
        return cast(T, {name: readable(value, language) for name, value in data.items()})
    return cast(T, [readable(item, language) for item in data]) if isinstance(data, list) else data
