"""Refusing a bad action or trigger. Its formulas are looked up on sample sheets, at the moment when each is read."""

from collections.abc import Mapping

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import MISSING_FIELD, malformed
from greffier_domain.values import give_way
from greffier_games.custom.authoring.checking_parts import (
    DOES_NOT_GO_WITH,
    SAMPLE,
    check_answers,
    check_name,
    each_of,
    refuse_fields,
    sample_scope,
    the_one_of,
)
from greffier_games.custom.play.inputs import NOT_DICE, by_key, default_of, left_open
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.rules.definition import Action, Effect, Offer, Outcome, Trigger
from greffier_games.custom.rules.names import DICE, EVERYONE, OPPONENT, SELF, TOTAL, at, defined, keys_in, named
from greffier_games.custom.rules.rule import NO_OUTCOME, Rule, amount_of, revises
from greffier_games.custom.rules.rulebook import Rulebook
from greffier_games.custom.sheets.writing import WORKED_OUT, option_among
from greffier_games.custom.words import WORDS

NAME_THE_DICE = malformed(
    "bad_notation",
    "on ne lance pas de dés ici. Ajoutez-les aux dés nommés d’une action, et reprenez ici leur nom.",
    "no dice can be rolled here. Add them to an action’s named dice, and use their name here.",
)
NO_LAST_RESORT = malformed(
    "no_default_outcome",
    "la dernière issue doit être sans condition, pour que chaque jet en ait une.",
    "the last outcome must have no condition, so that every roll has one.",
)
NEVER_REACHED = malformed(
    "unreachable_outcome",
    "cette issue ne serait jamais atteinte : « {name} », qui la précède, est sans condition.",
    "this outcome could never be reached: “{name}”, before it, has no condition.",
)
NO_HANDFUL = malformed(
    "no_single_dice",
    "@dice désigne la première poignée de dés du jet, qui n’en a pas ou se répète.",
    "@dice is the roll’s first handful of dice, and this roll has none or is repeated.",
)
NOT_GIVEN = malformed(
    "missing_field",
    "« {test} » a besoin de « {name} », que personne ne pourra choisir ici : il faut le lui donner.",
    "“{test}” needs “{name}”, which nobody could choose here: it must be given.",
)
NO_OPPONENT = malformed("no_effect", "il n’y a pas d’adversaire ici.", "there is no opponent here.")
NOTHING_TO_REVISE = malformed(
    "no_effect",
    "aucun jet à revoir : un déclencheur n’en a pas, et une cible parmi plusieurs ne peut pas le changer.",
    "there is no roll to revise here: a trigger has none, and one of several targets cannot change it.",
)
NOT_A_COST = malformed(
    "wrong_type",
    "un coût fait perdre ou gagner un nombre, sans dés, à celui qui paie ou à une fiche commune.",
    "a cost makes whoever pays, or a shared sheet, lose or gain a number, with no dice.",
)
CANNOT_BE_CHANGED = malformed(
    "wrong_type", "un effet ne peut pas modifier « {name} ».", "an effect cannot change “{name}”."
)
READS_NO_GAUGE = malformed(
    "no_effect", "un seuil doit lire une jauge, comme @pv <= 5.", "a threshold must read a gauge, as in @hp <= 5."
)

_AMOUNTS = ("lose", "gain", "set", "change")
_GOES_WITH = {
    "gauge": _AMOUNTS,
    "stat": _AMOUNTS,
    "clock": _AMOUNTS,
    "condition": ("rounds",),
    "clear": (),
    "table": (),
    "run": ("given", "each"),
}


def check_action(action: Action, book: Rulebook) -> None:
    rule = book.rule(action.name)
    with at("list"):
        scope = sample_scope(book, rule)
    if action.stat:
        with at("stat"):
            defined(book.stats_and_gauges, action.stat)
    for part in each_of(action, "inputs"):
        with part as spec:
            check_name(spec.name)
            if spec.type:
                refuse_fields(spec, ["min", "max"], spec.type)
            check_answers(spec, book)
    with at("given"):
        _check_given(action.given, rule, scope)
    _check_rules(action, rule, scope)
    # What it takes over must still make sense beside what it replaces.
    for base in rule.chain[1:] if action.roll or action.outcomes or action.list else ():
        with at("like"):
            kept = base.but(roll=base.roll if base.roll is rule.roll else None)
            _check_rules(
                kept.but(outcomes=base.outcomes if base.outcomes is rule.outcomes else ()),
                rule,
                sample_scope(book, rule),
            )


