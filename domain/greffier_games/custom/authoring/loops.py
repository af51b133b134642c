"""Refusing rules that set one another off without end, or that could take too many steps.

A follow-up waits for someone, so it starts a count of its own. An effect that `set`s a gauge fires no trigger.
"""

from collections.abc import Iterable, Iterator

from greffier_domain import limits
from greffier_domain.notation import key_of
from greffier_domain.refusals import malformed
from greffier_domain.values import give_way
from greffier_games.custom.rules.definition import Effect, Trigger
from greffier_games.custom.rules.names import OPPONENT, keys_in
from greffier_games.custom.rules.rule import Rule
from greffier_games.custom.rules.rulebook import Rulebook

LOOP = malformed(
    "trigger_loop",
    "ces règles se déclencheraient l’une l’autre sans fin : {names}.",
    "these rules would set one another off without end: {names}.",
)
TOO_DEEP = malformed(
    "runaway_rules",
    "plus de {limit} règles s’enchaînent ici : {names}.",
    "more than {limit} rules follow from one another here: {names}.",
)
RUNS_AWAY = malformed(
    "runaway_rules",
    "avec tout ce qu’elle déclenche, cette règle pourrait prendre {steps} étapes. La limite est de {limit}.",
    "with all that it sets off, this rule could take {steps} steps. The limit is {limit}.",
)


def check_loops(book: Rulebook) -> None:
    counter = _Counter(book)
    rules = [book.rule(each.name) for each in book.game.tests]
    for rule in (*rules, *(book.trigger(each.name) for each in book.game.triggers or ())):
        steps = counter.of_rule(rule)[0]
        for offer in rule.all_offers:
            more = counter.of_effects(rule, [*(offer.cost or ()), *(offer.effects or ())])[0]
            steps = max(
                steps, counter.of_rule(rule)[0] + more + (counter.of_rule(book.rule(offer.run))[0] if offer.run else 0)
            )
        if steps > limits.STEPS_IN_THE_WORST_CASE:
            raise RUNS_AWAY(steps=steps, limit=limits.STEPS_IN_THE_WORST_CASE).at(counter.place(rule))


class _Counter:
    """It gives the most steps that something may take, and the longest chain of rules that it sets off."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._under_way: list[Rule] = []
        self._counted: dict[Rule, tuple[int, list[str]]] = {}

    def place(self, rule: Rule) -> str:
        field = "triggers" if rule.is_a_trigger else "tests"
        return f"{field}.{[each.name for each in getattr(self._book.game, field)].index(rule.name)}"

    def of_rule(self, rule: Rule) -> tuple[int, list[str]]:
        if rule in self._under_way:
            loop = [*self._under_way[self._under_way.index(rule) :], rule]
            raise LOOP(names=" → ".join(each.name for each in loop)).at(self.place(rule))
        if rule not in self._counted and len(self._under_way) <= limits.STEP_DEPTH:
            self._under_way.append(rule)
            self._counted[rule] = self._count(rule)
            self._under_way.pop()
        steps, chain = self._counted.get(rule, (0, []))
        if len(names := [*(each.name for each in self._under_way), *chain]) > limits.STEP_DEPTH:
            raise TOO_DEEP(limit=limits.STEP_DEPTH, names=" → ".join(names)).at(self.place((*self._under_way, rule)[0]))
        return steps, chain

    def _count(self, rule: Rule) -> tuple[int, list[str]]:
        done = () if rule.is_a_trigger else [key_of(each.name) for each in rule.chain]
        after = (each for each in self._book.game.triggers or () if each.test and key_of(each.test) in done)
        outcomes = [self.of_effects(rule, outcome.effects) for outcome in rule.outcomes]
        always = [self.of_effects(rule, [*rule.cost, *rule.effects]), *map(self._of_trigger, after)]
        steps = 1 + max((steps for steps, _ in outcomes), default=0) + sum(steps for steps, _ in always)
        return steps, [rule.name, *max((chain for _, chain in (*outcomes, *always)), key=len)]

    def of_effects(self, rule: Rule, effects: Iterable[Effect]) -> tuple[int, list[str]]:
        total, longest = 0, list[str]()
        for effect in effects:
            give_way()
            following = [self.of_rule(self._book.rule(effect.run))] if effect.run else []
            following += map(self._of_trigger, self._set_off_by(effect))
            times = limits.GROUP_SIZE if effect.on == OPPONENT and rule.targets == "several" else 1
            total += times * (limits.LIST_ITEMS if effect.each else 1) * (1 + sum(steps for steps, _ in following))
            longest = max([longest, *(chain for _, chain in following)], key=len)
        return total, longest

    def _of_trigger(self, trigger: Trigger) -> tuple[int, list[str]]:
        return self.of_rule(self._book.trigger(trigger.name))

    def _set_off_by(self, effect: Effect) -> Iterator[Trigger]:
        triggers, gauge = self._book.game.triggers, self._book.everything.gauges.get(key_of(effect.gauge or ""))
        if not (triggers and gauge) or effect.set is not None:
            return
        is_signed = isinstance(effect.change, str)
        may_lose = effect.lose is not None or is_signed or (isinstance(effect.change, int) and effect.change < 0)
        may_gain = effect.gain is not None or is_signed or (isinstance(effect.change, int) and effect.change > 0)
        lost, shield = [key_of(gauge.name)] * may_lose, gauge.shield
        while may_lose and shield and key_of(shield) not in lost:
            lost.append(key_of(shield))
            shield = self._book.everything.gauges[key_of(shield)].shield
        moved = {"loss": lost, "gain": [key_of(gauge.name)] * may_gain}
        for trigger in triggers:
            if trigger.on == "threshold":
                yield from [trigger] * (not keys_in([trigger.when]).isdisjoint([*lost, *moved["gain"]]))
            elif key_of(trigger.gauge or "") in moved.get(trigger.on, ()):
                yield trigger
