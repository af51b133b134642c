"""Extra gauges and counters, on a character of any game. With no character they are the table's clocks and purses."""

from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from greffier_domain import limits
from greffier_domain.clocks import ClockMoved
from greffier_domain.commands.sheets import require_readable, require_unlocked
from greffier_domain.commands.table_extras import (
    SAME_CLOCK,
    ClockRemoved,
    ClockRolled,
    clock_within_reach,
    find_clock,
    set_clock,
    unknown_clock,
)
from greffier_domain.core_state.extras import Extra
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta, Left
from greffier_domain.events import CharacterEvent, Roll
from greffier_domain.journal.deciding import BLIND
from greffier_domain.notation import Change, Notation
from greffier_domain.refusals import GM_ONLY, LIMIT_REACHED, Refused
from greffier_domain.rules import Command, Decision, Odds, Result, refuse_idle
from greffier_domain.state import CharacterState, Sight
from greffier_domain.support.names import UNKNOWN_NAME, nearest
from greffier_domain.support.validation import OUT_OF_RANGE
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Flag, Json, Name, Overt, Positive, Reason, Signed

_AN_EXTRA = Text("Jauge ou compteur", "Gauge or counter")


class _OnExtra(CharacterEvent):
    name: str

    def apply(self, extra: Extra) -> Extra | None:
        return extra

    def evolve(self, state: CharacterState) -> CharacterState:
        extras = (self.apply(each) if each.name == self.name else each for each in state.extras or ())
        return state.but(extras=tuple(filter(None, extras)) or None)


class _AboutAnExtra(Command):
    character: Overt[CharacterId | None] = None
    name: Name

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if self.character:
            require_readable(table, self.character, self.type)

    def require_right_to_define(self, table: Table) -> None:
        if not (self.character or table.by_staff):
            raise GM_ONLY(what=self.type)
        require_unlocked(table)

    def is_secret(self, table: Table) -> bool:
        """Whether it is about a secret clock."""
        return not self.character and bool((found := find_clock(table, self.name)) and found.secret)

    def inherits(self, table: Table) -> Sight | None:
        return BLIND if self.is_secret(table) else None

    def premise(self, table: Table) -> object:
        """No amendment may carry an entry that players read over to a secret clock."""
        return self.is_secret(table) and not table.blind

    @classmethod
    def corrected(cls, args: Json, changes: Json) -> Json:
        """A correction is seen by whoever saw the entry, so it cannot turn to a clock that they may not know of."""
        after = super().corrected(args, changes)
        for name in () if args.get("character") and after.get("character") else ("character", "name", "secret"):
            if (after.get(name) or None) != (args.get(name) or None):
                raise SAME_CLOCK().at(name)
        return after

    def find(self, table: Table, character: str) -> Extra | None:
        return next((each for each in table.extras(character) if each.is_called(self.name)), None)

    def extra(self, table: Table) -> Extra:
        if not self.character:
            return clock_within_reach(table, self.name)
        if found := self.find(table, self.character):
            return found
        near = nearest(self.name, (each.name for each in table.extras(self.character)))
        raise UNKNOWN_NAME(what=_AN_EXTRA, name=self.name, near=near).at("name")


class Reading(Result):
    text = Text("[soit {value}][ sur {maximum}]", "[now {value}][ of {maximum}]")
    shown_left = Left("value", of="change")

    value: int
    maximum: int | None = None


class ExtraAdded(_OnExtra):
    text = Text(
        "{author} complète la fiche « {character} »[ : {name} à {value}][ sur {maximum}]",
        "{author} adds to {character}’s sheet[: {name} at {value}][ of {maximum}]",
    )

    value: int
    maximum: int | None = None

    def evolve(self, state: CharacterState) -> CharacterState:
        return state.but(extras=(*(state.extras or ()), Extra(name=self.name, value=self.value, maximum=self.maximum)))


class ExtraSet(_OnExtra):
    text = Text(
        "{author} modifie la fiche « {character} »[ : {name}][ à {value}][, maximum {maximum}]",
        "{author} edits {character}’s sheet[: {name}][ at {value}][, maximum {maximum}]",
    )

    value: int | None = None
    maximum: int | None = None

    def apply(self, extra: Extra) -> Extra:
        return extra.but(maximum=self.maximum).at(extra.value if self.value is None else self.value)