def _check_rules(action: Action, rule: Rule, scope: Scope) -> None:
    for part in each_of(action, "requires"):
        with part as requirement, at("when"):
            _look_up(requirement.when, scope, dice=False)
    _check_costs(action, scope)
    roller = scope.facing(None) if rule.targets == "several" else scope
    for step in rule.dice:
        for part in each_of(action, "dice"):
            with part as each:
                if key_of(each.name) == step:
                    check_name(each.name, rule.declared)
                    with at("when"):
                        _look_up(each.when, roller, dice=False)
                    with at("roll"):
                        _look_up(each.roll, roller)
        scope.rolled |= dict.fromkeys(rule.readings[step], 0)
    with at("roll"):
        if action.roll and (DICE,) in rule.readings[TOTAL].values() and not roller.expanded(action.roll)[0].split:
            raise NO_HANDFUL()
        _look_up(action.roll, roller)
    scope.rolled |= dict.fromkeys(rule.readings.get(TOTAL, ()), 0)
    _check_outcomes(action.outcomes, roller, scope)
    scope.outcome = next(iter(rule.outcomes), NO_OUTCOME)
    _check_consequences(action, scope)


def _check_outcomes(outcomes: tuple[Outcome, ...], roller: Scope, scope: Scope) -> None:
    for index, outcome in enumerate(outcomes):
        if index and outcomes[index - 1].when is None:
            raise NEVER_REACHED(name=outcomes[index - 1].name).at(f"outcomes.{index}")
        with at("outcomes", index):
            scope.outcome = None
            with at("when"):
                _look_up(outcome.when, roller)
            scope.outcome = outcome
            _check_consequences(outcome, scope)
    if outcomes and outcomes[-1].when is not None:
        raise NO_LAST_RESORT().at(f"outcomes.{len(outcomes) - 1}.when")


def check_trigger(trigger: Trigger, book: Rulebook) -> None:
    scope = sample_scope(book, book.trigger(trigger.name))
    about = {"loss": "gauge", "gain": "gauge", "action": "test"}.get(trigger.on)
    refuse_fields(trigger, {"gauge", "test"} - {about}, trigger.on)
    if about:
        with at(about):
            if (name := getattr(trigger, about)) is None:
                raise MISSING_FIELD()
            named(book.game.gauges, name, "gauges") if about == "gauge" else named(book.game.tests, name, "tests")
    if trigger.on in ("loss", "gain", "threshold"):
        scope.happened = {"amount": 0, "excess": 0}
    with at("when"):
        if trigger.on == "threshold":
            if keys_in([trigger.when]).isdisjoint(book.everything.gauges):
                raise READS_NO_GAUGE()
            _look_up(trigger.when, sample_scope(book, scope.rule), dice=False)
        _look_up(trigger.when, scope, dice=False)
    _check_consequences(trigger, scope)


def _check_consequences(owner: Action | Outcome | Trigger, scope: Scope) -> None:
    _check_effects(owner, scope)
    for part in each_of(owner, "offers"):
        with part as offer:
            _check_offer(offer, scope)


def _check_effects(owner: Action | Outcome | Trigger | Offer, scope: Scope) -> None:
    for part in each_of(owner, "effects"):
        with part as effect:
            _check_effect(effect, scope)


def _check_costs(owner: Action | Offer, scope: Scope) -> None:
    for part in each_of(owner, "cost"):
        with part as effect:
            _check_effect(effect, scope)
            amount = effect.gain if effect.lose is None else effect.lose
            if amount is None or effect.on == OPPONENT or scope.expanded(amount)[0].has_dice:
                raise NOT_A_COST()


