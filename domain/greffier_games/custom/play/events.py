"""What an action records."""

from collections.abc import Collection
from typing import Any

from greffier_domain.entry_parts import Delta, JudgedDie, by_success
from greffier_domain.events import SheetEvent, SheetRoll
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Json, Overt, Own, Value
from greffier_games.custom.play.memory import FollowUps
from greffier_games.custom.rules.names import DICE, IN_FRENCH, TOTAL, keys_in, names_opponent
from greffier_games.custom.sheets.sheet import Sheet
from greffier_games.custom.sheets.values import Item, Values


class Discreet(Value):
    unseen: bool | None = None
    """It is on a hidden sheet, and that it happens at all depends on one."""

    def is_for_gm_only(self) -> bool:
        return bool(self.unseen)


class _Acting(Discreet, SheetEvent[Sheet]):
    name: Overt[str]
    item: Own[str | None] = None
    terms: Own[tuple[str, ...] | None] = None
    opponent: Overt[CharacterId | None] = None
    targets: Overt[tuple[CharacterId, ...] | None] = None

    def remember(self, memory: Any) -> Any:
        return FollowUps.after_acting(memory)


class ActionTaken(_Acting):
    """An action that has neither a roll nor outcomes."""

    text = Text(
        "{character} — {name}[, {item}][, {terms}][, sur {opponent}][, sur {targets}]",
        "{character} — {name}[, {item}][, {terms}][, on {opponent}][, on {targets}]",
    )


class TestRolled(_Acting, SheetRoll[Sheet]):
    test = Text(
        "{name}[, {item}][, {stat}][ {value}][ ({modifier:+})][, {terms}][, sur {targets}][, en gardant {kept}]",
        "{name}[, {item}][, {stat}][ {value}][ ({modifier:+})][, {terms}][, on {targets}][, keeping {kept}]",
    )
    against = same("[{difficulty}]")
    verdict = same("[{summed:?}total {total}][{summed:?}{total:?}{outcome:?}, ][{outcome}]")
    facing = "opponent"

    stat: Overt[str | None] = None
    value: Own[int | None] = None
    modifier: Own[int | None] = None
    difficulty: int | None = None
    numbers: Own[dict[str, int] | None] = None
    kept: Overt[tuple[int, ...] | None] = None
    """The faces that a follow-up did not roll again."""
    total: Own[int | None] = None
    own_total: bool | None = None
    """True if a hidden opponent's numbers decide the outcome, but are no part of the total."""
    veiled_by: Overt[tuple[CharacterId, ...] | None] = None
    """Other hidden characters, from whose sheets its total or its terms come in part."""
    summed: Own[bool]
    """Whether the total is anything but the face of one die."""
    outcome: Overt[str | None] = None
    success: Overt[bool | None] = None
    critical: Overt[bool | None] = None

    def telltale_fields(self) -> Collection[str]:
        if self.veiled_by:
            return ("numbers", "total", "summed", "modifier")
        if not names_opponent(self.numbers or ()):
            return ()
        return ("numbers",) if self.own_total else ("numbers", "total", "summed")

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie] | None:
        return by_success(seen) if seen.get("summed") is False and "success" in seen else None


class DiceNamed(Discreet, SheetRoll[Sheet]):
    """Named dice that do not decide the outcome, such as damage."""

    test = same("{name}")
    verdict = same("[{amount}]")

    name: Overt[str]
    amount: Own[int]
    veiled_by: Overt[tuple[CharacterId, ...] | None] = None

    def telltale_fields(self) -> Collection[str]:
        return ("amount",) if self.veiled_by else ()


