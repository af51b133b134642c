"""An action's inputs, typed in one option: "Skill: Noticing, Advantage, Bonus dice: 1"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from greffier_discord.bot.controls import Offer
from greffier_discord.errors import UserError
from greffier_discord.text import Json, Text, fold

INPUTS = "inputs"

_UNKNOWN = Text(
    "« {typed} » ne désigne pas un paramètre de cette action. Écrivez « nom : valeur », avec un de ces noms : {names}.",
    "“{typed}” does not name one of this action’s inputs. Write “name: value”, with one of these names: {names}.",
)
_NONE = Text("Cette action n’a pas de paramètres.", "This action has no inputs.")
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")


def typed_inputs(text: str, fields: Sequence[Json]) -> Json:
    """What was typed for each of a form's fields, by its name."""
    if not fields:
        raise UserError(_NONE)
    pieces = filter(None, map(str.strip, _COMMA_OUTSIDE_BRACKETS.split(text)))
    return dict(_meant(piece, fields) for piece in pieces)


def _meant(piece: str, fields: Sequence[Json]) -> tuple[str, Any]:
    """A switch goes by its name alone, and so does an option that only one input has."""
    by_label = {fold(field["label"]): field for field in fields}
    for sign in re.finditer("[:=]", piece):
        if field := by_label.get(fold(piece[: sign.start()].strip())):
            return field["name"], piece[sign.end() :].strip()
    bare: Mapping[tuple[str, Any], str] = {
        **{(each["name"], True): each["label"] for each in fields if _is_a_switch(each)},
        **{(each["name"], it["value"]): it["value"] for each in fields for it in each.get("options", ())},
    }
    found = [meaning for meaning, word in bare.items() if fold(word) == fold(piece)]
    found = found or [meaning for meaning, word in bare.items() if fold(piece) in fold(word)]
    if len(found) != 1:
        raise UserError(_UNKNOWN, typed=piece, names=", ".join(field["label"] for field in fields))
    return found[0]


def completions(typed: str, fields: Sequence[Json]) -> list[Offer]:
    """They complete the last input, among those that are not yet given. Each input has a line before any has two."""
    before, comma, last = typed.rpartition(",")
    given = {fold(re.split("[:=]", piece)[0].strip()) for piece in before.split(",")}
    words = fold(last).replace(":", " ").split()
    ranked = [
        (rank, f"{before}{comma} {line}".strip())
        for field in fields
        if fold(field["label"]) not in given
        for rank, line in enumerate(_lines(field))
        if all(word in fold(line) for word in words)
    ]
    offers = (Offer(line, line) for _, line in sorted(ranked, key=lambda each: each[0]))
    return [offer for offer in offers if offer.key == offer.value]


def _lines(field: Json) -> list[str]:
    if _is_a_switch(field):
        return [field["label"]]
    values = [option["value"] for option in field["options"]] if "options" in field else [field.get("value", 0)]
    return [f"{field['label']}: {value}" for value in values]


def _is_a_switch(field: Json) -> bool:
    return bool(field["schema"].get("type") == "boolean")
