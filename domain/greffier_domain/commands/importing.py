"""Making and changing several characters in one entry, as a roster does."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Self

from greffier_domain import limits
from greffier_domain.commands.characters import MakingCharacters, UpdateCharacter
from greffier_domain.commands.sheets import Checked, EditSheet, require_current_fields, require_readable
from greffier_domain.core_state.extras import Extra, SavedRoll
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent, EventRecord
from greffier_domain.journal.history import games_of, history_of, in_force
from greffier_domain.notation import FreeRoll, read
from greffier_domain.refusals import GM_ONLY, MISSING_FIELD, Refusal
from greffier_domain.rules import Command, Decision
from greffier_domain.state import CharacterState
from greffier_domain.support.merge import Json, diff
from greffier_domain.support.names import DUPLICATE_NAME, fold
from greffier_domain.support.pacing import give_way
from greffier_domain.support.validation import OUT_OF_RANGE
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import (
    Between,
    CharacterId,
    Flag,
    Label,
    MemberId,
    Name,
    Overt,
    Positive,
    Seq,
    Signed,
    Title,
    Value,
    on_input,
)

SECRECY = ("hidden", "offstage", "alias")

EDITED_SINCE = Refusal(
    "edited_since",
    Text(
        "La fiche « {name} » a changé depuis l’aperçu[ ({fields:word})], et rien n’a été enregistré. "
        "Regardez un nouvel aperçu.",
        "{name}’s sheet has changed since the preview[ ({fields:word})], and nothing was stored. "
        "Look at a new preview.",
    ),
)

Place = tuple[str, ...]
"""Where a value is: a field, then its keys."""
_BESIDE_THE_SHEET = ("owner", "alias", "extras", "saved_rolls")


def places_changed(before: CharacterState, after: CharacterState) -> set[Place]:
    """Among the values that an update could overwrite."""
    beside: set[Place] = {(field,) for field in _BESIDE_THE_SHEET if getattr(before, field) != getattr(after, field)}
    return beside if before.sheet is after.sheet else beside | _places(diff(before.sheet.dump(), after.sheet.dump()))


def _places(patch: Json) -> set[Place]:
    inside = {fold(name): _places(value) if isinstance(value, dict) else () for name, value in patch.items()}
    return {(name, *rest) for name, places in inside.items() for rest in places or [()]}


class ListedExtra(Value):
    name: Name
    value: Signed
    maximum: Positive | None = None


class ListedRoll(Value):
    name: Title
    notation: FreeRoll


def _extras(listed: Sequence[ListedExtra] | None) -> tuple[Extra, ...] | None:
    return tuple(Extra.load(each.dump()) for each in listed or ()) or None


def _check_extras(listed: Sequence[ListedExtra]) -> None:
    extras = _extras(listed) or ()
    for rank, extra in enumerate(extras):
        if extra.maximum and not 0 <= extra.value <= extra.maximum:
            raise OUT_OF_RANGE(low=0, high=extra.maximum, value=extra.value).at(f"{rank}.value")
        if any(earlier.is_called(extra.name) for earlier in extras[:rank]):
            raise DUPLICATE_NAME(name=extra.name)


def _saved_rolls(listed: Sequence[ListedRoll] | None, table: Table, label: str) -> tuple[SavedRoll, ...] | None:
    """They need not roll on today's sheet, since a saved roll outlives a number that it names."""
    rolls = (
        SavedRoll(id=table.new_id(f"{label} saved roll {rank}"), name=each.name, notation=read(each.notation).formula)
        for rank, each in enumerate(listed or ())
    )
    return tuple(rolls) or None


class CharacterDetails(Value):
    """What a roster may say of a character, beside its name, its player and its sheet."""

    hidden: Flag | None = None
    offstage: Flag | None = None
    alias: Label | None = None
    extras: Annotated[tuple[ListedExtra, ...], Between(0, limits.EXTRAS), on_input(_check_extras)] | None = None
    saved_rolls: Annotated[tuple[ListedRoll, ...], Between(0, limits.SAVED_ROLLS)] | None = None


class Listed(CharacterDetails):
    name: Title
    sheet: Json
    owner: MemberId | None = None
    offered: Flag | None = None


class Revised(CharacterDetails):
    """What a roster changes of a character that is already in play. A list replaces the character's own."""

    character: CharacterId
    patch: Json | None = None
    owner: Overt[MemberId | None] = None
    unowned: Overt[Flag | None] = None

    @property
    def replaces_lists(self) -> bool:
        return self.extras is not None or self.saved_rolls is not None

    def overwritten(self, places: Collection[Place]) -> list[str]:
        """The fields in which it sets one of those values."""
        own = _places(self.patch or {}) | {(each,) for each in _BESIDE_THE_SHEET if getattr(self, each) is not None}
        own |= {("owner",)} if self.unowned else set()
        return sorted({one[0] for one in own for other in places if one[: len(other)] == other[: len(one)]})

    def commands(self, table: Table) -> Iterator[Command]:
        if self.patch:
            yield in_force(EditSheet, table)(character=self.character, patch=self.patch)
        changes: Json = {field: value for field in SECRECY if (value := getattr(self, field)) is not None}
        if self.owner or self.unowned:
            changes["owner"] = self.owner
        if changes:
            yield in_force(UpdateCharacter, table)(character=self.character, **changes)


