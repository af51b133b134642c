"""What there is to choose from for an argument: a game's `Choice`, an enumeration, or the table's own lists."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from greffier_domain.screen import Among, Choice
from greffier_domain.state import CharacterState, DuelState
from greffier_domain.support.names import fold
from greffier_domain.support.pacing import paced
from greffier_domain.text import Text
from greffier_projections.layouts.forms.slots import Slot
from greffier_projections.layouts.scope import Scope, capitalised, items_of
from greffier_projections.views.erased import character_name, readable

_VERSUS = Text(" contre ", " against ")
_DIGITS = re.compile(r"([0-9]+)")
_TARGETS = ("opponent", "adversary")


class Option(NamedTuple):
    value: Any
    label: str
    is_last_resort: bool = False
    """It can be chosen, but no form opens with it."""


def options_of(slot: Slot, scope: Scope, *, with_actor: bool = False) -> list[Option] | None:
    """None for an argument that is typed. The scope holds the other arguments, as `args`.

    Whoever acts is not among their own targets, unless `with_actor`.
    """
    choice, schema = scope.game.screen.choices.get(slot.argument), slot.schema
    if slot.ruled and slot.ruled.options is not None:
        return [Option(value, label) for value, label in slot.ruled.options]
    if choice and choice.paths:
        return [option for path in choice.paths for option in _found_at(path, choice, scope)]
    if values := [schema["const"]] if "const" in schema else schema.get("enum"):
        return [Option(value, capitalised(scope.word(str(value)))) for value in values]
    if "x-words" in schema:
        return _levels(schema, scope)
    if slot.refers_to == "character" or slot.holds_lines:
        return _characters(slot, scope, with_actor=with_actor)
    if slot.refers_to == "member":
        members = [Option(key, scope.spell(key)) for key in scope.seen.world.register.members]
        return sorted(members, key=_alphabetically)
    return _duels(scope) if slot.refers_to == "duel" else None


def preferred_values(choice: Choice, scope: Scope) -> Iterator[Any]:
    """What the table holds now, which a form would rather open with."""
    for place in [Among(choice.current)] if choice.current else choice.preferred or ():
        held = scope.read(place.path)
        listed = held if isinstance(held, list) else [] if held is None else [held]
        pairs = held.items() if isinstance(held, dict) else zip(listed, listed, strict=True)
        yield from (value for value, item in pairs if scope.but(option=item).holds(place.when, place.unless))


def _found_at(path: str, choice: Choice, scope: Scope) -> Iterator[Option]:
    found = scope.read(path)
    # A condition on an argument that is still blank leaves nothing out.
    when = {at: wanted for at, wanted in (choice.when or {}).items() if scope.resolve(wanted)}
    for key, item in items_of(found):
        if (each := scope.but(option=item)).holds(when, choice.unless):
            fields = item if isinstance(item, dict) else {}
            value = key if isinstance(found, dict) else fields.get("name") or fields.get("id") or item
            label = each.caption(choice.label) or fields.get("name") or capitalised(scope.spell(value))
            yield Option(value, readable(label, scope.language))


def _levels(schema: dict[str, Any], scope: Scope) -> list[Option]:
    """Numbers that the game has words for, the usual one first."""
    usual = scope.read(f"options.{schema['x-usual-option']}") if "x-usual-option" in schema else schema.get("x-usual")

    def label(value: int) -> str:
        key = f"{schema['x-words']}{value}"
        return f"{value} · {capitalised(scope.word(key))}" if key in scope.game.words else str(value)

    values = sorted(range(schema["minimum"], schema["maximum"] + 1), key=lambda value: value != usual)
    return [Option(value, label(value)) for value in values]


def _characters(slot: Slot, scope: Scope, *, with_actor: bool) -> list[Option]:
    world, viewer, game = scope.seen.world, scope.seen.viewer, scope.game.key
    acts = slot.argument == "character" or slot.holds_lines or slot.place == 0
    is_target = (slot.argument in _TARGETS or bool(slot.place)) and not with_actor
    actor = scope.read(f"args.{slot.argument}.0") if slot.place else scope.character

    def has_player(key: object) -> bool:
        found = world.character(key) if isinstance(key, str) else None
        return found is not None and viewer.knows(found) and world.register.is_player(found.owner)

    def fits(key: str, character: CharacterState) -> bool:
        if acts and not (viewer.is_staff or character.owner == viewer.member or character.is_shared):
            return False
        is_foreign = game not in ("", character.system)
        is_out = (is_foreign and (slot.is_required or slot.ruled)) or (is_target and key == actor)
        return viewer.knows(character) and not is_out

    present = _in_question(slot, scope)
    cast = world.characters() if present is None else ((key, world.character(key)) for key in present)
    options = [
        Option(
            key,
            character_name(viewer.name_of(found), scope.language),
            is_last_resort=is_target and viewer.sees_down(found),
        )
        for key, found in paced(cast)
        if found and fits(key, found)
    ]
    if present is None:
        options.sort(key=_alphabetically)
    if slot.argument in _TARGETS:
        side = has_player(actor)
        options.sort(key=lambda each: (each.value == actor, each.is_last_resort, has_player(each.value) == side))
    return options


def _in_question(slot: Slot, scope: Scope) -> list[str] | None:
    """The fighters of the duel that the form is about, or that it would open."""
    duel, named = scope.read("args.duel"), scope.read("args.characters")
    if isinstance(duel, str) and (found := scope.get("duel", duel)):
        return list(found["characters"])
    if slot.argument != "characters" and isinstance(named, list):
        return list(dict.fromkeys(key for key in named if isinstance(key, str)))
    return None


def _duels(scope: Scope) -> list[Option]:
    states = paced(scope.seen.world.states.items())
    return [
        Option(key.id, _VERSUS[scope.language].join(map(scope.spell, duel.characters)))
        for key, duel in states
        if isinstance(duel, DuelState)
        and scope.game.key in ("", duel.system)
        and scope.character in (None, *duel.characters)
        and scope.get("duel", key.id)
    ]


def _alphabetically(option: Option) -> list[str | int]:
    """Goblin 2 comes before Goblin 10."""
    return [int(part) if rank % 2 else part for rank, part in enumerate(_DIGITS.split(fold(option.label)))]