def _check_effect(effect: Effect, scope: Scope) -> None:
    game, kind = scope.book.game, the_one_of(effect, _GOES_WITH)
    refuse_fields(
        effect, [field for fields in _GOES_WITH.values() for field in fields if field not in _GOES_WITH[kind]], kind
    )
    with at("on"):
        if scope.whose(effect.on) is None:
            raise NO_OPPONENT()
        if effect.on == EVERYONE and not effect.clear:
            raise DOES_NOT_GO_WITH(other=WORDS[kind])
    with at(kind):
        known = {"gauge": game.gauges, "condition": game.conditions, "clear": game.conditions, "table": game.tables}
        if kind in known:
            named(known[kind], getattr(effect, kind), {"clear": "conditions"}.get(kind, f"{kind}s"))
        elif effect.stat:
            _check_changeable(effect, scope)
        run = scope.book.rule(effect.run) if effect.run else None
    if _GOES_WITH[kind] is _AMOUNTS:
        with at(the_one_of(effect, _AMOUNTS)):
            _look_up(amount_of(effect), scope)
    with at("rounds"):
        _look_up(effect.rounds, scope)
    with at("when"):
        _look_up(
            effect.when, Scope.of_item(scope.cast, run, SAMPLE, SAMPLE) if run and effect.each else scope, dice=False
        )
    if run:
        _check_run(effect, run, scope)


def _check_changeable(effect: Effect, scope: Scope) -> None:
    name, reader = effect.stat or "", scope.reader(scope.whose(effect.on) or SAMPLE)
    cell = scope.cell(name, reader)
    if cell.stat and cell.stat.formula is not None:
        raise WORKED_OUT(formula=read(cell.stat.formula).formula)
    if (cell.stat and cell.stat.type in ("dice", "text")) or (cell.listing and not (cell.stat or cell.listing.counted)):
        raise CANNOT_BE_CHANGED(name=name)


def _check_run(effect: Effect, run: Rule, scope: Scope) -> None:
    with at("given"):
        given = _check_given(effect.given, run, scope, may_roll=True)
    for key, spec in left_open(run):
        if key not in given and spec.type != "clock" and default_of(spec) is None:
            raise NOT_GIVEN(test=run.name, name=spec.name).at("given")
    has_the_item = effect.on == SELF and scope.listing and key_of(scope.listing.name) == key_of(run.listing or "")
    if run.listing and not (effect.each or has_the_item):
        raise NOT_GIVEN(test=run.name, name=run.listing).at("each")
    if not run.listing:
        refuse_fields(effect, ["each"], "run")
    if run.has_a_target and run.targets != "optional" and scope.opponent is None:
        raise NO_OPPONENT().at("run")


def _check_offer(offer: Offer, scope: Scope) -> None:
    rule = scope.rule
    if offer.by == OPPONENT and scope.opponent is None:
        raise NO_OPPONENT().at("by")
    if revises(offer) and (rule.is_a_trigger or (offer.by == OPPONENT and rule.targets == "several")):
        raise NOTHING_TO_REVISE()
    with at("when"):
        _look_up(offer.when, scope, dice=False)
    _check_costs(offer, scope)
    _check_effects(offer, scope)
    with at("run"):
        run = scope.book.rule(offer.run) if offer.run else None
    with at("given"):
        given = _check_given(offer.given, run or rule, scope)
    for key, spec in left_open(run) if run else ():
        if (
            run
            and key not in given
            and (key not in run.declared or spec.hidden)
            and spec.type != "clock"
            and default_of(spec) is None
        ):
            raise NOT_GIVEN(test=run.name, name=spec.name).at("given")
    with at("reroll"):
        for name in offer.reroll or ():
            defined([*(each[0].name for each in rule.dice.values()), *[TOTAL] * bool(rule.roll)], name, "dice")
    if not offer.reroll:
        refuse_fields(offer, ["keep", "most"], "no_reroll")
    with at("keep"):
        happened, scope.happened = scope.happened, {"face": 0}
        _look_up(offer.keep, scope, dice=False)
        scope.happened = happened
    if offer.becomes:
        with at("becomes"):
            named(rule.outcomes, offer.becomes, "outcomes")


def _check_given(
    given: Mapping[str, int | str] | None, rule: Rule, scope: Scope, *, may_roll: bool = False
) -> dict[str, int | str]:
    found = by_key(rule, given or {})
    for key, value in found.items():
        spec = rule.inputs[key]
        with at(spec.name):
            if spec.type not in ("choice", "clock") or str(value).startswith("@"):
                if not read(value).is_bare:
                    raise NOT_DICE()
                _look_up(value, scope, dice=spec.type == "dice" or (may_roll and not spec.type))
            elif spec.options:
                option_among([each.name for each in spec.options], str(value))
    return found


def _look_up(formula: str | int | None, scope: Scope, *, dice: bool = True) -> None:
    if isinstance(formula, str):
        give_way()
        notation, _ = scope.expanded(formula)
        if notation.has_dice and not dice:
            raise NAME_THE_DICE()