class SetExtra(_AboutAnExtra):
    """Add or redefine a gauge or, with no `maximum`, a counter. Without `value` it keeps its own, or starts full."""

    type = "extra.set"
    caption = Text("Définir une jauge ou un compteur", "Set a gauge or a counter")

    value: Signed | None = None
    maximum: Positive | None = None
    secret: Annotated[Flag | None, Field(json_schema_extra={"x-unasked": True})] = None
    """For one of the whole table. Left out, it stays as it is."""

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        self.require_right_to_define(table)

    def vet(self, table: Table, given: Collection[str]) -> None:
        if self.character:
            refuse_idle(given, ["secret"], Text("il est aussi secret que sa fiche", "it is as secret as its sheet"))

    def is_secret(self, table: Table) -> bool:
        """Once it is set. One that is made out of the table's sight is."""
        if self.character:
            return False
        if found := find_clock(table, self.name):
            return bool(found.secret if self.secret is None else self.secret)
        return bool(self.secret) or table.act.visibility != "public"

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.maximum and self.value is not None and not 0 <= self.value <= self.maximum:
            raise OUT_OF_RANGE(low=0, high=self.maximum, value=self.value).at("value")
        if not self.character:
            yield from set_clock(table, self.name, self.value, self.maximum, self.secret)
            return None
        if found := self.find(table, self.character):
            yield ExtraSet(character=self.character, name=found.name, value=self.value, maximum=self.maximum)
            return None
        if len(table.extras(self.character)) >= limits.EXTRAS:
            what = Text("jauges et compteurs par personnage", "gauges and counters for one character")
            raise LIMIT_REACHED(limit=limits.EXTRAS, what=what)
        value = (self.maximum or 0) if self.value is None else self.value
        yield ExtraAdded(character=self.character, name=self.name, value=value, maximum=self.maximum)
        return None


class ExtraRolled(Roll, _OnExtra):
    test = Text("[{name}, ]variation[ ({notation})]", "[{name}, ]change[ ({notation})]")
    verdict = Text("[total {total}]", "[total {total}]")
    is_an_amount = True

    notation: str
    total: int

    def evolve(self, state: CharacterState) -> CharacterState:
        return state


class ExtraChanged(_OnExtra):
    text = Text(
        "{character} — ajustement[ : {name} {change:+}][ ({reason})]",
        "{character} — adjustment[: {name} {change:+}][ ({reason})]",
    )
    shown_as = (Delta("change", same("{name}"), note=same("[{reason}]")),)

    change: int
    reason: str | None = None

    def apply(self, extra: Extra) -> Extra:
        return extra.but(value=extra.value + self.change)


class ChangeExtra(_AboutAnExtra):
    """Raise or lower a gauge or a counter by a number or by dice, such as `-1d6`. A gauge stops at its ends."""

    type = "extra.change"
    is_named_by_its_arguments = True
    caption = Text("Ajuster une jauge ou un compteur", "Adjust a gauge or a counter")
    as_request = Text("ajuster « {name} » de {amount}", "adjust “{name}” by {amount}")
    returns = Reading

    amount: Change
    reason: Reason | None = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if self.is_secret(table) and not table.by_staff:
            raise unknown_clock(table, self.name)

    def decide(self, table: Table, dice: Dice) -> Decision:
        extra, amount = self.extra(table), self._amount(table)
        total, faces = amount.roll_with_faces(dice, "roll")
        about = {"name": extra.name, **({"character": self.character} if self.character else {})}
        rolled, changed = (ExtraRolled, ExtraChanged) if self.character else (ClockRolled, ClockMoved)
        if faces:
            yield rolled(**about, notation=amount.formula, faces=faces, total=total)
        after = extra.at(extra.value + total)
        yield changed(**about, change=after.value - extra.value, reason=self.reason)
        return Reading(value=after.value, maximum=after.maximum)

    def odds(self, table: Table) -> Odds | None:
        return Odds.of_totals(self._amount(table))

    def _amount(self, table: Table) -> Notation:
        try:
            return table.notation(self.amount, self.character)
        except Refused as refused:
            raise refused.at("amount") from None


class ExtraRemoved(_OnExtra):
    text = Text(
        "{author} modifie la fiche « {character} »[ : « {name} » disparaît]",
        "{author} edits {character}’s sheet[: “{name}” is removed]",
    )

    def apply(self, extra: Extra) -> None:
        return None


class RemoveExtra(_AboutAnExtra):
    """Take a gauge or a counter off a sheet, or off the table."""

    type = "extra.remove"
    caption = Text("Retirer une jauge ou un compteur", "Remove a gauge or a counter")

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        self.require_right_to_define(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        name = self.extra(table).name
        yield ExtraRemoved(character=self.character, name=name) if self.character else ClockRemoved(name=name)
        return None
