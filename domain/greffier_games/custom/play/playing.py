"""Playing an action through: its roll, its cost, its effects, the triggers that those fire, and its follow-ups.

An `Attempt` is refused before its first die. From then on nothing refuses: a step that fails is left out.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import contextmanager
from functools import partial

from greffier_domain import limits
from greffier_domain.clocks import move_clock
from greffier_domain.dice import Dice
from greffier_domain.events import Event
from greffier_domain.fights import give_condition, lift_condition
from greffier_domain.moves import on_stage
from greffier_domain.notation import Demand, Span, key_of, read
from greffier_domain.random_tables import draw
from greffier_domain.refusals import LIMIT_REACHED, Refused
from greffier_domain.rules import Events
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import clamp, give_way
from greffier_games.custom.play import inputs
from greffier_games.custom.play.attempt import Attempt, Throw
from greffier_games.custom.play.cast import AtTable
from greffier_games.custom.play.changing import change_stat, room_for
from greffier_games.custom.play.events import (
    ChangeRolled,
    GaugeChanged,
    StatChanged,
    StepLeftOut,
    TriggerFired,
    names_opponent_or_roll,
)
from greffier_games.custom.play.offers import FollowUpOpened, lapsed, offered_in, on_offer, opened
from greffier_games.custom.play.replaying import holds_of
from greffier_games.custom.play.scope import Scope
from greffier_games.custom.play.telling import told
from greffier_games.custom.rules.definition import Effect, Gauge, Trigger
from greffier_games.custom.rules.names import EVERYONE, GM, OPPONENT, SELF, keys_in, named
from greffier_games.custom.rules.rule import NO_OUTCOME, amount_of, revises
from greffier_games.custom.sheets.reader import Reader
from greffier_games.custom.sheets.sheet import Sheet, rules_in_force

ANSWERING_ORDER = (SELF, OPPONENT, GM)
_STEPS = Text("effets par commande", "effects for one command")


class Play:
    """One command's share of play."""

    def __init__(self, table: Table, dice: Dice, *, tells_amounts: bool = True) -> None:
        self.table, self.dice, self.book = table, dice, rules_in_force(table)
        self.cast = AtTable(self.book, table)
        self.values: list[int] = []
        """Where each change of a number left it."""
        self.tells_amounts = tells_amounts
        """Whether players learn what a visible character does to a hidden one."""
        self._steps_left = limits.STEPS_PLAYED
        self._is_secret = False
        """Whether what is being played happens only because of what a hidden sheet holds."""

    def perform(self, attempt: Attempt) -> Events:
        yield from self.tell(attempt, attempt.throw(self.dice))
        yield from self.apply(attempt, attempt.rule.cost)
        yield from self.settle(attempt)

    def tell(self, attempt: Attempt, throws: Sequence[Throw], kept: Sequence[int] = ()) -> Events:
        unseen = self.unseen(attempt.scope.character)
        for event in told(attempt, throws, kept, tells_totals=self.tells_amounts):
            yield event.but(unseen=True) if unseen else event

    def settle(self, attempt: Attempt, asked: Sequence[str] = ANSWERING_ORDER) -> Events:
        """Those who may revise the roll are asked in turn. Once nobody is left to ask, it has its effects."""
        scope = attempt.scope
        if attempt.rule.all_offers and (hold := self._hold(attempt, asked)):
            attempt.is_held = not hold.unseen
            yield hold
            return
        yield from self.apply(attempt, attempt.effects)
        for by in ANSWERING_ORDER if attempt.rule.all_offers else ():
            for facing, who, offers in on_offer(attempt, by, revising=False):
                yield opened(self.table, attempt, facing, who, offers)
        for trigger in self._after(attempt):
            yield from self.fire(scope.character, trigger)

    def _hold(self, attempt: Attempt, asked: Sequence[str]) -> FollowUpOpened | None:
        former = holds_of(self.table, attempt)
        for by in asked:
            held = [(who, each) for who, each in former or () if each.by == by and not each.lapses]
            for facing, who, offers in on_offer(attempt, by, revising=True):
                lapses = by == SELF and self._is_idle(attempt)
                if former is None or held or lapses:
                    return opened(self.table, attempt, facing, who, offers, lapses=lapses)
            for who, waiting in held:
                offers = offered_in(waiting, attempt.scope)
                if offers and all(map(revises, offers)):
                    facing = attempt.scope.facing(who) if by == OPPONENT else attempt.scope
                    return opened(self.table, attempt, facing, who, offers)
        return None

    def _after(self, attempt: Attempt) -> list[Trigger]:
        done = () if attempt.rule.is_a_trigger else [key_of(each.name) for each in attempt.rule.chain]
        return [each for each in attempt.scope.own.model.triggers if each.test and key_of(each.test) in done]

    def _is_idle(self, attempt: Attempt) -> bool:
        """Whether nothing would come of the roll as it stands."""
        others = (on_offer(attempt, by, revising=each) for by in ANSWERING_ORDER for each in {False, by != SELF})
        try:
            has_effects = any(facing.holds(each.when) for each in attempt.effects for facing in _facings(attempt, each))
        except Refused:
            return False
        return not (has_effects or any(map(any, others)) or self._after(attempt))

    def apply(self, attempt: Attempt, effects: Iterable[Effect], payer: str | None = None) -> Events:
        """A cost that says nothing else falls on its `payer`."""
        for effect in effects:
            for scope in _facings(attempt, effect):
                yield from self.guarded(scope, partial(self._effect, scope, effect, payer))

    def fire(self, character: str, trigger: Trigger, **happened: int) -> Events:
        attempt = Attempt.facing(self.cast, self.book.trigger(trigger.name), character, ())
        attempt.scope.happened, attempt.scope.outcome = happened, NO_OUTCOME

        def step() -> Events:
            if attempt.scope.holds(trigger.when):
                with self.secretly(self.cast.is_hidden(character)):
                    yield TriggerFired(character=character, name=trigger.name, unseen=self.unseen(character))
                    yield from self.settle(attempt)

        yield from self.guarded(attempt.scope, step)

    def move_gauge(
        self, character: str, gauge: Gauge, amount: int, *, dealt: int | None = None, reason: str | None = None
    ) -> Events:
        """By a loss or a gain. A loss is first taken from its shield, and then its triggers fire."""
        before, rest = self.cast.reader(character), amount
        shield = before.model.gauges.get(key_of(gauge.shield)) if gauge.shield and amount < 0 else None
        if shield and (absorbed := room_for(self.book, self.table.sheet(character, Sheet), shield, amount)):
            with self.secretly(self.cast.is_hidden(character)):
                yield from self.move_gauge(character, shield, absorbed, reason=reason)
            rest -= absorbed
        change = yield from self._put(character, gauge, rest, dealt, reason)
        for trigger in before.model.triggers if amount else ():
            if self._is_set_off(trigger, gauge, amount, before):
                yield from self.fire(character, trigger, amount=abs(amount), excess=abs(rest - change))
        yield from lapsed(self.cast, character)

    def _is_set_off(self, trigger: Trigger, gauge: Gauge, amount: int, before: Reader) -> bool:
        if trigger.on != "threshold":
            return trigger.on == ("loss" if amount < 0 else "gain") and key_of(trigger.gauge or "") == key_of(
                gauge.name
            )
        if key_of(gauge.name) not in keys_in([trigger.when]):
            return False
        try:
            return not before.value(trigger.when or 1)
        except Refused:
            return False

    def _put(
        self, character: str, gauge: Gauge, amount: int, dealt: int | None = None, reason: str | None = None
    ) -> Generator[Event, None, int]:
        change, unseen = room_for(self.book, self.table.sheet(character, Sheet), gauge, amount), self.unseen(character)
        yield GaugeChanged(
            character=character, gauge=gauge.name, change=change, dealt=dealt, reason=reason, unseen=unseen
        )
        if change:
            self.values.append(self.table.sheet(character, Sheet).gauges[gauge.name])
        return change

    def unseen(self, character: str) -> bool | None:
        return (self._is_secret and self.cast.is_hidden(character)) or None

    @contextmanager
    def secretly(self, is_secret: bool) -> Generator[None, None, None]:
        was, self._is_secret = self._is_secret, self._is_secret or is_secret
        try:
            yield
        finally:
            self._is_secret = was

    def guarded(self, scope: Scope, step: Callable[[], Events]) -> Events:
        """A fault of the dice themselves, such as a real one that is missing, is still the sender's to mend."""
        give_way()
        self._steps_left -= 1
        if self._steps_left < -1:
            return
        try:
            if self._steps_left < 0:
                raise LIMIT_REACHED(limit=limits.STEPS_PLAYED, what=_STEPS)
            yield from step()
        except Refused as refused:
            if refused.field == "dice":
                raise
            cause = {} if self.table.hidden_read else {"fr": refused.detail("fr"), "en": refused.detail("en")}
            unseen = self.cast.is_hidden(scope.character) or None
            yield StepLeftOut(character=scope.character, name=scope.rule.name, unseen=unseen, **cause)

    def _effect(self, scope: Scope, effect: Effect, payer: str | None) -> Events:
        who = payer if payer and effect.on == SELF else scope.whose(effect.on)
        if who is None or not (effect.each or scope.holds(effect.when)):
            return
        with self.secretly(bool(effect.when and not effect.each and scope.hidden_behind([effect.when]))):
            if effect.run:
                yield from self._run(scope, effect, who)
            elif effect.table:
                self.require_dice(Demand(limits.DICE_PER_DRAW))
                yield from draw(self.table, effect.table, self.dice, who)
            elif effect.clear:
                for each in on_stage(self.table, Sheet, self.table.in_the_order()) if effect.on == EVERYONE else [who]:
                    yield from lift_condition(self.table, each, effect.clear)
            elif effect.condition:
                yield from self._condition(scope, effect, who)
            else:
                yield from self._change(scope, effect, who)

    def _condition(self, scope: Scope, effect: Effect, who: str) -> Events:
        name, rounds = named(self.book.game.conditions, effect.condition or "").name, None
        if effect.rounds is not None:
            rounds = clamp(
                (yield from self._amount(scope, effect.rounds, name, who, is_a_change=False)),
                1,
                limits.CONDITION_ROUNDS,
            )
        yield from give_condition(self.table, who, name, rounds)

    def _change(self, scope: Scope, effect: Effect, who: str) -> Events:
        formula, reader = amount_of(effect) or 0, scope.reader(who)
        gauge = reader.model.gauges.get(key_of(effect.gauge)) if effect.gauge else None
        cell = scope.cell(effect.stat, reader) if effect.stat else None
        clock = scope.clock(effect.clock) if effect.clock else None
        label = (gauge and gauge.name) or clock or (cell and (cell.item or (cell.stat and cell.stat.name)))
        if not label:
            return
        with self.secretly(bool(cell) and self.cast.is_hidden(who)):
            sign = -1 if effect.lose is not None else 1 if effect.gain is not None else 0
            amount = yield from self._amount(scope, formula, label, who, sign)
        if clock:
            before = self.cast.clocks()[clock]
            yield from move_clock(self.table, clock, amount if effect.set is None else amount - before)
            self.values += {self.cast.clocks()[clock]} - {before}
        elif cell:
            for event in change_stat(self.book, self.table, who, cell, amount, is_set=effect.set is not None):
                yield event
                if isinstance(event, StatChanged):
                    self.values.append(Reader(self.book, self.table.sheet(who, Sheet)).held(cell))
        elif gauge and effect.set is not None:
            yield from self._put(who, gauge, amount - self.table.sheet(who, Sheet).gauges[gauge.name])
        elif gauge:
            is_one_sided = self.tells_amounts and self.cast.is_hidden(who) and not self.cast.is_hidden(scope.character)
            is_told = is_one_sided and not scope.hidden_behind([formula])
            yield from self.move_gauge(who, gauge, amount, dealt=amount if is_told else None)

    def _amount(
        self, scope: Scope, formula: str | int, label: str, who: str, sign: int = 0, *, is_a_change: bool = True
    ) -> Generator[Event, None, int]:
        """With a `sign`, it goes that way or nowhere: damage that comes out below 0 does not heal."""
        notation, numbers = scope.expanded(formula)
        notation.after(Demand(len(self.dice.rolled)), {key: Span(number, number) for key, number in numbers.items()})
        total, faces = notation.among(numbers).roll_with_faces(self.dice, "change")
        total = sign * max(total, 0) if sign else total
        if faces:
            others = tuple(each for each in scope.hidden_behind([formula]) if each != scope.character)
            is_covered = others == (scope.opponent,) and names_opponent_or_roll(formula)
            yield ChangeRolled(
                character=scope.character,
                gauge=label,
                notation=read(formula).formula,
                faces=faces,
                total=total,
                unsigned=not is_a_change or None,
                opponent=None if scope.opponent == scope.character else scope.opponent,
                veiled_by=None if is_covered else others or None,
                unseen=self.unseen(who),
            )
        return total

    def _run(self, scope: Scope, effect: Effect, who: str) -> Events:
        rule = self.book.rule(effect.run or "")
        given = inputs.by_key(rule, effect.given or {})
        for key, formula in sorted(given.items()):
            if not (spec := rule.inputs[key]).type and scope.expanded(formula)[0].has_dice:
                given[key] = yield from self._amount(scope, formula, spec.name, who, is_a_change=False)
        handed, handed_by = inputs.worked_out(rule, given, scope), scope.handing(effect.given)
        other = scope.opponent if who == scope.character else scope.character
        items: Iterable[str | None] = [scope.item if who == scope.character else None]
        if effect.each and rule.listing:
            names = scope.reader(who).sheet.item_names(named(self.book.game.lists, rule.listing).name)
            items = [name for name in names if Scope.of_item(self.cast, rule, who, name).holds(effect.when)]

        def step(item: str | None) -> Events:
            attempt = Attempt.begun(self.cast, rule, who, [other] if other else [], item, {}, handed, handed_by)
            self.require_dice(attempt.demand)
            with self.secretly(bool(effect.each) and self.cast.is_hidden(who)):
                yield from self.perform(attempt)

        for item in items:
            yield from self.guarded(scope, partial(step, item))

    def require_dice(self, demand: Demand) -> None:
        demand.plus(Demand(len(self.dice.rolled))).require_an_end()


def _facings(attempt: Attempt, effect: Effect) -> list[Scope]:
    """An effect on the opponent falls on each target."""
    return list(map(attempt.scope.facing, attempt.targets)) if effect.on == OPPONENT else [attempt.scope]
