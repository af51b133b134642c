"""An action with all that it takes over from those that it is `like`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from greffier_domain.notation import key_of
from greffier_domain.values import cached_property
from greffier_games.custom.rules.definition import Action, Effect, Input, NamedDice, Offer, Outcome, Requirement
from greffier_games.custom.rules.names import BEFORE_THE_ROLL, DICE, OPPONENT, TOTAL, by_key, keys_in, word

ANY_STAT = "*"
"""Among which the built-in input `stat` chooses: every stat and gauge."""

NO_OUTCOME = Outcome(name="…", success=True)
"""That of an action that has none."""


class Book(Protocol):
    def names_a_value(self, key: str) -> bool: ...

    def rule(self, name: str) -> "Rule": ...


def revises(offer: Offer) -> bool:
    return bool(offer.becomes or offer.reroll or (offer.given and not offer.run))


def amount_of(effect: Effect) -> str | int | None:
    return next((each for each in (effect.change, effect.lose, effect.gain, effect.set) if each is not None), None)


def formulas_of(parts: Iterable[Effect | Offer]) -> Iterator[str | int | None]:
    """Among the values that are `given`, only those that name something."""
    for part in parts:
        yield part.when
        yield from (value for value in (part.given or {}).values() if isinstance(value, str) and "@" in value)
        if isinstance(part, Effect):
            yield from (amount_of(part), part.rounds)
        else:
            yield part.keep
            yield from formulas_of([*(part.cost or ()), *(part.effects or ())])


class Rule:
    def __init__(self, book: Book, chain: Sequence[Action], *, is_a_trigger: bool = False) -> None:
        def nearest(field: str) -> Any:
            return next((value for each in chain if (value := getattr(each, field)) not in (None, ())), None)

        def gathered(field: str) -> list[Any]:
            return [part for each in reversed(chain) for part in getattr(each, field) or ()]

        self._book, self.chain, self.is_a_trigger = book, chain, is_a_trigger
        self.action, self.name = chain[0], chain[0].name
        self.roll: str | None = nearest("roll")
        self.outcomes: Sequence[Outcome] = nearest("outcomes") or ()
        self.listing: str | None = nearest("list")
        self.targets: str | None = nearest("targets")
        self.stat: str | None = nearest("stat")
        self.difficulty: int | None = nearest("difficulty")
        self.requires: list[Requirement] = gathered("requires")
        self.cost: list[Effect] = gathered("cost")
        self.effects: list[Effect] = gathered("effects")
        self.offers: list[Offer] = gathered("offers")
        self.declared: dict[str, Input] = by_key(gathered("inputs"))
        self.dice: dict[str, list[NamedDice]] = {}
        for each in gathered("dice"):
            self.dice.setdefault(key_of(each.name), []).append(each)
        self.given: dict[str, int | str] = {}
        for name, value in (pair for each in chain for pair in (each.given or {}).items()):
            self.given.setdefault(self.input_key(name), value)

    def input_key(self, name: str) -> str:
        return key if (key := key_of(name)) in self.declared else word(key)

    @cached_property
    def all_offers(self) -> list[Offer]:
        return [*(offer for outcome in self.outcomes for offer in outcome.offers or ()), *self.offers]

    @cached_property
    def offer_keys(self) -> frozenset[str]:
        return frozenset(by_key(self.all_offers))

    @cached_property
    def all_effects(self) -> list[Effect]:
        offered = (effect for offer in self.all_offers for effect in (*(offer.cost or ()), *(offer.effects or ())))
        return [*self.cost, *(effect for each in self.outcomes for effect in each.effects), *self.effects, *offered]

    @cached_property
    def deciding_keys(self) -> set[str]:
        """Those that its dice and its outcomes read."""
        named = (formula for each in self.dice.values() for dice in each for formula in (dice.roll, dice.when))
        return keys_in([*named, self.roll, *(outcome.when for outcome in self.outcomes)])

    @cached_property
    def keys(self) -> set[str]:
        given = (value for value in self.given.values() if isinstance(value, str) and "@" in value)
        others = [*given, *(each.when for each in self.requires), *formulas_of([*self.all_effects, *self.all_offers])]
        return self.deciding_keys | keys_in(others)

    def builtin(self, key: str) -> str | None:
        """The word of the language that a name begins with, unless it is one of the game's own."""
        head = key.partition(".")[0]
        is_own = head in self.declared or head in self.dice or head in self.offer_keys or self._book.names_a_value(key)
        return None if is_own else word(head)

    @cached_property
    def inputs(self) -> dict[str, Input]:
        """With `stat`, `modifier` and `difficulty`, if it reads them."""
        used = set(map(self.builtin, self.keys))
        built_in = (
            Input.model_construct(name="stat", type="choice", among=(ANY_STAT,), default=self.stat),
            Input.model_construct(name="modifier", default=0),
            Input.model_construct(name="difficulty", default=self.difficulty),
        )
        return {each.name: each for each in built_in if each.name in used} | self.declared

    @cached_property
    def has_a_target(self) -> bool:
        """Of its own, or because it makes its character run an action that has one."""
        return self._has_a_target(set())

    def _has_a_target(self, seen: set[str]) -> bool:
        if self.name in seen:
            return False
        seen.add(self.name)
        is_read = any("." in key and self.builtin(key) == OPPONENT for key in self.keys)
        is_reached = OPPONENT in (*(each.on for each in self.all_effects), *(each.by for each in self.all_offers))
        runs = (self._book.rule(each.run) for each in self.all_effects if each.run)
        return bool(self.targets) or is_read or is_reached or any(rule._has_a_target(seen) for rule in runs)

    @cached_property
    def asks(self) -> tuple[str, ...]:
        """Which of the built-in inputs are left to whoever rolls, and whether an opponent is."""
        left = (name for name in BEFORE_THE_ROLL if name in self.inputs and name not in self.given)
        return (*left, *([OPPONENT] * (self.has_a_target and self.targets != "several")))

    @cached_property
    def readings(self) -> dict[str, dict[str, tuple[str, ...]]]:
        """For each named dice, and for the `total`: the names that read them, and what each reads."""
        found: dict[str, dict[str, tuple[str, ...]]] = {key: {key: ()} for key in self.dice}
        if self.roll:
            found[TOTAL] = {TOTAL: ()}
        for key in sorted(self.keys):
            head, *tail = key.split(".")
            if self.roll and not tail and self.builtin(key) == DICE:
                found[TOTAL][key] = (DICE,)
            elif head in found and _is_a_reading(reading := tuple(map(word, tail))):
                found[head][key] = reading
        return found

    def feeding(self, keys: Iterable[str]) -> set[str]:
        """The named dice, and the `total`, on which those names depend."""
        found, ahead = set[str](), list(keys)
        while ahead:
            key = ahead.pop()
            step = next((name for name, readings in self.readings.items() if key in readings), None)
            if step and step not in found:
                found.add(step)
                ahead += self.read_by(step)
        return found

    def read_by(self, step: str) -> set[str]:
        if step == TOTAL:
            return keys_in([self.roll])
        return keys_in(formula for each in self.dice[step] for formula in (each.roll, each.when))

    @cached_property
    def in_the_roll(self) -> set[str]:
        """The named dice that the log shows with the roll itself, since they decide it."""
        return self.feeding({TOTAL, *keys_in(outcome.when for outcome in self.outcomes)})

    @cached_property
    def of_the_item_alone(self) -> list[str]:
        """The requirements that say which items it is for."""
        return [
            each.when
            for each in self.requires
            if {word(key.partition(".")[0]) for key in keys_in([each.when])} == {"item"}
        ]

    @cached_property
    def may_be_rolled_again(self) -> bool:
        return any(revises(offer) and (offer.reroll or not offer.becomes) for offer in self.all_offers)


def _is_a_reading(reading: tuple[str, ...]) -> bool:
    match reading:
        case ("highest" | "lowest" | "count" | "dice",):
            return True
        case ("count" | "face", number):
            return re.fullmatch("[0-9]{1,4}", number) is not None
    return False
