"""The kind of value that each field of a sheet takes in a spreadsheet, worked out from the model's JSON Schema."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold
from greffier_domain.text import Language, Words

Kind = Literal["number", "amount", "text", "flag", "choice", "word", "list", "map", "record", "json"]
"""A word is a choice whose options are a user's own, and for the rules to check."""
Synonyms = Mapping[str, tuple[str, ...]]
_SHORT_WORD = 2
_SCALARS: dict[str, Kind] = {"integer": "number", "string": "text", "boolean": "flag"}


@dataclass(frozen=True)
class Form:
    kind: Kind
    choices: tuple[str, ...] = ()
    """A choice's values, or a map's keys if they are fixed."""
    inner: "Form | None" = None
    fields: Mapping[str, "Form"] = field(default_factory=dict)
    defaults: Json = field(default_factory=dict)
    """A record's optional fields."""
    levels: str = ""
    """For a number that also has a name: the start of the key of each one's word."""

    @property
    def scalar(self) -> bool:
        return self.kind not in ("list", "map", "record", "json")

    @property
    def item(self) -> "Form":
        assert self.inner
        return self.inner

    @property
    def main(self) -> str | None:
        """The field of a record that needs no label: a weapon's damage, a skill's bonus."""
        others = (name for name in self.fields if name != "name")
        return min(others, key=lambda name: (name in self.defaults, self.defaults.get(name) is None), default=None)


def sheet_forms(schema: Json) -> dict[str, Form]:
    """Whatever is nested deeper than a list of named records is left as JSON."""
    forms = {name: _form(part, schema.get("$defs", {})) for name, part in schema["properties"].items()}
    return {name: Form("json") if form.kind == "record" else form for name, form in forms.items()}


def _form(schema: Json, definitions: Json) -> Form:
    if "$ref" in schema:
        return _form(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        options = [_form(option, definitions) for option in schema["anyOf"] if option.get("type") != "null"]
        if len(options) == 1:
            return options[0]
        return Form("amount" if {option.kind for option in options} == {"number", "text"} else "json")
    if schema.get("type") == "string" and "enum" in schema:
        return Form("choice", tuple(schema["enum"]))
    if "items" in schema:
        item = _form(schema["items"], definitions)
        return Form("list", inner=item) if item.scalar or item.kind == "record" else Form("json")
    if "name" in schema.get("properties", ()):
        fields = {name: _form(part, definitions) for name, part in schema["properties"].items()}
        optional = fields.keys() - schema.get("required", ())
        defaults = {name: schema["properties"][name].get("default") for name in optional}
        if all(form.scalar for form in fields.values()):
            return Form("record", fields=fields, defaults=defaults)
    if isinstance(values := schema.get("additionalProperties"), dict) and (value := _form(values, definitions)).scalar:
        return Form("map", tuple(schema.get("propertyNames", {}).get("enum", ())), value)
    return Form(_SCALARS.get(schema.get("type", ""), "json"), levels=schema.get("x-words", ""))


def plain(header: str) -> str:
    """The same for "PV max", "pv_max" and "PV (maximum)"."""
    return re.sub(r"[\W_]", "", fold(header)).replace("maximum", "max")


def spellings(key: str, words: Words) -> set[str]:
    return {plain(key), plain(label(key, words, "fr")), plain(label(key, words, "en"))}


def label(key: str, words: Words, language: Language) -> str:
    return words[key][language] if key in words else key


def stem(spelling: str) -> str:
    """The same for the singular and the plural of a plain word, and for its masculine and its feminine."""
    return re.sub("v$", "f", spelling.removesuffix("s").rstrip("e")) if len(spelling) > _SHORT_WORD else spelling


def key_for(typed: str, keys: Collection[str], words: Words, synonyms: Synonyms | None = None) -> str | None:
    if exact := next((key for key in keys if plain(typed) in spellings(key, words)), None):
        return exact
    also = {key: {*spellings(key, words), *map(plain, (synonyms or {}).get(key, ()))} for key in keys}
    close = [key for key in keys if stem(plain(typed)) in map(stem, also[key])]
    return close[0] if len(close) == 1 else None
