"""Giving other names to the parts of a definition, with every formula and reference following."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from greffier_domain.notation import Reference, key_of, read
from greffier_domain.refusals import Refused
from greffier_domain.values import Json
from greffier_games.custom.rules.definition import Game
from greffier_games.custom.rules.names import OPPONENT, word
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.rules.rulebook import Rulebook, rulebook_of

Renamer = Callable[[str, str, str | None], str | None]
"""From a name's role, the name or its key, and the action in which it counts: its new name, if it has one."""

_ANSWERS = ("option", "item", "sheet")
_ROLES = {
    **dict.fromkeys(("stats", "gauges", "lists", "conditions"), "sheet"),
    **dict.fromkeys(("inputs", "dice", "offers"), "local"),
    "items": "item",
    "options": "option",
    "kinds": "kind",
    "tests": "test",
    "outcomes": "outcome",
    "tables": "table",
    "triggers": "trigger",
}
"""Of the parts in each list of a definition. The stats of a list have the role "field"."""
_REFERENCES = {
    **dict.fromkeys(("gauge", "shield", "list", "condition", "clear", "vital"), ("sheet",)),
    **dict.fromkeys(("like", "run", "test"), ("test",)),
    **dict.fromkeys(("reroll", "clock", "input"), ("local",)),
    **dict.fromkeys(("title", "prompt", "otherwise", "text"), ("words",)),
    "only": ("kind",),
    "on": ("kind",),
    "becomes": ("outcome",),
    "table": ("table",),
    "section": ("section",),
    "among": ("sheet", "section"),
}
_FORMULAS = frozenset({"formula", "start", "min", "max", "roll", "when", "keep", "initiative"}).union(
    {"change", "lose", "gain", "set", "add", "rounds"}
)
_HAVE_A_PAST = frozenset({"sheet", "field", "item", "option", "kind", "test"})


def role_of(place: str, within: str | None) -> str | None:
    return "field" if (place, within) == ("stats", "lists") else _ROLES.get(place)


def as_in_a_formula(name: str) -> str:
    return "_".join(filter(None, map(key_of, re.split(r"[ \xa0\u202f’'_-]+", name))))


def renamed(game: Game, new: Renamer, *, notes_former_names: bool = False) -> Json:
    return Walk(rulebook_of(game), new, notes_former_names).part(game.model_dump(mode="json", exclude_defaults=True))


@dataclass(frozen=True, slots=True)
class Walk:
    book: Rulebook
    new: Renamer
    notes_former_names: bool = False

    def part(self, data: Json, place: str | None = None, role: str | None = None, rule: Rule | None = None) -> Json:
        rule = self._rule(place, data["name"]) if place in ("tests", "triggers") else rule
        found = {field: self._field(field, value, data, place, rule) for field, value in data.items()}
        if role and (name := self._name(data["name"], [role], rule)) != data["name"]:
            found["name"], was = name, found.pop("was", data["name"])
            found |= {"was": was} if self.notes_former_names and role in _HAVE_A_PAST and was != name else {}
        return found

    def _field(self, field: str, value: Any, data: Json, place: str | None, rule: Rule | None) -> Any:
        if place == "items" and isinstance(value, dict):
            return {self._name(name, ["field"], None): self.answer(each, None) for name, each in value.items()}
        if isinstance(value, list):
            if field in _REFERENCES:
                return [self._name(each, _REFERENCES[field], rule) for each in value]
            return [self.part(each, field, role_of(field, place), rule) for each in value]
        if field == "given":
            receiver = self._rule("tests", data["run"]) if "run" in data else rule
            return {
                self._name(name, ["local", "word"], receiver): self.answer(each, rule) for name, each in value.items()
            }
        if not isinstance(value, str) or (field == "on" and (place == "triggers" or value == OPPONENT)):
            return value
        if field == "stat":
            return ".".join(self._steps(value.split("."), rule))
        if field == "when" and data.get("each"):
            return self.formula(value, self._rule("tests", data.get("run", "")))
        if field in _REFERENCES:
            return self._name(value, _REFERENCES[field], None if field == "input" else rule)
        return (
            self.formula(value, rule)
            if field in _FORMULAS
            else self.answer(value, rule)
            if field == "default"
            else value
        )

    def answer(self, value: Any, rule: Rule | None) -> Any:
        """A formula, or the name of what is chosen."""
        if not isinstance(value, str):
            return value
        return self.formula(value, rule) if "@" in value else self._name(value, _ANSWERS, None)

    def formula(self, text: str, rule: Rule | None) -> str:
        def new(reference: Reference) -> str | None:
            written = reference.place.words.strip("@{}").split(".")
            if "." in reference.key and (whole := self.new("sheet", reference.key, None)):
                return f"@{as_in_a_formula(whole)}"
            steps = self._steps(written, rule)
            return None if steps == written else "@" + ".".join(map(as_in_a_formula, steps))

        try:
            notation = read(text)
        except Refused:
            return text
        if (formula := notation.rewritten(new)) == notation.formula:
            return text
        return f"{formula} # {notation.label}" if notation.label else formula

    def _steps(self, steps: Sequence[str], rule: Rule | None) -> list[str]:
        """A step that keeps its name stays as it was written."""
        head, *tail = steps
        key, later = key_of(head), ["field", "option", "item", "word"]
        if rule and (key in rule.declared or key in rule.dice or key in rule.offer_keys):
            roles, later = ["local"], ["word"] if key in rule.dice else later
        elif self.book.names_a_value(key) and not (word(key) == "item" and rule and rule.listing):
            roles = ["sheet", "item"]
        elif key in self.book.kinds and not tail:
            roles = ["kind"]
        elif tail and (word(key) == OPPONENT or key in self.book.kinds):
            return [self._name(head, ["kind", "word"], None), *self._steps(tail, None)]
        else:
            roles, later = ["word"], ["outcome"] if word(key) == "outcome" else later
        return [self._name(head, roles, rule), *(self._name(step, later, rule) for step in tail)]

    def _name(self, name: str, roles: Sequence[str], rule: Rule | None) -> str:
        return next(filter(None, (self.new(role, name, rule.name if rule else None) for role in roles)), name)

    def _rule(self, place: str | None, name: str) -> Rule | None:
        try:
            return self.book.trigger(name) if place == "triggers" else self.book.rule(name)
        except Refused:
            return None
