"""A game as its GM writes it: stats, gauges, and tests with their outcomes and effects."""

from collections.abc import Iterator
from typing import Annotated, Literal

from greffier_domain.notation import Amount, Change, Condition, DiceNotation, key_of
from greffier_domain.values import RULES_PER_ITEM, Between, Flag, Items, Name, NamedItems, Signed, Value

_HIT_POINTS = frozenset(
    map(
        key_of,
        ("PV", "PdV", "Points de vie", "Vie", "Santé", "Vitalité", "HP", "Hit points", "Life", "Health", "Vitality"),
    )
)


class Stat(Value):
    """A number on every sheet: written there by its player, or worked out by `formula` from other stats."""

    name: Name
    min: Signed | None = None
    max: Signed | None = None
    default: Signed | None = None
    formula: Change | None = None
    was: Name | None = None
    """Its name in the rules that these replace, so that sheets keep their values."""


class Gauge(Value):
    """A number that play moves between `min` and `max`. It begins at `start`, or else full.

    `vital` says whether a character is down once it is at 0. Left out, it is so for the usual names of hit points.
    """

    name: Name
    max: Amount
    min: Change = 0
    start: Change | None = None
    vital: Flag | None = None
    was: Name | None = None


def is_named_like_hit_points(name: str) -> bool:
    return key_of(name) in _HIT_POINTS


class Effect(Value):
    gauge: Name
    change: Change
    on: Literal["self", "opponent"] = "self"


class Outcome(Value):
    name: Name
    when: Condition | None = None
    success: Flag = False
    critical: Flag = False
    effects: Annotated[tuple[Effect, ...], Between(0, RULES_PER_ITEM)] = ()


class Test(Value):
    """`stat` and `difficulty` serve when a roll gives none. The first outcome that matches wins."""

    name: Name
    roll: DiceNotation
    outcomes: Annotated[tuple[Outcome, ...], Between(1, RULES_PER_ITEM)]
    stat: Name | None = None
    difficulty: Signed | None = None

    @property
    def effects(self) -> Iterator[Effect]:
        return (effect for outcome in self.outcomes for effect in outcome.effects)

    @property
    def formulas(self) -> list[str | int]:
        conditions = [outcome.when for outcome in self.outcomes if outcome.when]
        return [self.roll, *conditions, *(effect.change for effect in self.effects)]


class Game(Value):
    title: Name
    stats: Items[Stat] = ()
    gauges: Items[Gauge] = ()
    tests: NamedItems[Test] = ()

    @property
    def vital(self) -> dict[str, bool] | None:
        """For the gauges that say whether they are."""
        said = {gauge.name: gauge.vital for gauge in self.gauges if gauge.vital is not None}
        return dict(sorted(said.items())) or None

    def without_former_names(self) -> "Game":
        stats, gauges = ([each.but(was=None) for each in listed] for listed in (self.stats, self.gauges))
        return self.but(stats=tuple(stats), gauges=tuple(gauges))
