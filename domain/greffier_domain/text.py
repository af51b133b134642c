"""Words in French and English, and the small template language that fills them.

    {field}           the value; a list is joined, and a known id becomes its name
    {field:word}      the value looked up in the game's vocabulary
    {field:+}         a number with its sign
    {field:one|many}  singular or plural for a number; true or false for a flag
    {field:#level}    a list of numbers, counted by their words: "2 × `level_4`, 1 × `level_3`". Zeroes are left out
    {field:?}         nothing: only a condition for the brackets around it
    {field:!}         nothing: the brackets around it are dropped if the field is there
    [ ... ]           dropped when a field inside is missing, false or empty

Values are never parsed as templates, so users' text stays text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

Language = Literal["fr", "en"]
Words = Mapping[str, "Text"]

_OPTIONAL = re.compile(r"\[([^\]]*)\]")
_FIELD = re.compile(r"\{(\w+)(?::([^}]*))?\}")
_EMPTIED = "—"
_NONE: Mapping[str, Any] = {}
_Segment = tuple[bool, tuple[tuple[str, str, str], ...], str]


@dataclass(frozen=True, slots=True, init=False)
class Text:
    """French, then English. One string alone, in any language, is what every reader gets."""

    fr: str
    en: str

    def __init__(self, fr: str, en: str | None = None) -> None:
        object.__setattr__(self, "fr", fr)
        object.__setattr__(self, "en", fr if en is None else en)

    def __getitem__(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en

    def fill(
        self,
        language: Language,
        values: Mapping[str, Any],
        words: Words = _NONE,
        names: Mapping[str, str] = _NONE,
    ) -> str:
        out = ""
        for optional, fields, tail in _compile(self.fr if language == "fr" else self.en):
            piece = ""
            for before, field, style in fields:
                value = values.get(field)
                if style == "!":
                    if value is not None:
                        break
                    piece += before
                elif optional and not value and (value is None or style == "?" or _absent(value, style)):
                    break
                elif not style and type(value) is str:
                    piece += before + names.get(value, value)
                elif not style and type(value) is int:
                    piece += f"{before}{value}"
                elif style == "?":
                    piece += before
                else:
                    piece += before + _spell(value, style, language, words, names)
            else:
                out += piece + tail
        return out

    def given(self, values: Mapping[str, Any], words: Words = _NONE) -> "Text":
        """Filled in both languages, for when the reader's is not known yet. What it gives is no longer a template."""
        return Text(self.fill("fr", values, words), self.fill("en", values, words))


def same(text: str) -> Text:
    """In a translated game: a text that needs no translation, such as a proper noun or a template with no words."""
    return Text(text, text)


def sentences(*texts: Text | None, between: str = " ") -> Text | None:
    """Those that are there, one after the other."""
    said = [text for text in texts if text]
    return Text(between.join(text.fr for text in said), between.join(text.en for text in said)) if said else None


@cache
def _compile(template: str) -> tuple[_Segment, ...]:
    segments: list[_Segment] = []
    for index, segment in enumerate(_OPTIONAL.split(template)):
        parts = _FIELD.split(segment)
        fields = tuple((parts[i], parts[i + 1], parts[i + 2] or "") for i in range(0, len(parts) - 1, 3))
        if segment:
            segments.append((index % 2 == 1, fields, parts[-1]))
    return tuple(segments)


def _absent(empty: object, style: str) -> bool:
    """Zero is a value, and so is false where the template has a word for it."""
    return "|" not in style if empty is False else empty != 0


def _spell(value: object, style: str, language: Language, words: Words, names: Mapping[str, str]) -> str:
    if not style and type(value) is int:
        return str(value)
    if value is None:
        return "?"
    if "|" in style:
        one, many = style.split("|")
        count = len(value) if isinstance(value, (list, tuple)) else value
        singular = count == 1 or (language == "fr" and count == 0 and count is not False)
        return one if singular else many
    if isinstance(value, str):
        return words[value][language] if style == "word" and value in words else names.get(value, value)
    if isinstance(value, Text):
        return value[language]
    if isinstance(value, dict):
        # The journal sorts keys, and a line must read the same before and after it is stored.
        return ", ".join(
            _spell(key, "word", language, words, names) + _beside_its_key(item, language, words, names)
            for key, item in sorted(value.items())
        )
    if isinstance(value, (list, tuple)) and style.startswith("#"):
        return _tally(value, style[1:], language, words)
    if isinstance(value, (list, tuple)):
        spelled = [
            " = ".join(_spell(tied, style, language, words, names) for tied in item)
            if isinstance(item, (list, tuple))
            else _spell(item, style, language, words, names)
            for item in value
        ]
        return ", ".join(spelled)
    return f"{value:+}" if style == "+" else str(value)


def _beside_its_key(item: object, language: Language, words: Words, names: Mapping[str, str]) -> str:
    if item is True:
        return ""
    return " " + (
        _EMPTIED if item is False or item in (None, "", [], {}) else _spell(item, "word", language, words, names)
    )


def _tally(numbers: Iterable[int], scale: str, language: Language, words: Words) -> str:
    counted = Counter(filter(None, numbers)).items()
    told = (f"{count}\u00a0×\u00a0{words.get(f'{scale}_{each}', same(str(each)))[language]}" for each, count in counted)
    return ", ".join(told) or "0"
