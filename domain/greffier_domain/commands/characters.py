"""Making characters, handing them over, and choosing what players know of them."""

from collections.abc import Collection, Generator, Iterator, Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidationInfo

from greffier_domain import limits
from greffier_domain.commands.approval import submit
from greffier_domain.commands.loans import end_loan
from greffier_domain.commands.membership import member_of
from greffier_domain.commands.sheets import (
    Checked,
    WritingSheets,
    fit,
    read_sheet,
    require_current_fields,
    require_unlocked,
)
from greffier_domain.commands.story import unfinished
from greffier_domain.commands.turns import Stepping, current_turn
from greffier_domain.core_state.extras import Extra, SavedRoll
from greffier_domain.dice import Dice
from greffier_domain.events import CharacterEvent, Event, EventRecord
from greffier_domain.fights import show_fall
from greffier_domain.journal.history import games_of
from greffier_domain.journal.recording import is_audit
from greffier_domain.refusals import GM_ONLY, LIMIT_REACHED, NOT_YOURS, Refusal
from greffier_domain.rules import Command, Decision, require_enabled, retire
from greffier_domain.state import AnySheet, Caution, CharacterState, Memory
from greffier_domain.support.merge import Json
from greffier_domain.table import Table
from greffier_domain.text import Text
from greffier_domain.values import (
    CharacterId,
    Flag,
    Id,
    Label,
    MemberId,
    Overt,
    Title,
)

NOT_OFFERED = Refusal("not_offered", Text("{name} n’est pas à prendre.", "{name} is not up for taking."))


def _blank_memory(memory: object, info: ValidationInfo) -> object:
    kind = info.context.needed(info.data["system"]).memory if info.context and "system" in info.data else None
    return kind.blank() if kind else memory


class CharacterCreated(CharacterEvent):
    text = Text("{character} entre en jeu", "{character} enters play")

    name: Overt[str]
    system: Overt[str]
    sheet: AnySheet
    owner: Overt[MemberId | None] = None
    hidden: Overt[bool] = False
    offered: Overt[bool] = False
    offstage: bool | None = None
    alias: str | None = None
    extras: tuple[Extra, ...] | None = None
    saved_rolls: tuple[SavedRoll, ...] | None = None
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
            offstage=self.offstage,
            alias=self.alias,
            extras=self.extras,
            saved_rolls=self.saved_rolls,
        )


class Created(Checked):
    character: CharacterId


class MakingCharacters(WritingSheets):
    gm_args = frozenset({"hidden", "offered", "offstage"})

    system: Overt[Id]
    owner: Overt[MemberId | None] = None
    hidden: Overt[Flag] = False
    offered: Overt[Flag] = False
    offstage: Flag | None = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_unlocked(table)
        if self.owner not in (None, table.member) and not table.by_staff:
            raise GM_ONLY(what="owner").at("owner")
        if table.count("character") + self.count() > limits.CHARACTERS:
            raise LIMIT_REACHED(limit=limits.CHARACTERS, what=Text("personnages", "characters"))
        if not (table.by_staff or is_audit(table)):
            owned = sum(state.keeper == table.member for _, state in table.all(CharacterState))
            if owned + self.count() > limits.CHARACTERS_PER_PLAYER:
                what = Text("personnages par joueur", "characters per player")
                raise LIMIT_REACHED(limit=limits.CHARACTERS_PER_PLAYER, what=what)

    def count(self) -> int:
        return 1

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        return self.but(offstage=bool(events[0].data.get("offstage"))) if self.offstage is None else self

    def is_offstage(self, table: Table) -> bool:
        """Unless told otherwise, what staff make out of every player's sight stays there."""
        act = table.act
        unseen = act.visibility != "public" and not act.to and table.by_staff
        return unseen if self.offstage is None else self.offstage

    def create(
        self,
        table: Table,
        label: str,
        name: str,
        data: Json,
        alias: str = "",
        extras: tuple[Extra, ...] | None = None,
        saved_rolls: tuple[SavedRoll, ...] | None = None,
        dice: Dice | None = None,
    ) -> Generator[Event, None, Created]:
        game = games_of(table).system(self.system)
        require_enabled(game.key, table)
        if self.owner:
            member_of(table, self.owner)
        written, character = read_sheet(game.sheet, data, "sheet"), table.new_id(label)
        sheet = fit(written, table, None, "sheet")
        sheet, rolls = (dice and written.rolled(table, character, dice)) or (sheet, ())
        yield CharacterCreated(
            character=character,
            name=name,
            system=game.key,
            sheet=sheet,
            owner=self.owner or (None if table.by_staff else table.member),
            hidden=self.hidden or bool(alias),
            offered=self.offered,
            offstage=self.is_offstage(table) or None,
            alias=alias or None,
            extras=extras,
            saved_rolls=saved_rolls,
            memory=game.memory.blank() if game.memory else None,
        )
        yield from rolls
        yield from submit(table, character)
        return Created(character=character, warnings=self.cautions(sheet, character, table))


