"""Edits of a sheet that were stored by format 1, as they are read today."""

from collections.abc import Callable, Sequence

from greffier_domain.events import EventRecord
from greffier_domain.state import Caution, CharacterState, Sheet
from greffier_domain.support.merge import Json
from greffier_domain.support.ownership import game_of
from greffier_domain.support.twins import has_twins, settled
from greffier_domain.values import Value


def upcast_records(records: Sequence[EventRecord], result: Json) -> Sequence[EventRecord]:
    """Format 1 applied twin keys in the order in which a client sent them, and then stored them sorted.

    The value is taken to win over the removal, as it does today, unless the warnings that were told say otherwise.
    """
    if len(records) != 1 or (edit := records[0]).type != "SheetEdited" or not has_twins(edit.data.get("patch")):
        return records
    patch = edit.data["patch"]
    other_reading = {"patch": settled(patch, removal_wins=True), "warnings": result.get("warnings", [])}
    return [edit.but(data={**edit.data, "patch": settled(patch), "other_reading": other_reading})]


class OtherReading(Value):
    """What such an edit may have done instead, and the warnings by which to tell."""

    patch: Json
    warnings: tuple[Caution, ...]

    def or_else(self, sheet: Sheet, before: CharacterState, patched: Callable[[Json], Sheet]) -> Sheet:
        if _warnings(before, sheet) == self.warnings:
            return sheet
        instead = patched(self.patch)
        return instead if _warnings(before, instead) == self.warnings else sheet


def _warnings(before: CharacterState, sheet: Sheet) -> tuple[Caution, ...]:
    """The warnings of an edit, at a time when no option bore on them."""
    book = game_of(sheet.__class__).options()
    known = list(before.sheet.cautions(book))
    return tuple(each.but(system=before.system) for each in sheet.cautions(book) if each not in known)