class ExtrasAndRollsReplaced(CharacterEvent):
    """One event however many items change, so that their number tells nothing of a hidden sheet."""

    text = Text(
        "{author} met à jour les jauges, les compteurs ou les jets enregistrés de la fiche « {character} »",
        "{author} updates {character}’s gauges, counters or saved rolls",
    )

    extras: tuple[Extra, ...] | None = None
    saved_rolls: tuple[SavedRoll, ...] | None = None

    def evolve(self, state: CharacterState) -> CharacterState:
        lists = {"extras": self.extras, "saved_rolls": self.saved_rolls}
        return state.but(**{field: items or None for field, items in lists.items() if items is not None})


class Imported(Checked):
    characters: Overt[tuple[CharacterId, ...]]
    updated: Overt[tuple[CharacterId, ...] | None] = None


class ImportCharacters(MakingCharacters):
    """Make several characters, and with `updates` change others, in one entry: all of them or none."""

    type = "character.import"
    caption = Text("Importer des personnages", "Import characters")
    returns = Imported
    slow = True

    characters: Annotated[tuple[Listed, ...], Between(0, limits.ROSTER_ROWS)]
    updates: Annotated[tuple[Revised, ...], Between(1, limits.ROSTER_ROWS)] | None = None
    seen: Seq | None = None
    """The entry as of which its sender knows the characters that it updates."""

    def count(self) -> int:
        return len(self.characters)

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        if not table.by_staff:
            self._require_a_players_own(table)
        for revised in self.updates or ():
            if revised.replaces_lists:
                table.require_control(revised.character)
                require_readable(table, revised.character, self.type)
            for command in revised.commands(table):
                command.authorise(table)

    def vet(self, table: Table, given: Collection[str]) -> None:
        kind = games_of(table).system(self.system).sheet
        for rank, listed in enumerate(self.characters if "characters" in given else ()):
            require_current_fields(kind, listed.sheet, f"characters.{rank}.sheet")
        for rank, revised in enumerate(self.updates or () if "updates" in given else ()):
            require_current_fields(kind, revised.patch or {}, f"updates.{rank}.patch", whole=False)
        if self.seen and "seen" in given:
            self._require_unchanged_since(self.seen, table)

    def _require_unchanged_since(self, seen: int, table: Table) -> None:
        history = history_of(table)
        if seen == history.seq:
            return
        world = history.world(seen) if seen < history.seq else None
        for revised in self.updates or ():
            give_way()
            then, now = world and world.character(revised.character), table.character(revised.character)
            # A player must not learn what has changed since a sheet was kept from them.
            if not then or ((then.hidden or then.offstage) and not table.by_staff):
                raise EDITED_SINCE(name=now.name)
            if fields := revised.overwritten(places_changed(then, now)):
                raise EDITED_SINCE(name=now.name, fields=fields)

    def _require_a_players_own(self, table: Table) -> None:
        given = [listed.owner for listed in self.characters if listed.owner not in (None, table.member)]
        if given or any(revised.unowned for revised in self.updates or ()):
            raise GM_ONLY(what="owner").at("owner")
        for field in (*SECRECY, "offered"):
            if any(getattr(listed, field) for listed in self.characters):
                raise GM_ONLY(what=field).at(field)

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        return self if self._says_who_is_offstage() else super().as_decided(events)

    def is_offstage(self, table: Table) -> bool:
        """One offstage character makes the entry blind, which must not take the others offstage too."""
        return bool(self.offstage) if self._says_who_is_offstage() else super().is_offstage(table)

    def _says_who_is_offstage(self) -> bool:
        return any(each.offstage for each in (*self.characters, *(self.updates or ())))

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not (self.characters or self.updates):
            raise MISSING_FIELD().at("characters")
        characters, warnings, all_offstage = [], [], self.is_offstage(table)
        for index, listed in enumerate(self.characters):
            maker = self.but(
                characters=(),
                updates=None,
                owner=listed.owner or self.owner,
                hidden=listed.hidden or self.hidden,
                offered=listed.offered or self.offered,
                offstage=listed.offstage or all_offstage,
            )
            label = f"character {index}"
            lists = _extras(listed.extras), _saved_rolls(listed.saved_rolls, table, label)
            created = yield from maker.create(table, label, listed.name, listed.sheet, listed.alias or "", *lists)
            characters.append(created.character)
            warnings += [caution.but(about=listed.name) for caution in created.warnings]
        for revised in self.updates or ():
            table.sheet(revised.character, games_of(table).system(self.system).sheet)
            if not ((commands := list(revised.commands(table))) or revised.replaces_lists):
                raise MISSING_FIELD().at("updates.patch")
            for command in commands:
                if isinstance(checked := (yield from command.decide(table, dice)), Checked):
                    warnings += [caution.but(about=table.name(revised.character)) for caution in checked.warnings]
            if revised.replaces_lists:
                yield _lists_replaced(revised, table)
        updated = tuple(revised.character for revised in self.updates or ()) or None
        return Imported(characters=tuple(characters), updated=updated, warnings=tuple(warnings))


def _lists_replaced(revised: Revised, table: Table) -> ExtrasAndRollsReplaced:
    rolls = _saved_rolls(revised.saved_rolls, table, revised.character)
    return ExtrasAndRollsReplaced(
        character=revised.character,
        extras=None if revised.extras is None else _extras(revised.extras) or (),
        saved_rolls=None if revised.saved_rolls is None else rolls or (),
    )