class CreateCharacter(MakingCharacters):
    """Make a character. A player owns what they make. Any player may claim one that is `offered`."""

    type = "character.create"
    caption = Text("Créer un personnage", "Create a character")
    returns = Created
    gm_args = MakingCharacters.gm_args | {"alias"}

    name: Overt[Title]
    sheet: Json
    alias: Label | None = None

    def vet(self, table: Table, given: Collection[str]) -> None:
        if "sheet" in given:
            require_current_fields(games_of(table).system(self.system).sheet, self.sheet, "sheet")

    def decide(self, table: Table, dice: Dice) -> Decision:
        return (yield from self.create(table, "character", self.name, self.sheet, self.alias or "", dice=dice))


_NOTHING_TOLD = "".join(
    f"{{{field}:!}}"
    for field in ("name", "owner", "hidden", "offered", "offstage", "alias", "unowned", "unaliased", "was_known_as")
)


class CharacterUpdated(CharacterEvent):
    text = Text(
        f"[{_NOTHING_TOLD}{{author}} met à jour ]"
        "[{now_known_as:!}{was_known_as} est ][{now_known_as:!}{character}]"
        "[{was_known_as} s’appelle désormais {now_known_as}][{now_known_as:?}{alias:?} ({character})]"
        "[ {offstage:passe en coulisses|entre en scène}]"
        "[{was_known_as:!}{name:?} change de nom][, confié à {owner}][{unowned:?}, sans joueur]"
        "[, fiche {hidden:cachée|visible}][{now_known_as:!}, alias « {alias} »]"
        "[{was_known_as:!}{unaliased:?}, sans alias][, {offered:à prendre|réservé}]",
        f"[{_NOTHING_TOLD}{{author}} updates ]"
        "[{now_known_as:!}{was_known_as} is ][{now_known_as:!}{character}]"
        "[{was_known_as} is now called {now_known_as}][{now_known_as:?}{alias:?} ({character})]"
        "[ {offstage:goes offstage|comes on stage}]"
        "[{was_known_as:!}{name:?} has a new name][, played by {owner}][{unowned:?}, with no player]"
        "[, sheet {hidden:hidden|shown}][{now_known_as:!}, alias “{alias}”]"
        "[{was_known_as:!}{unaliased:?}, with no alias][, {offered:up for taking|reserved}]",
    )

    name: Overt[str | None] = None
    owner: Overt[MemberId | None] = None
    hidden: Overt[bool | None] = None
    offered: Overt[bool | None] = None
    offstage: Overt[bool | None] = None
    alias: str | None = None
    unowned: Overt[bool | None] = None
    unaliased: bool | None = None
    was_known_as: Overt[str | None] = None
    """The name by which players knew a hidden character, if they now get another."""
    now_known_as: Overt[str | None] = None
    """That other name, unless an alias is lifted. It does not say whether it is an alias itself."""

    def evolve(self, state: CharacterState) -> CharacterState:
        changes = {field: value for field, value in self.dump().items() if field in CharacterState.model_fields}
        cleared = {"owner": self.unowned, "alias": self.unaliased, "offstage": self.offstage is False}
        changes |= {field: None for field, is_cleared in cleared.items() if is_cleared}
        if changes.get("owner", state.owner) != state.owner:
            changes["loan"] = None
            if self.owner and state.private_notes:
                changes["private_notes"] = state.private_notes.handed_to(self.owner)
        return state.but(**({"offered": False} if self.owner else {}) | changes)


