"""What a form must ask for an action, stated here so that no client has to read a formula."""

from collections.abc import Container, Iterator

from greffier_domain.notation import key_of
from greffier_domain.rules import INPUTS, RuledField
from greffier_domain.values import NUMBER, Json
from greffier_games.custom.play.inputs import default_of, left_open, options_of
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Input
from greffier_games.custom.rules.names import OPPONENT, spelling
from greffier_games.custom.rules.rule import ANY_STAT
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.sheet import Form, Forms


def forms_of(book: Rulebook) -> Forms:
    game, names = book.game, book.stats_and_gauges
    rules = [book.rule(action.name) for action in game.tests]
    forms = {
        rule.name: Form(asks=rule.asks, stat=rule.stat and spelling(names, rule.stat), difficulty=rule.difficulty)
        for rule in rules
    }
    with_a_stat = [rule.name for rule in rules if "stat" in rule.asks and rule.action.where not in ("gm", "nowhere")]
    with_a_stat.sort(key=lambda name: forms[name].stat is not None)
    return Forms(by_test=dict(sorted(forms.items())), with_a_stat=tuple(with_a_stat))


def fields_of(scope: Scope, *, is_staff: bool, handed: Container[str] = ()) -> Iterator[RuledField]:
    """Its item, its targets, and the inputs that it declares."""
    rule = scope.rule
    if scope.listing:
        items = [(name, name) for name in scope.suitable_items()]
        yield RuledField("item", label=scope.listing.name, options=items, is_required=True)
    if rule.has_a_target and not scope.opponent:
        yield RuledField("targets" if rule.targets == "several" else OPPONENT, is_required=rule.targets != "optional")
    for key, spec in left_open(rule):
        if key in rule.declared and key not in handed and not spec.hidden and (is_staff or not spec.gm):
            options, default = options_of(spec, scope), default_of(spec)
            labelled = None if options is None else [(name, _label(name, spec, scope)) for name in options]
            if options and isinstance(default, str):
                default = spelling(options, default)
            is_required = default is None and spec.type != "clock"
            yield RuledField(INPUTS, spec.name, spec.name, _schema(spec), labelled, default, is_required)


def _label(name: str, spec: Input, scope: Scope) -> str:
    if not spec.among or spec.among == (ANY_STAT,):
        return name
    cell = scope.own.chosen(spec.among, name, "")
    return f"{name} ({scope.own.read(cell)})" if cell and cell.stat and key_of(name) else name


def _schema(spec: Input) -> Json:
    if spec.type is None:
        low, high = (-NUMBER if spec.min is None else spec.min), (NUMBER if spec.max is None else spec.max)
        return {"type": "integer", "minimum": low, "maximum": high}
    if spec.type == "dice":
        return {"anyOf": [{"type": "integer"}, {"type": "string", "examples": ["1d6"]}]}
    return {"type": "boolean" if spec.type == "flag" else "string"}
