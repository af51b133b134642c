"""Extra gauges and counters, on a character of any game."""

from greffier_domain import limits
from greffier_domain.commands.sheets import require_readable, require_unlocked
from greffier_domain.core_state.extras import Extra
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Delta, Left
from greffier_domain.events import CharacterEvent, Roll
from greffier_domain.notation import Change, Notation
from greffier_domain.refusals import LIMIT_REACHED, Refused
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.state import CharacterState
from greffier_domain.support.names import UNKNOWN_NAME, nearest
from greffier_domain.support.validation import OUT_OF_RANGE
from greffier_domain.table import Table
from greffier_domain.text import Text, same
from greffier_domain.values import CharacterId, Name, Positive, Reason, Signed

_AN_EXTRA = Text("Jauge ou compteur", "Gauge or counter")


class _OnExtra(CharacterEvent):
    name: str

    def apply(self, extra: Extra) -> Extra | None:
        return extra

    def evolve(self, state: CharacterState) -> CharacterState:
        extras = (self.apply(each) if each.name == self.name else each for each in state.extras or ())
        return state.but(extras=tuple(filter(None, extras)) or None)


class _AboutAnExtra(Command):
    character: CharacterId
    name: Name

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_readable(table, self.character, self.type)

    def find(self, table: Table) -> Extra | None:
        return next((each for each in table.extras(self.character) if each.is_called(self.name)), None)

    def extra(self, table: Table) -> Extra:
        if found := self.find(table):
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

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_unlocked(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        if self.maximum and self.value is not None and not 0 <= self.value <= self.maximum:
            raise OUT_OF_RANGE(low=0, high=self.maximum, value=self.value).at("value")
        if found := self.find(table):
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

    def decide(self, table: Table, dice: Dice) -> Decision:
        extra, amount = self.extra(table), self._amount(table)
        total, faces = amount.roll_with_faces(dice, "roll")
        if faces:
            yield ExtraRolled(
                character=self.character, name=extra.name, notation=amount.formula, faces=faces, total=total
            )
        after = extra.at(extra.value + total)
        yield ExtraChanged(
            character=self.character, name=extra.name, change=after.value - extra.value, reason=self.reason
        )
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
    """Take a gauge or a counter off a sheet."""

    type = "extra.remove"
    caption = Text("Retirer une jauge ou un compteur", "Remove a gauge or a counter")

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_unlocked(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield ExtraRemoved(character=self.character, name=self.extra(table).name)
        return None
