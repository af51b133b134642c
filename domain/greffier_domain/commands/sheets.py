"""Reading a sheet that someone has written, and editing one."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from greffier_domain.commands.approval import submit
from greffier_domain.creation import Creation
from greffier_domain.dice import Dice
from greffier_domain.entry_parts import Settings
from greffier_domain.events import CharacterEvent
from greffier_domain.format1.edits import OtherReading
from greffier_domain.journal.history import games_of
from greffier_domain.notation import read
from greffier_domain.notation.sheets import numbers_in
from greffier_domain.refusals import GM_ONLY, Refusal, Refused
from greffier_domain.rules import Command, Decision, Result
from greffier_domain.state import Caution, CharacterState, Options, Sheet
from greffier_domain.support.merge import Json, diff, merge
from greffier_domain.support.names import fold, require_distinct
from greffier_domain.support.pacing import paced
from greffier_domain.support.twins import require_one_value_each, settled
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import (
    CharacterId,
    Reason,
    upcast_patch,
)

SHEETS_LOCKED = Refusal(
    "locked_sheets",
    Text(
        "Le MJ a verrouillé les fiches.",
        "The GM has locked the sheets.",
    ),
    "forbidden",
)
EDIT_CONFLICT = Refusal(
    "edit_conflict",
    Text(
        "Quelqu’un a modifié « {field:word} » entre-temps. Vérifiez la nouvelle valeur.",
        "Someone changed “{field:word}” in the meantime. Check the new value.",
    ),
)
DERIVED_FIELD = Refusal(
    "derived_field",
    Text(
        "« {field:word} » découle de « {source:word} » : modifiez plutôt ce champ.",
        "“{field:word}” follows from “{source:word}”: edit that instead.",
    ),
)


def read_sheet(kind: type[Sheet], data: Json, where: str) -> Sheet:
    try:
        require_distinct(field for field, value in data.items() if value is not None)
        sheet = kind.parse({fold(field): value for field, value in data.items() if value is not None})
        sheet.check()
    except Refused as refused:
        raise refused.at(where) from None
    return sheet


def require_current_fields(kind: type[Sheet], data: Json, where: str, *, whole: bool = True) -> None:
    kind.require_current({fold(field): value for field, value in data.items()}, where, whole=whole)


def fit(sheet: Sheet, table: Table, before: Sheet | None, where: str) -> Sheet:
    try:
        return sheet.fitted_to_table(table, before)
    except Refused as refused:
        raise refused.at(where) from None


class WritingSheets(Command):
    uses_game_types = True

    def cautions(self, sheet: Sheet, character: str, table: Table) -> tuple[Caution, ...]:
        system = table.character(character).system
        options = table.register.rulings[system]
        has_budgets = self.has_budgets(table, character)
        found = [each for each in sheet.cautions(options) if has_budgets or each.code in sheet.mistakes]
        found += _unrollable(sheet, options)
        if has_budgets:
            found += self.left_undone(sheet, games_of(table).needed(system).creation(options))
        return tuple(caution.but(system=system) for caution in found)

    def has_budgets(self, table: Table, character: str) -> bool:
        """Budgets are for what players play, and not for staff's own characters."""
        return table.has_player(character) or table.character(character).offered

    def left_undone(self, sheet: Sheet, creation: Creation) -> list[Caution]:
        return [caution for step in creation.steps for caution in step.cautions(sheet)]


def _unrollable(sheet: Sheet, options: Options) -> Iterator[Caution]:
    numbers = None
    for name, amount in paced(sheet.amounts(options)):
        if not (notation := read(amount)).references:
            continue
        numbers = numbers or numbers_in(sheet.numbers_for_notation())
        if not (unknown := [each.place.words for each in notation.references if each.key not in numbers]):
            with suppress(Refused):
                notation.given(numbers)
                continue
        values = {"name": name, "notation": amount, "unknown": unknown}
        yield Caution(code="unknown_number" if unknown else "unrollable", values=values)


