"""What a definition waits for: its follow-ups, and the actions of whoever has the turn. And what turns set off."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from greffier_domain.dice import Dice
from greffier_domain.moves import ANY_NUMBER, ANY_TEXT, Choice, Moves, OpenMove, on_stage
from greffier_domain.refusals import Refused
from greffier_domain.rules import INPUTS, Events, RuledField
from greffier_domain.state import PUBLIC
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import Json
from greffier_games.custom.play.attempt import Attempt
from greffier_games.custom.play.cast import AtTable
from greffier_games.custom.play.follow_ups import Follow, fields_for
from greffier_games.custom.play.forms import fields_of
from greffier_games.custom.play.memory import FollowUp, waiting_in
from greffier_games.custom.play.offers import is_open, offered_in, resumed
from greffier_games.custom.play.playing import Play
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.play.testing import RollTest, cast_at
from greffier_games.custom.rules.definition import Effect, Offer
from greffier_games.custom.rules.names import GM, OPPONENT
from greffier_games.custom.rules.rule import ANY_STAT, revises
from greffier_games.custom.sheets.sheet import Rules, Sheet

_WHAT_NOW = Text("Que fait {character} ?", "What does {character} do?")
_ACTION = Text("{test}[ : {item}]", "{test}[: {item}]")
_OWN = Text(
    "{roller} — {test}[, {item}][ : {outcome}][. {prompt}]", "{roller} — {test}[, {item}][: {outcome}][. {prompt}]"
)
_AGAINST = Text(
    "{roller} — {test}[, {item}][ : {outcome}], face à {character}[. {prompt}]",
    "{roller} — {test}[, {item}][: {outcome}], facing {character}[. {prompt}]",
)
_OFFER = same("{choice}[ ({cost})]")
_LEAVE = Text("En rester là[ ({cost})]", "Leave it there[ ({cost})]")
_WAIVE = Text("Passer outre", "Waive it")


def _of_table(table: Table) -> Iterator[OpenMove]:
    turn = table.turn
    if turn and table.shared(Rules).game and isinstance(table.character(character := turn[0]).sheet, Sheet):
        choices = list(_actions(cast_at(table), character))
        yield OpenMove(f"turn {table.scene_id} {turn[1]}", character, _WHAT_NOW, choices, optional=True)


def _actions(cast: AtTable, character: str) -> Iterator[Choice]:
    for action in cast.reader(character).model.its(cast.book.game.tests):
        if action.where is None:
            scope = Scope(cast, rule := cast.book.rule(action.name), character)
            fields = [each for each in fields_of(scope, is_staff=False) if each.argument != "item"]
            needs, may_add = _left_to_add(fields, cast.table, character)
            if "stat" in rule.asks and not rule.stat:
                needs["stat"] = scope.own.options([ANY_STAT])
            if "difficulty" in rule.asks and rule.difficulty is None:
                needs["difficulty"] = ANY_NUMBER
            may_add += (name for name in rule.asks if name not in (*needs, *may_add))
            for item in scope.suitable_items() if scope.listing else [None]:
                args = {"character": character, "test": rule.name} | ({"item": item} if item else {})
                yield Choice(RollTest.type, args, _ACTION, needs=needs, may_add=may_add)


def _left_to_add(
    fields: Iterable[RuledField], table: Table, character: str
) -> tuple[dict[str, Sequence[object]], list[str]]:
    """What a choice `needs`, and what it `may_add`. Of several inputs that must be chosen, the first is varied."""
    needs, may_add = dict[str, Sequence[object]](), list[str]()
    for field in fields:
        values = [value for value, _ in field.options or ()]
        if not field.is_required:
            may_add.append(field.argument)
        elif field.key:
            earlier = [each for each in needs.get(INPUTS, ()) if isinstance(each, dict)]
            added = [each | {field.key: value} for each in earlier for value in values[:1]]
            needs[INPUTS] = added if INPUTS in needs else [{field.key: value} for value in values]
        elif field.argument == "item":
            needs["item"] = values
        else:
            others = _targets(table, character)
            needs[field.argument] = others if field.argument == OPPONENT else [[each] for each in others]
    return needs, [name for name in dict.fromkeys(may_add) if name not in needs]


def _targets(table: Table, character: str) -> list[str]:
    """The other side comes first, and the fallen last."""

    def rank(other: str) -> tuple[bool, bool]:
        return table.character(other).is_known_down, table.has_player(other) == table.has_player(character)

    cast = on_stage(table, Sheet, table.in_the_order())
    return sorted((each for each in cast if each != character and not table.character(each).is_shared), key=rank)


def _of_character(table: Table, character: str) -> Iterator[OpenMove]:
    for waiting in waiting_in(table.character(character).memory):
        situation, attempt = waiting.situation, resumed(cast_at(table), waiting.situation)
        about = {"character": character, "follow_up": waiting.id}
        offers, choices, held = list[Offer](), list[Choice](), list[str]()
        if attempt:
            offers = [each for each in offered_in(waiting, attempt.scope) if is_open(each, attempt.scope, character)]
            choices = [choice for offer in offers if (choice := _choice(offer, attempt, waiting, about, table))]
            held = _told(attempt.effects, attempt.scope, character) if waiting.holds and not waiting.lapses else []
        if not choices and (waiting.lapses or not waiting.holds):
            continue
        if not waiting.lapses:
            choices.append(Choice(Follow.type, about, _LEAVE if waiting.may_be_declined else _WAIVE, {"cost": held}))
        values = {
            "roller": situation.character,
            "test": situation.rule,
            "item": situation.item if attempt and not attempt.scope.cast.is_hidden(situation.character) else None,
            "outcome": attempt.outcome.name if attempt and attempt.outcome else None,
            "prompt": next((each.prompt for each in offers if each.prompt), None),
        }
        prompt, answerer = (
            _OWN if situation.character == character else _AGAINST,
            None if waiting.by == GM else character,
        )
        yield OpenMove(
            waiting.id, answerer, prompt, choices, values, optional=waiting.lapses, sight=waiting.secret or PUBLIC
        )


def _choice(offer: Offer, attempt: Attempt, waiting: FollowUp, about: Json, table: Table) -> Choice | None:
    character, scope = about["character"], attempt.scope
    try:
        fields = fields_for(offer, attempt, character, is_staff=waiting.by == GM) if offer.run else []
    except Refused:
        return None
    cost = _told(offer.cost or (), scope, character, is_a_cost=True) + _told(offer.effects or (), scope, character)
    needs, may_add = _left_to_add(fields, table, character)
    if waiting.by == GM and not (offer.run or offer.effects or revises(offer)):
        needs["note"] = ANY_TEXT  # The GM's words are all that there is to it.
    elif waiting.by == GM:
        may_add.append("note")
    return Choice(Follow.type, about | {"choice": offer.name}, _OFFER, {"cost": cost}, needs=needs, may_add=may_add)


def _told(effects: Iterable[Effect], scope: Scope, character: str, *, is_a_cost: bool = False) -> list[str]:
    """Its losses and gains, as in "Luck −4". Those that have dice, or that a hidden sheet decides, are left out."""
    found = []
    for effect in effects:
        amount = effect.gain if effect.lose is None else effect.lose
        with suppress(Refused):
            is_theirs = is_a_cost or scope.whose(effect.on) == character
            if (
                amount is None
                or effect.clock
                or not is_theirs
                or set(scope.hidden_behind([amount, effect.when])) - {character}
            ):
                continue
            if scope.holds(effect.when) and (number := scope.value(amount)) > 0:
                what = (effect.gauge or effect.stat or "").rpartition(".")[2]
                found.append(f"{what} {'+' if effect.lose is None else '−'}{number}")
    return found


def _at_a_turn(moment: str, table: Table, character: str, dice: Dice) -> Events:
    game = table.shared(Rules).game
    if game and any(trigger.on == moment for trigger in game.triggers or ()):
        play = Play(table, dice)
        now = {"#round": table.turns.round if table.turns else 0}
        waiting = [each.situation for each in waiting_in(table.character(character).memory)]
        # A GM who steps back and on again does not make it owed twice.
        owed = {each.rule for each in waiting if each.is_a_trigger and each.happened == now}
        for trigger in play.cast.reader(character).model.triggers:
            if trigger.on == moment and trigger.name not in owed:
                yield from play.fire(character, trigger, **now)


MOVES = Moves(of_table=_of_table, of_character=_of_character)
turn_begins, turn_ends = partial(_at_a_turn, "turn"), partial(_at_a_turn, "turn_end")
