"""Free rolls: any dice notation, outside a game's rules."""

from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from greffier_domain.dice import Dice
from greffier_domain.entry_parts import MISSED, JudgedDie, by_success
from greffier_domain.events import Roll
from greffier_domain.notation import FreeRoll, Notation, read
from greffier_domain.refusals import Refused
from greffier_domain.rules import Command, Decision, Odds, Result
from greffier_domain.state import PLAY, CharacterState, State
from greffier_domain.support.keys import Key
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import CharacterId, Flag, Json, Label, Overt, Value

_AT_LEAST_ONCE = Text("Au moins une réussite en {rolls} jets", "At least one success in {rolls} rolls")


class _Totalled(Value):
    numbers: dict[str, int] | None = None
    """Those that the notation read from the sheet."""
    from_hidden_sheet: Overt[bool | None] = None
    """It is a saved roll of a hidden character, so its name and its notation are as secret as that sheet."""

    def telltale_fields(self) -> Collection[str]:
        if self.from_hidden_sheet:
            return ("total", "totals", "target", "notation", "label")
        return ("total", "totals", "target") if self.numbers else ()


class DiceRolled(Roll, _Totalled):
    test = Text(
        "[{from_hidden_sheet:?}Jet de sa fiche]"
        "[{from_hidden_sheet:?}{notation:?}, ][{label} (][{notation}][{label:?})]",
        "[{from_hidden_sheet:?}Sheet roll][{from_hidden_sheet:?}{notation:?}, ][{label} (][{notation}][{label:?})]",
    )
    verdict = Text(
        "[total {total}][ contre {target}, ][{success:réussite|échec}]",
        "[total {total}][ against {target}, ][{success:success|failure}]",
    )

    character: Overt[CharacterId | None] = None
    notation: Overt[str]
    label: Overt[str | None] = None
    total: Overt[int]
    target: Overt[int | None] = None
    success: Overt[bool | None] = None

    @property
    def on(self) -> Key:
        return Key.character(self.character) if self.character else PLAY

    def evolve(self, state: State) -> State:
        return state

    @classmethod
    def judge_dice(cls, seen: Json) -> list[JudgedDie] | None:
        if "cs" in (notation := seen.get("notation", "")) and read(notation).only_counts_successes:
            return [MISSED] * len(seen["faces"])  # Those that succeed have a flag, which prevails.
        return by_success(seen) if "success" in seen and [seen.get("total")] == seen["faces"] else None


class Total(Result, _Totalled):
    text = Text("[{totals:?}en tout, {total}]", "[{totals:?}in all, {total}]")

    total: Overt[int]
    totals: Overt[tuple[int, ...] | None] = None
    success: Overt[bool | None] = None
    """Of a repeated roll: whether any of its `successes` is one."""
    successes: Overt[tuple[bool, ...] | None] = None


class RollDice(Command):
    """Roll dice notation, such as `2d6+1`, `4d6dl1`, `3d6!`, `6d10cs>=8` or `d100<=@social`."""

    type = "roll"
    caption = Text("Lancer des dés", "Roll dice")
    returns = Total
    is_named_by_its_arguments = True

    notation: Overt[FreeRoll]
    label: Overt[Label | None] = None
    character: Overt[CharacterId | None] = None
    saved: Annotated[Flag | None, Field(json_schema_extra={"x-unasked": True})] = None
    """The notation and the label come from one of the character's saved rolls."""

    def telltale_fields(self) -> Collection[str]:
        return ("notation", "label") if self.saved else ()

    def additions(self, table: Table) -> Json:
        """A hidden sheet's saved roll stays as secret as the sheet, unless its sender says otherwise."""
        if self.saved is not None or not (self.character and self.label):
            return {}
        state = table.get(Key.character(self.character))
        rolls = state.saved_rolls if isinstance(state, CharacterState) and state.hidden else None
        is_saved = any((each.name, each.notation) == (self.label, self.notation) for each in rolls or ())
        return {"saved": True} if is_saved else {}

    def decide(self, table: Table, dice: Dice) -> Decision:
        asked = self._asked(table)
        from_hidden_sheet = bool(self.saved and self.character and table.character(self.character).hidden) or None
        throws, numbers = list(asked.throws(dice, "roll")), dict(asked.numbers) or None
        for thrown in throws:
            yield DiceRolled(
                character=self.character,
                notation=self.notation if asked.is_bare else asked.formula,
                label=self.label or asked.label,
                numbers=numbers,
                from_hidden_sheet=from_hidden_sheet,
                **thrown._asdict(),
            )
        totals, successes = [thrown.total for thrown in throws], [bool(thrown.success) for thrown in throws]
        is_repeated, is_compared = len(throws) > 1, asked.comparison is not None
        return Total(
            total=sum(totals),
            totals=tuple(totals) if is_repeated else None,
            success=any(successes) if is_compared else None,
            successes=tuple(successes) if is_repeated and is_compared else None,
            numbers=numbers,
            from_hidden_sheet=from_hidden_sheet,
        )

    def odds(self, table: Table) -> Odds | None:
        asked = self._asked(table)
        chances, success = asked.distribution() or {}, asked.chance()
        outcomes = {str(total): chance for total, chance in chances.items()}
        if success is not None and asked.phrase.repeats > 1:
            return Odds(success, outcomes, headline=(_AT_LEAST_ONCE.given({"rolls": asked.phrase.repeats}), success))
        return Odds(success, outcomes) if outcomes or success is not None else None

    def _asked(self, table: Table) -> Notation:
        if self.character:
            table.character(self.character)
        try:
            return table.notation(self.notation, self.character)
        except Refused as refused:
            raise refused.at("notation") from None
