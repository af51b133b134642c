"""The campaign into which a roster is imported, limited to what its sender may see."""

from collections.abc import Iterable
from typing import TypeVar

from greffier_domain.commands.importing import SECRECY, Listed, Revised
from greffier_domain.commands.sheets import fit, read_sheet
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refused
from greffier_domain.state import CharacterState, Sheet
from greffier_domain.support.caching import cached_property
from greffier_domain.support.merge import Json, diff, merge
from greffier_domain.support.names import fold, nearest
from greffier_domain.support.pacing import give_way
from greffier_domain.system import System
from greffier_domain.table import Act, Table
from greffier_domain.values import tidied
from greffier_projections.rosters.details import RosterDetails, changes
from greffier_projections.rosters.items import is_nothing
from greffier_projections.rosters.problems import (
    NOT_YOURS_TO_GIVE,
    NOT_YOURS_TO_HIDE,
    NOT_YOURS_TO_UPDATE,
    SEVERAL_CHARACTERS,
    SEVERAL_MEMBERS,
    UNKNOWN_PLAYER,
    excerpt,
)
from greffier_projections.visibility import Viewer

T = TypeVar("T")

NOBODY_PLAYS = ""


class Destination:
    def __init__(self, world: World, history: History, viewer: Viewer, game: System, seen: World | None = None) -> None:
        """An update is worked out against `seen`, so that it changes what its preview showed and nothing else."""
        self._world, self._seen, self._viewer, self._game = world, seen or world, viewer, game
        self._table = Table(world.states, Act(world.campaign, viewer.member, "", "public"), history)
        self.shared = world.play.systems.get(game.key)
        self._names = {key: viewer.mask(each.name) for key, each in world.register.members.items() if not each.sponsor}
        self._members = _by_name((name, key) for key, name in self._names.items())

    @cached_property
    def _characters(self) -> dict[str, list[tuple[str, CharacterState]]]:
        return self._known_in(self._world)

    @cached_property
    def _characters_seen(self) -> dict[str, list[tuple[str, CharacterState]]]:
        return self._characters if self._seen is self._world else self._known_in(self._seen)

    def _known_in(self, world: World) -> dict[str, list[tuple[str, CharacterState]]]:
        known = ((key, state) for key, state in world.characters() if self._viewer.knows(state))
        return _by_name((self._viewer.name_of(each[1]), each) for each in known if each[1].system == self._game.key)

    def has_character(self, name: str) -> bool:
        return fold(tidied(name)) in self._characters

    def character(self, name: str) -> tuple[str, CharacterState] | None:
        """The character with that name. If several have it, a player gets their own."""
        found = self._characters_seen.get(fold(tidied(name)), [])
        found = [each for each in found if self._controls(each[1])] or found
        if len(found) > 1:
            raise SEVERAL_CHARACTERS(name=excerpt(name)).at("name")
        return found[0] if found else None

    def member(self, written: str) -> str:
        """The id of the member with that name or id, or `NOBODY_PLAYS`."""
        found = [written] if written in self._names else self._members.get(fold(tidied(written)), [])
        if len(found) > 1:
            raise SEVERAL_MEMBERS(name=excerpt(written), ids=found[:5]).at("owner")
        if not (found or is_nothing(written)):
            raise UNKNOWN_PLAYER(name=excerpt(written), near=nearest(written, self._names.values())).at("owner")
        return found[0] if found else NOBODY_PLAYS

    def written(self, member: str | None) -> str | None:
        """What `member` reads back: a name, or the id where the name would not do."""
        name = self._names.get(member or "")
        return name if name is None or (self._members[fold(name)] == [member] and not is_nothing(name)) else member

    def listed(self, state: CharacterState) -> Listed:
        """For an export: a character whose sheet the viewer sees."""
        give_way()
        details = {field: value for field, value in RosterDetails.of(state).dump().items() if value}
        listed = Listed.load(self._viewer.mask({"name": state.name, "sheet": state.sheet.dump(), **details}))
        return listed.but(owner=self.written(state.keeper))

    def require_may_give(self, owner: str | None) -> None:
        if owner not in (None, self._viewer.member) and not self._viewer.is_staff:
            raise NOT_YOURS_TO_GIVE().at("owner")

    def allowed(self, details: RosterDetails) -> RosterDetails:
        """A player owns what they import, so it is not up for taking."""
        if self._viewer.is_staff:
            return details
        if field := next((field for field in SECRECY if getattr(details, field)), None):
            raise NOT_YOURS_TO_HIDE().at(field)
        return details.but(offered=None)

    def secrecy_of_namesakes(self, name: str, details: RosterDetails) -> Json:
        """Where the file is silent, a new character is as secret as its namesakes, since it is likely a copy."""
        left_blank = [field for field in SECRECY if getattr(details, field) is None and self._viewer.is_staff]
        if details.hidden is False and "alias" in left_blank:  # An alias would hide the sheet.
            left_blank.remove("alias")
        if details.alias and "hidden" in left_blank:
            left_blank.remove("hidden")
        namesakes = [RosterDetails.of(state).given() for _, state in self._characters.get(fold(name), ())]
        return {field: each[field] for each in namesakes for field in left_blank if field in each}

    def fitted(self, sheet: Sheet, before: Sheet | None = None) -> Sheet:
        """As it would be stored. The command may refuse it too, but could not name the cell."""
        return fit(sheet, self._table, before, "")

    def sheet_of(self, state: CharacterState) -> Json:
        """A sheet that the sender may not see is never compared, since that would tell."""
        if not self._viewer.sees_sheet(state):
            raise self._not_theirs(state)
        sheet: Json = self._viewer.mask(state.sheet.dump())
        return sheet

    def _not_theirs(self, state: CharacterState) -> Refused:
        return NOT_YOURS_TO_UPDATE(name=self._viewer.name_of(state)).at("name")

    def revised(
        self, key: str, state: CharacterState, fields: Json, owner: str | None, details: RosterDetails
    ) -> Revised | None:
        """None if nothing differs."""
        patch = self._patch(state.sheet, self.sheet_of(state), fields)
        owner = None if owner == (state.keeper or NOBODY_PLAYS) else owner
        changed = changes(details, state, self._viewer.mask)
        if not (patch or changed) and owner is None:
            return None
        if not self._controls(state):
            raise self._not_theirs(state)
        self.require_may_give(owner)
        unowned = owner == NOBODY_PLAYS or None
        return Revised(character=key, patch=patch or None, owner=owner or None, unowned=unowned, **changed)

    def _patch(self, sheet: Sheet, before: Json, fields: Json) -> Json:
        given = {field: value for field, value in fields.items() if field not in sheet.derived}
        for gauge, maximum in sheet.start_full.items():
            if gauge not in given and isinstance(most := given.get(maximum), int) and most != before.get(maximum):
                given[gauge] = most if before.get(gauge) == before.get(maximum) else min(before.get(gauge, most), most)
        after = read_sheet(sheet.__class__, merge(before, given, fold), "")
        patch = {field: value for field, value in diff(before, after.dump()).items() if field in given}
        if patch:
            self.fitted(after, sheet)
        return patch

    def _controls(self, state: CharacterState) -> bool:
        return self._viewer.is_staff or state.owner == self._viewer.member


def _by_name(named: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    found: dict[str, list[T]] = {}
    for name, each in named:
        found.setdefault(fold(name), []).append(each)
    return found
