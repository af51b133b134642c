"""Making characters, editing their sheets, and handing them over."""

from collections.abc import Generator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo

from greffier_domain import limits
from greffier_domain.commands.membership import member_of
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent, Event
from greffier_domain.journal.history import games_of
from greffier_domain.refusals import GM_ONLY, LIMIT_REACHED, Refusal, Refused
from greffier_domain.rules import Command, Decision, Result, require_enabled, retire
from greffier_domain.state import AnySheet, Caution, CharacterState, Memory, Sheet
from greffier_domain.support.merge import Json, merge
from greffier_domain.support.names import fold, require_distinct
from greffier_domain.support.twins import require_one_value_each, settled
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import (
    Between,
    CharacterId,
    Flag,
    Id,
    MemberId,
    Overt,
    Reason,
    Title,
    Value,
    upcast_patch,
)

SHEETS_LOCKED = Refusal(
    "locked_sheets",
    Text(
        "Le MJ a verrouillé les fiches (option locked_sheets).",
        "The GM has locked the sheets (locked_sheets).",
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
NOT_OFFERED = Refusal("not_offered", Text("{name} n’est pas à prendre.", "{name} is not up for taking."))


def read_sheet(kind: type[Sheet], data: Json, where: str) -> Sheet:
    try:
        require_distinct(field for field, value in data.items() if value is not None)
        sheet = kind.parse({fold(field): value for field, value in data.items() if value is not None})
        sheet.check()
    except Refused as refused:
        raise refused.at(where) from None
    return sheet


def cautions(sheet: Sheet, system: str) -> tuple[Caution, ...]:
    return tuple(caution.but(system=system) for caution in sheet.cautions())


def _require_unlocked(table: Table) -> None:
    if table.register.options.locked_sheets and not table.by_gm:
        raise SHEETS_LOCKED()


def _blank_memory(memory: object, info: ValidationInfo) -> object:
    kind = info.context.needed(info.data["system"]).memory if info.context and "system" in info.data else None
    return kind() if kind else memory


class CharacterCreated(CharacterEvent):
    text = Text("{character} entre en jeu", "{character} enters play")

    name: Overt[str]
    system: Overt[str]
    sheet: AnySheet
    owner: Overt[MemberId | None] = None
    hidden: Overt[bool] = False
    offered: Overt[bool] = False
    memory: Annotated[Memory | None, BeforeValidator(_blank_memory), Field(exclude=True, validate_default=True)] = None
    """It always starts blank, so it is not stored."""

    @property
    def lives(self) -> bool:
        return True

    def evolve(self, state: None) -> CharacterState:
        return CharacterState(
            name=self.name,
            system=self.system,
            sheet=self.sheet,
            memory=self.memory,
            owner=self.owner,
            hidden=self.hidden,
            offered=self.offered,
        )


class Checked(Result):
    warnings: tuple[Caution, ...]


class Created(Checked):
    character: CharacterId


class _Creation(Command):
    gm_args = frozenset({"hidden", "offered"})
    uses_game_types = True

    system: Overt[Id]
    owner: Overt[MemberId | None] = None
    hidden: Overt[Flag] = False
    offered: Overt[Flag] = False

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        _require_unlocked(table)
        if self.owner not in (None, table.member) and not table.by_gm:
            raise GM_ONLY(what="owner").at("owner")
        if table.count("character") + self.count() > limits.CHARACTERS:
            raise LIMIT_REACHED(limit=limits.CHARACTERS, what=Text("personnages", "characters"))

    def count(self) -> int:
        return 1

    def create(self, table: Table, label: str, name: str, data: Json) -> Generator[Event, None, Created]:
        game = games_of(table).system(self.system)
        require_enabled(game.key, table)
        if self.owner:
            member_of(table, self.owner)
        sheet, character = read_sheet(game.sheet, data, "sheet"), table.new_id(label)
        yield CharacterCreated(
            character=character,
            name=name,
            system=game.key,
            sheet=sheet,
            owner=self.owner or (None if table.by_gm else table.member),
            hidden=self.hidden,
            offered=self.offered,
            memory=game.memory() if game.memory else None,
        )
        return Created(character=character, warnings=cautions(sheet, game.key))


class CreateCharacter(_Creation):
    """Make a character. A player owns what they make. Any player may claim one that is `offered`."""

    type = "character.create"
    caption = Text("Créer un personnage", "Create a character")
    returns = Created

    name: Overt[Title]
    sheet: Json

    def decide(self, table: Table, dice: Dice) -> Decision:
        return (yield from self.create(table, "character", self.name, self.sheet))


class Listed(Value):
    name: Title
    sheet: Json


class Imported(Checked):
    characters: Overt[tuple[CharacterId, ...]]


class ImportCharacters(_Creation):
    """Make several characters in one entry: all of them or none."""

    type = "character.import"
    caption = Text("Importer des personnages", "Import characters")
    returns = Imported
    slow = True

    characters: Annotated[tuple[Listed, ...], Between(1, limits.ROSTER_ROWS)]

    def count(self) -> int:
        return len(self.characters)

    def decide(self, table: Table, dice: Dice) -> Decision:
        characters, warnings = [], []
        for index, listed in enumerate(self.characters):
            created = yield from self.create(table, f"character {index}", listed.name, listed.sheet)
            characters.append(created.character)
            warnings += [caution.but(about=listed.name) for caution in created.warnings]
        return Imported(characters=tuple(characters), warnings=tuple(warnings))


def _new_cautions(before: CharacterState, sheet: Sheet) -> tuple[Caution, ...]:
    known = cautions(before.sheet, before.system)
    return tuple(caution for caution in cautions(sheet, before.system) if caution not in known)


def _patched(sheet: Sheet, patch: Json) -> Json:
    return merge(sheet.dump(), upcast_patch(sheet, patch), fold)


class OtherReading(Value):
    """What an edit of format 1 may have done instead, and the warnings by which to tell: see `journal/upcasts.py`."""

    patch: Json
    warnings: tuple[Caution, ...]


class SheetEdited(CharacterEvent):
    text = Text(
        "{author} modifie la fiche « {character} »[ : {patch}][ ({reason})]",
        "{author} edits {character}’s sheet[: {patch}][ ({reason})]",
    )

    patch: Json
    reason: str | None = None
    other_reading: Annotated[OtherReading | None, Field(exclude=True)] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        sheet = state.sheet.load(_patched(state.sheet, self.patch))
        if (other := self.other_reading) and _new_cautions(state, sheet) != other.warnings:
            instead = state.sheet.load(_patched(state.sheet, other.patch))
            sheet = instead if _new_cautions(state, instead) == other.warnings else sheet
        return state.but(sheet=sheet)


class EditSheet(Command):
    """Change a sheet with a merge patch. With `expected`, only if those fields still hold those values."""

    type = "character.edit"
    caption = Text("Modifier la fiche", "Edit the sheet")
    returns = Checked
    uses_game_types = True

    character: CharacterId
    patch: Json
    reason: Reason | None = None
    expected: Json | None = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        _require_unlocked(table)
        if table.character(self.character).hidden and not table.by_gm:
            raise GM_ONLY(what=self.type)
        sheet = table.sheet(self.character, Sheet)
        if field := _first_difference(sheet.dump(), upcast_patch(sheet, self.expected or {})):
            raise EDIT_CONFLICT(field=field).at(f"patch.{field}")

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
        sheet = read_sheet(before.__class__, _patched(before, patch), "patch")
        for field, source in sheet.derived.items():
            if patch.get(field) not in (None, getattr(sheet, field)) and source not in patch:
                raise DERIVED_FIELD(field=field, source=source).at(f"patch.{field}")
        yield SheetEdited(character=self.character, patch=patch, reason=self.reason)
        return Checked(warnings=_new_cautions(character, sheet))


def _first_difference(actual: Any, expected: Json) -> str | None:
    for field, value in expected.items():
        found = actual.get(field)
        if isinstance(value, dict) and isinstance(found, dict):
            if inner := _first_difference(found, value):
                return f"{field}.{inner}"
        elif found != value:
            return field
    return None


class CharacterUpdated(CharacterEvent):
    text = Text(
        "{character}[{name:?} change de nom][, confié à {owner}][, fiche {hidden:cachée|visible}]"
        "[, {offered:à prendre|réservé}]",
        "{character}[{name:?} has a new name][, played by {owner}][, sheet {hidden:hidden|shown}]"
        "[, {offered:up for taking|reserved}]",
    )

    name: Overt[str | None] = None
    owner: Overt[MemberId | None] = None
    hidden: Overt[bool | None] = None
    offered: Overt[bool | None] = None

    def evolve(self, state: CharacterState) -> CharacterState:
        changes = {field: value for field, value in self.dump().items() if field != "character"}
        return state.but(**({"offered": False} if self.owner else {}) | changes)


class UpdateCharacter(Command):
    """Rename a character, give it to a member, hide or show its sheet, or offer it to the players."""

    type = "character.update"
    caption = Text("Nom, joueur et secret", "Name, player and secrecy")
    gm_args = frozenset({"owner", "hidden", "offered"})

    character: CharacterId
    name: Overt[Title | None] = None
    owner: Overt[MemberId | None] = None
    hidden: Overt[Flag | None] = None
    offered: Overt[Flag | None] = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        _require_unlocked(table)

    def decide(self, table: Table, dice: Dice) -> Decision:
        table.character(self.character)
        if self.owner:
            member_of(table, self.owner)
        yield CharacterUpdated.load(self.dump())
        return None


class ClaimCharacter(Command):
    """Take a character that the GM has offered."""

    type = "character.claim"
    caption = Text("Prendre ce personnage", "Take this character")

    character: CharacterId

    def actors(self) -> tuple[()]:
        return ()

    def decide(self, table: Table, dice: Dice) -> Decision:
        if not table.character(self.character).offered:
            raise NOT_OFFERED(name=table.name(self.character))
        yield CharacterUpdated(character=self.character, owner=table.member)
        return None


class RetireCharacter(Command):
    """Take a character off the table. Its rolls stay in the log."""

    type = "character.retire"
    caption = Text("Retirer du jeu", "Retire")
    role = "gm"

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        yield from retire(table, self.character)
        return None