class ChangeRolled(Discreet, SheetRoll[Sheet]):
    test = same("{gauge}")
    verdict = same("[{unsigned:!}{total:+}][{unsigned:?}{total}]")
    is_an_amount = True

    gauge: Overt[str]
    notation: Overt[str]
    unsigned: Overt[bool | None] = None
    """It is no change, but a number of rounds or an input."""
    total: Own[int]
    opponent: CharacterId | None = None
    """The notation may have read their sheet."""
    veiled_by: Overt[tuple[CharacterId, ...] | None] = None

    def telltale_fields(self) -> Collection[str]:
        return ("total",) if self.veiled_by or names_opponent_or_roll(self.notation) else ()


def names_opponent_or_roll(formula: str | int) -> bool:
    keys = keys_in([formula])
    return names_opponent(keys) or not keys.isdisjoint((TOTAL, DICE, IN_FRENCH[DICE]))


class GaugeChanged(Discreet, SheetEvent[Sheet]):
    text = Text(
        "{character} : {gauge}[ {change:+}][{change:!} {dealt:+}][{change:!}{dealt:!}, valeur cachée][ ({reason})]",
        "{character}: {gauge}[ {change:+}][{change:!} {dealt:+}][{change:!}{dealt:!}, amount hidden][ ({reason})]",
    )
    shown_as = (Delta("change", same("{gauge}"), note=same("[{reason}]"), otherwise="dealt", silent_at_zero=True),)

    gauge: Overt[str]
    change: int
    dealt: Overt[int | None] = None
    """On a hidden sheet: the amount before the gauge's bounds, if it comes from a sheet that players see."""
    reason: Overt[str | None] = None

    def apply(self, sheet: Sheet) -> Sheet:
        return sheet.but(gauges={**sheet.gauges, self.gauge: sheet.gauges[self.gauge] + self.change})


class _OnAValue(Discreet, SheetEvent[Sheet]):
    """On a stat of the sheet or of one of its items, or with no `stat` on that item's quantity."""

    list: str | None = None
    item: str | None = None
    stat: str | None = None

    def changed(self, values: Any) -> Values:
        raise NotImplementedError

    def apply(self, sheet: Sheet) -> Any:
        if self.list is None or self.item is None:
            return self.changed(sheet)
        items = sheet.items(self.list)
        return sheet.but(lists={**(sheet.lists or {}), self.list: items | {self.item: self.changed(items[self.item])}})


class StatChanged(_OnAValue):
    text = Text(
        "{character} : [{item}][{item:?}{stat:?}, ][{stat}][ {change:+}]",
        "{character}: [{item}][{item:?}{stat:?}, ][{stat}][ {change:+}]",
    )
    shown_as = (Delta("change", same("[{item}][{item:?}{stat:?}, ][{stat}]")),)

    change: int

    def changed(self, values: Item) -> Values:
        if self.stat is None:
            return values.but(quantity=(values.quantity or 0) + self.change)
        return values.but(stats=values.stats | {self.stat: values.stats[self.stat] + self.change})


class StatSet(_OnAValue):
    """A flag or a choice."""

    text = Text(
        "{character} : [{item}, ][{stat}][ {flag:✓|✗}][ → {option}]",
        "{character}: [{item}, ][{stat}][ {flag:✓|✗}][ → {option}]",
    )

    flag: bool | None = None
    option: str | None = None

    def changed(self, values: Values) -> Values:
        if self.option is None:
            return values.but(flags={**(values.flags or {}), self.stat: self.flag})
        return values.but(choices={**(values.choices or {}), self.stat: self.option})


class TriggerFired(Discreet, SheetEvent[Sheet]):
    text = same("{character} — {name}")

    name: Overt[str]


class StepLeftOut(Discreet, SheetEvent[Sheet]):
    """Once dice have fallen nothing may be refused, so what cannot be done is left out, and the log says so."""

    text = Text(
        "{character} : un effet de « {name} » n’a pas pu s’appliquer[. {fr}]",
        "{character}: an effect of “{name}” could not be applied[. {en}]",
    )

    name: Overt[str]
    fr: str | None = None
    en: str | None = None
    """The cause, unless it may tell of a hidden sheet."""