class UpdateCharacter(Stepping):
    """Rename a character, give it to a member, or change what players know of it. A null clears `owner` or `alias`."""

    type = "character.update"
    caption = Text("Nom, joueur et secret", "Name, player and secrecy")
    gm_args = frozenset({"owner", "hidden", "offered", "offstage", "alias"})
    restates = True

    character: CharacterId
    name: Overt[Title | None] = None
    owner: Overt[MemberId | None] = None
    hidden: Overt[Flag | None] = None
    offered: Overt[Flag | None] = None
    offstage: Overt[Flag | None] = None
    alias: Label | None = None

    def authorise(self, table: Table) -> None:
        super().authorise(table)
        require_unlocked(table)
        if not table.by_staff and table.character(self.character).loan:
            raise NOT_YOURS(name=table.name(self.character))

    def as_decided(self, events: Sequence[EventRecord]) -> Self:
        """Format 1 took a null owner for none given."""
        said_nothing = self.owner is None and not events[0].data.get("unowned")
        return self.load(self.model_dump(exclude_unset=True, exclude={"owner"})) if said_nothing else self

    def decide(self, table: Table, dice: Dice) -> Decision:
        before, turn = table.character(self.character), current_turn(table) if self.offstage else None
        yield _with_public_names(self.changes(table), before)
        if not (before.hidden or before.offstage):
            yield from show_fall(table, self.character, is_told=True)
        if self.offstage:
            yield from end_loan(table, self.character)
            yield from self.hand_on(table, turn, dice)
        return None

    def changes(self, table: Table) -> CharacterUpdated:
        character = table.character(self.character)
        if self.owner:
            member_of(table, self.owner)
        cleared = {field for field in self.model_fields_set if not getattr(self, field) and table.by_staff}
        return CharacterUpdated.load(self.dump()).but(
            hidden=True if self.alias and self.hidden is None and not character.hidden else self.hidden,
            alias=self.alias or None,
            unowned="owner" in cleared or None,
            unaliased="alias" in cleared or None,
        )


def _with_public_names(updated: CharacterUpdated, before: CharacterState) -> CharacterUpdated:
    """If players now know the character by another name, the event says which, so that the log can link the two."""
    after = updated.evolve(before)
    is_lifted = before.known_as not in (before.name, after.name) and after.known_as == after.name
    if is_lifted and not (before.offstage or after.offstage):
        return updated.but(was_known_as=before.known_as, offstage=None)
    if not before.alias:
        updated = updated.but(unaliased=None)
    if after.known_as == before.known_as:
        return updated.but(alias=None) if updated.alias == before.alias else updated
    if after.hidden and not (before.offstage or after.offstage):
        return updated.but(was_known_as=before.known_as, now_known_as=after.known_as, offstage=None)
    return updated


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
        yield from end_loan(table, self.character)
        yield CharacterUpdated(character=self.character, owner=table.member)
        return None


class RetireCharacter(Stepping):
    """Take a character off the table. Its rolls stay in the log."""

    type = "character.retire"
    caption = Text("Retirer du jeu", "Retire")
    role = "gm"

    character: CharacterId

    def decide(self, table: Table, dice: Dice) -> Decision:
        turn = current_turn(table)
        yield from retire(table, self.character)
        yield from self.hand_on(table, turn, dice)
        return None

    def cuts_short(self, table: Table) -> Iterator[Caution]:
        return (each for each in unfinished(table) if self.character in each.values.values())
