"""Whom a move waits for. One that its player may not be told of goes to staff, who make it for them."""

from collections.abc import Sequence

from greffier_domain.commands.waiting import CoreMove
from greffier_domain.journal.mentions import ids_in
from greffier_domain.moves import OpenMove
from greffier_domain.state import CharacterState, DuelState, Sight
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.table import Table
from greffier_projections.visibility.viewer import STRANGER, Viewer

GMS = ""
"""In place of a member: all staff."""


def addressee(move: OpenMove, sight: Sight, table: Table) -> str:
    character = table.find_character(move.character) if move.character else None
    if character is None or (owner := character.owner) is None or owner not in table.register.members:
        return GMS
    if table.register.is_staff(owner):
        return owner
    named = (character, *_characters_in(move.values, table))
    is_secret = (character.hidden and not move.overt) or any(found.offstage for found in named)
    return owner if table.register.is_player(owner) and sight.admits(owner) and not is_secret else GMS


def is_for(viewer: Viewer, member: str) -> bool:
    return viewer.is_staff if member == GMS else viewer.member == member


def holds_a_secret(found: CoreMove, sight: Sight, choices: Sequence[Json], table: Table, viewer: Viewer) -> bool:
    """Whether the move, with its choices as the viewer gets them, may tell a spectator more. In doubt, it does."""
    move = found.move
    # The entry that stands in for the opening of a very old request or contest may be a public one.
    request = table.play.requests.get(move.id) if found.asked else None
    contest = table.register.contests.get(move.id) if found.entry else None
    if any(each.visibility != "public" for each in (sight, request, contest) if each):
        return True
    if not viewer.is_staff:
        return False
    said = [move.character, move.values, request and request.args, *choices]
    named, members = _characters_in(said, table), table.register.members
    names = [each.name for each in named] + [members[key].name for key in ids_in(said) if key in members]
    return (
        not all(map(STRANGER.sees_sheet, named))
        or STRANGER.under(table.register).would_mask([said, names])
        or any("notices" in choice for choice in choices)
    )


def with_secret_notices(moves: Sequence[Json]) -> list[Json]:
    """A notice may warn that a secret move of the same character will be lost, so its own move is secret too."""
    in_secret = {move.get("character") for move in moves if move.get("secret")}
    return [
        move | {"secret": True}
        if move.get("character") in in_secret and any("notices" in choice for choice in move["choices"])
        else move
        for move in moves
    ]


def _characters_in(values: object, table: Table) -> list[CharacterState]:
    """With the fighters of any duel among them."""
    ids = ids_in(values)
    duels = (duel for key in ids if isinstance(duel := table.get(Key.duel(key)), DuelState))
    return [found for key in ids.union(*(duel.characters for duel in duels)) if (found := table.find_character(key))]
