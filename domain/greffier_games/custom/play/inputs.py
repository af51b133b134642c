"""The inputs of an action: what was sent, then what the rules give, then what conditions make of them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import MISSING_FIELD, Refused, malformed
from greffier_domain.rules import INPUTS
from greffier_domain.values import NUMBER, clamp
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Input
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, at, defined
from greffier_games.custom.rules.rule import ANY_STAT, Rule
from greffier_games.custom.sheets.reader import filled
from greffier_games.custom.sheets.writing import option_among, require_within

Values = Mapping[str, int | str]

NOT_A_NUMBER = malformed("wrong_type", "il faut un nombre entier.", "must be a whole number.")
GIVEN_TWICE = malformed("duplicate_name", "un paramètre est donné deux fois.", "an input is given twice.")
NOT_A_SWITCH = malformed("wrong_type", "il faut vrai ou faux.", "must be true or false.")
NOT_DICE = malformed(
    "wrong_type", "il faut un nombre ou des dés, sans intitulé.", "must be a number or dice, with no label."
)


def field_of(spec: Input) -> str:
    """Its argument in a command."""
    return spec.name if spec.name in BEFORE_THE_ROLL else f"{INPUTS}.{spec.name}"


def left_open(rule: Rule) -> Iterator[tuple[str, Input]]:
    """The inputs that the action does not fix itself, by key."""
    return ((key, spec) for key, spec in rule.inputs.items() if key not in rule.given)


def options_of(spec: Input, scope: Scope) -> list[str] | None:
    if spec.type == "clock":
        return list(scope.cast.clocks())
    if spec.type != "choice":
        return None
    return [each.name for each in spec.options or ()] or scope.own.options(spec.among or ())


def default_of(spec: Input) -> int | str | None:
    """None for one that has to be given, or for no clock."""
    if spec.default is not None or spec.name == "difficulty" or spec.among or spec.type == "clock":
        return spec.default
    if spec.options:
        return spec.options[0].name
    return False if spec.type == "flag" else clamp(0, spec.min, spec.max)


def by_key(rule: Rule, values: Values) -> dict[str, int | str]:
    """Inputs that are named as the action declares them, or refused."""
    names = [spec.name for spec in rule.inputs.values()]
    keys = ((name, key if (key := rule.input_key(name)) in rule.inputs else None) for name in values)
    found = {key or key_of(defined(names, name, "inputs")): values[name] for name, key in keys}
    if len(found) < len(values):
        raise GIVEN_TWICE()
    return found


def declared(rule: Rule, values: Values | None) -> dict[str, int | str]:
    """A command's `inputs`, by key. `stat`, `modifier` and `difficulty` are no part of them."""
    with at(INPUTS):
        for name in values or ():
            if key_of(name) not in rule.declared:
                defined((spec.name for spec in rule.declared.values()), name, "inputs")
        return by_key(rule, values or {})


def settle(scope: Scope, sent: Values, handed: Values) -> None:
    """Both are by key. What another action `handed` over was worked out there, and is not held to the bounds."""
    for key, spec in left_open(scope.rule):
        with at(field_of(spec)):
            value = handed.get(key, sent.get(key, default_of(spec)))
            if value is None and spec.type != "clock":
                raise MISSING_FIELD()
            if value is not None and not (key in handed and spec.type == "choice"):
                scope.inputs[key] = _read(spec, value, scope, is_typed=key not in handed)
            elif value is not None:
                scope.inputs[key] = value
    for key, value in scope.rule.given.items():
        scope.inputs |= worked_out(scope.rule, {key: value}, scope)
    for change in scope.own.changes:
        if change.input and (key := scope.rule.input_key(change.input)) in scope.rule.inputs:
            with suppress(Refused):
                _change(scope, key, change.set, change.add)


def worked_out(rule: Rule, given: Values, scope: Scope) -> dict[str, int | str]:
    """What an action gives to the inputs of that rule, by key. A choice that leads nowhere is given as ""."""
    found: dict[str, int | str] = {}
    for key, value in by_key(rule, given).items():
        spec = rule.inputs[key]
        if spec.type not in ("choice", "clock"):
            number = scope.filled(value) if spec.type == "dice" else scope.value(value)
            found[key] = bool(number) if spec.type == "flag" else number
            continue
        references = read(value).references if str(value).startswith("@") else ()
        name = scope.name_at(references[0].key) or "" if references else str(value)
        known = [each.name for each in spec.options or ()] or scope.own.options(spec.among or ())
        found[key] = next((each for each in known if key_of(each) == key_of(name)), name)
    return found


def _read(spec: Input, value: int | str, scope: Scope, *, is_typed: bool) -> int | str:
    if spec.among == (ANY_STAT,):
        return defined(options_of(spec, scope) or (), str(value))
    if (options := options_of(spec, scope)) is not None:
        return option_among(options, str(value)) if is_typed else value
    if spec.type == "flag":
        if not isinstance(value, bool):
            raise NOT_A_SWITCH()
        return value
    if isinstance(value, bool) or (isinstance(value, str) and not (spec.type == "dice" and read(value).is_bare)):
        raise NOT_DICE() if spec.type == "dice" else NOT_A_NUMBER()
    if isinstance(value, str):
        read(value).require_an_amount()
        return filled(value, scope.own.get, scope.own.names)
    if is_typed:
        require_within(value, spec.min, spec.max)
    return value


def _change(scope: Scope, key: str, replacement: str | int | None, added: str | int | None) -> None:
    spec, own = scope.rule.inputs[key], scope.own
    if spec.type == "dice":
        held = scope.inputs[key] if replacement is None else filled(replacement, own.get, own.names)
        more = filled(added or 0, own.get, own.names)
        scope.inputs[key] = filled(f"({held})+({more})", own.get, own.names) if held and more else held or more
    elif spec.type in (None, "flag"):
        number = (int(scope.inputs[key]) if replacement is None else own.value(replacement)) + own.value(added or 0)
        scope.inputs[key] = bool(number) if spec.type else clamp(clamp(number, spec.min, spec.max), -NUMBER, NUMBER)