def require_unlocked(table: Table) -> None:
    if table.register.options.locked_sheets and not table.by_staff:
        raise SHEETS_LOCKED()


def require_readable(table: Table, character: str, command_type: str) -> None:
    """Not even its player changes a sheet that they cannot see."""
    if table.character(character).hidden and not table.by_staff:
        raise GM_ONLY(what=command_type)


class Checked(Result):
    warnings: tuple[Caution, ...]


def _patched(sheet: Sheet, patch: Json) -> Json:
    return merge(sheet.dump(), upcast_patch(sheet, patch), fold)


class SheetEdited(CharacterEvent):
    text = Text(
        "{author} modifie la fiche « {character} »[ : {patch}][ ({reason})]",
        "{author} edits {character}’s sheet[: {patch}][ ({reason})]",
    )
    shown_as = (
        Text(
            "{author} modifie la fiche « {character} »[ ({reason})]", "{author} edits {character}’s sheet[ ({reason})]"
        ),
        Settings("patch"),
    )

    patch: Json
    reason: str | None = None
    other_reading: Annotated[OtherReading | None, Field(exclude=True)] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        def patched(patch: Json) -> Sheet:
            return state.sheet.load(_patched(state.sheet, patch))

        sheet = patched(self.patch)
        if self.other_reading:
            sheet = self.other_reading.or_else(sheet, state, patched)
        return state.but(sheet=sheet)


class EditSheet(WritingSheets):
    """Change a sheet with a merge patch. With `expected`, only if those fields still hold those values."""

    type = "character.edit"
    caption = Text("Modifier la fiche", "Edit the sheet")
    returns = Checked
    restates = True

    character: CharacterId
    patch: Json
    reason: Reason | None = None
    expected: Json | None = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_unlocked(table)
        require_readable(table, self.character, self.type)
        sheet = table.sheet(self.character, Sheet)
        if field := _first_difference(sheet.dump(), upcast_patch(sheet, self.expected or {})):
            raise EDIT_CONFLICT(field=field).at(f"patch.{field}")

    def vet(self, table: Table, given: Collection[str]) -> None:
        kind = table.sheet(self.character, Sheet).__class__
        for name in ("patch", "expected"):
            if name in given:
                require_current_fields(kind, getattr(self, name) or {}, name, whole=False)

    def decide(self, table: Table, dice: Dice) -> Decision:
        character, before = table.character(self.character), table.sheet(self.character, Sheet)
        try:
            require_one_value_each(self.patch)
        except Refused as refused:
            raise refused.at("patch") from None
        patch = {fold(field): value for field, value in settled(self.patch).items()}
        for field in upcast_patch(before, patch):
            if field not in before.__class__.model_fields:
                read_sheet(before.__class__, {**before.dump(), field: 0}, "patch")
        patch = before.completed(patch, table.register.rulings[character.system])
        sheet = read_sheet(before.__class__, _patched(before, patch), "patch")
        for field, source in sheet.derived.items():
            if patch.get(field) not in (None, getattr(sheet, field)) and source not in patch:
                raise DERIVED_FIELD(field=field, source=source).at(f"patch.{field}")
        if (final := fit(sheet, table, before, "patch")) is not sheet:
            sheet, patch = final, diff(before.dump(), final.dump())
        yield SheetEdited(character=self.character, patch=patch, reason=self.reason)
        yield from submit(table, self.character, before)
        known, found = (self.cautions(each, self.character, table) for each in (before, sheet))
        return Checked(warnings=tuple(caution for caution in paced(found) if caution not in known))


def _first_difference(actual: Any, expected: Json) -> str | None:
    for field, value in expected.items():
        found = actual.get(field)
        if isinstance(value, dict) and isinstance(found, dict):
            if inner := _first_difference(found, value):
                return f"{field}.{inner}"
        elif found != value:
            return field
    return None
