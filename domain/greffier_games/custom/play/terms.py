"""What an action was done with, for the log and beside its odds."""

from collections.abc import Iterator

from greffier_domain.notation import key_of
from greffier_games.custom.play.inputs import default_of
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Input
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, names_opponent


def _shown(scope: Scope) -> Iterator[tuple[str, Input, int | str]]:
    """The declared inputs that say something. An option always does, and so does a number but 0."""
    for key, spec in scope.rule.declared.items():
        value = scope.inputs.get(key)
        is_telling = spec.type in (None, "choice") or value != default_of(spec)
        if value and is_telling and not (spec.hidden and not spec.among):
            yield key, spec, value


def terms_of(scope: Scope) -> tuple[str, ...] | None:
    """A number that another action handed over from a hidden sheet is left out."""
    terms = []
    for key, spec, value in _shown(scope):
        if spec.among:
            terms.append(f"{value} {scope.get(key)}")
        elif spec.type in ("choice", "clock"):
            terms.append(f"{spec.name} {value}" if spec.options else str(value))
        elif not set(scope.hidden_behind([f"@{key}"])) - {scope.character}:
            terms.append(spec.name if spec.type == "flag" else f"{spec.name} {value}")
    return tuple(terms) or None


def breakdown_of(scope: Scope) -> list[tuple[str, int]]:
    built_in = (name for name in BEFORE_THE_ROLL if name in scope.rule.inputs)
    named = [(str(scope.inputs[name]) if name == "stat" else name, scope.get(name)) for name in built_in]
    named += (
        (str(value) if spec.among else spec.name, scope.get(key))
        for key, spec, value in _shown(scope)
        if spec.among or not spec.type
    )
    return [(name, number) for name, number in named if number and isinstance(number, int)]


def numbers_read(scope: Scope) -> dict[str, int]:
    """Those of the two sheets that decide the outcome."""
    rule, found = scope.rule, {}
    for key in sorted(rule.deciding_keys):
        is_of_a_sheet = rule.builtin(key) is None or (scope.opponent and names_opponent([key]))
        is_local = key_of(key.partition(".")[0]) in (*rule.declared, *rule.dice, *rule.offer_keys)
        if is_of_a_sheet and not is_local and isinstance(number := scope.get(key), int):
            found[key] = number
    return found
