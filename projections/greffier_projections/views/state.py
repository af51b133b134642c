"""The table's state as one viewer sees it, whole or as a patch."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Self, cast

import orjson

from greffier_domain.commands.configuration import flat_options
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.world import World
from greffier_domain.state import PLAY, REGISTER, CharacterState, DuelState, SceneState, State
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json, diff
from greffier_domain.support.pacing import paced
from greffier_domain.table import ID
from greffier_projections.visibility import (
    GM,
    STRANGER,
    StateRedactor,
    Viewer,
    changes_secrets,
    changes_sight,
    changes_words,
)


def state_view(world: World, viewer: Viewer) -> Json:
    return part_of_state(world, world.states, viewer) if world.seq else {}


def snapshot(world: World, viewer: Viewer) -> Json:
    return {"seq": world.seq, "hash": world.hash, "state": state_view(world, viewer)}


def state_patch(before: World, after: World, entry: Entry, viewer: Viewer) -> Json:
    """Looks only at what the entry touched, so its cost does not grow with the campaign."""
    keys = keys_reread(before, after, entry)
    return common_patch(before, after, keys, viewer) | Personal.of(before, after, keys).patch(viewer)


def keys_reread(before: World, after: World, entry: Entry) -> set[Key]:
    """The states that may read otherwise after an entry."""
    if changes_words(entry):
        return {*before.states, *after.states}
    keys = {record.on for record in entry.events if _differ(before.states.get(record.on), after.states.get(record.on))}
    if not (keys and changes_sight(keys, before, after)):
        return keys
    duels = (key for key in after.states if key.kind == "duel") if changes_secrets(keys, before, after) else ()
    return {*keys, PLAY, *duels}


def _differ(old: State | None, new: State | None) -> bool:
    """Many rolls change only a character's memory, which nobody is shown."""
    if old is not new and isinstance(old, CharacterState) and isinstance(new, CharacterState):
        return any(value is not getattr(new, name) for name, value in vars(old).items() if name != "memory")
    return old is not new


def common_patch(before: World, after: World, keys: Collection[Key], viewer: Viewer) -> Json:
    """The part of a patch that is the same for all staff, and for all the others."""
    if not keys:
        return {}
    anyone = GM if viewer.is_staff else STRANGER
    patch = diff(*(part_of_state(world, keys, _under(anyone, world)) for world in (before, after)))
    return {name: value for name, value in patch.items() if name not in ("contests", "requests", "notes")}


@dataclass(frozen=True, slots=True)
class Personal:
    """The contests, requests and private notes that may read otherwise after an entry. Each member has their share."""

    before: World
    after: World
    contests: Collection[str]
    requests: Collection[str]
    has_notes: bool

    @classmethod
    def of(cls, before: World, after: World, keys: Collection[Key]) -> Self:
        has_notes = any(
            _note_and_readers(before.states.get(key)) != _note_and_readers(after.states.get(key)) for key in keys
        )
        if REGISTER not in keys and PLAY not in keys:
            return cls(before, after, (), (), has_notes)
        are_all = before.register.masks != after.register.masks
        contests = _changed(before.register.contests, after.register.contests, are_all=are_all)
        requests = _changed(before.play.requests, after.play.requests, are_all=are_all)
        if ids := {key.id for key in keys if key.kind == "character"}:
            encoded = ((key, orjson.dumps(request.dump())) for key, request in after.play.requests.items())
            requests.update(key for key, request in encoded if ids.intersection(ID.findall(request.decode())))
        return cls(before, after, sorted(contests), sorted(requests), has_notes or are_all)

    def patch(self, viewer: Viewer) -> Json:
        def part(world: World) -> Json:
            reader = _under(viewer, world)
            return {
                "contests": reader.mask(_contests(world, reader, self.contests)),
                "requests": _requests(world, StateRedactor.at(world, reader), self.requests),
                **(_notes(world, StateRedactor.at(world, reader)) if self.has_notes else {}),
            }

        return diff(part(self.before), part(self.after)) if self.contests or self.requests or self.has_notes else {}


def _note_and_readers(state: State | None) -> object:
    if isinstance(state, CharacterState) and state.private_notes:
        return state.private_notes, state.keeper, state.offstage
    return None


def _notes(world: World, redactor: StateRedactor) -> Json:
    """They lie apart from the characters, whose views are shared by all who have the same rank."""
    noted = ((key, state) for key, state in world.characters() if state.private_notes)
    notes = {key: shown for key, state in noted if (shown := redactor.private_notes(state))}
    return {"notes": notes} if notes else {}


def _changed(before: Mapping[str, object], after: Mapping[str, object], *, are_all: bool) -> set[str]:
    return {key for key in {*before, *after} if are_all or before.get(key) is not after.get(key)}


def _under(viewer: Viewer, world: World) -> Viewer:
    return viewer.under(world.register)


def part_of_state(world: World, keys: Collection[Key], viewer: Viewer) -> Json:
    view: Json = {"characters": {}, "duels": {}}
    redactor = StateRedactor.at(world, viewer)
    for key in paced(keys):
        state = world.states.get(key)
        if isinstance(state, CharacterState) and (character := redactor.character(state)):
            view["characters"][key.id] = character
        elif isinstance(state, DuelState) and (duel := redactor.duel(state)):
            view["duels"][key.id] = duel
    if REGISTER in keys:
        view |= viewer.mask(_register(world, viewer)) | _notes(world, redactor)
    if PLAY in keys or Key.scene(world.play.scene) in keys:
        view |= _play(world, redactor)
    return view


def _register(world: World, viewer: Viewer) -> Json:
    register = world.register
    return {
        "campaign": {
            "id": world.campaign,
            "name": register.name,
            "systems": sorted(register.rulings),
            "options": flat_options(register),
            **({"creation": creation} if (creation := _creation(world)) else {}),
            **({"masked": sorted(map(int, register.masks))} if register.masks and viewer.is_staff else {}),
        },
        "members": {key: member.dump() for key, member in register.members.items()},
        "contests": _contests(world, viewer, register.contests),
    }


def _contests(world: World, viewer: Viewer, keys: Iterable[str]) -> Json:
    contests = ((key, world.register.contests.get(key)) for key in paced(keys))
    return {key: found.dump() for key, found in contests if found and viewer.sees_contest(found)}


def _requests(world: World, redactor: StateRedactor, keys: Iterable[str]) -> Json:
    requests = ((key, world.play.requests.get(key)) for key in paced(keys))
    return {key: shown for key, found in requests if found and (shown := redactor.request(found, world.games))}


def _creation(world: World) -> Json:
    """By game, the form of a new character wherever the options make it differ from the catalogue's."""
    forms = {}
    for key, options in world.register.rulings.items():
        game = world.games.needed(key)
        book = game.options()
        if options != book and (form := game.creation(options).dump()) != game.creation(book).dump():
            forms[key] = form
    return forms


def _play(world: World, redactor: StateRedactor) -> Json:
    play, mask = world.play, redactor.viewer.mask
    view: Json = {
        "systems": {key: redactor.value(shared) for key, shared in play.systems.items()},
        "requests": _requests(world, redactor, play.requests),
    }
    view |= {
        name: aids for name, aids in (("extras", redactor.clocks(play)), ("tables", redactor.tables(play))) if aids
    }
    if play.session:
        view["session"] = mask(play.session.dump())
    scene = cast(SceneState, world.states[Key.scene(play.scene)])
    staged = {}
    for key in world.register.rulings:
        blank = world.games.needed(key).scene()
        if (shown := scene.systems.get(key, blank).as_shown(play.systems.get(key))) != blank:
            staged[key] = redactor.value(shown)
    if scene.title or staged:
        view["scene"] = {"id": play.scene, "title": mask(scene.title), "systems": staged}
    return view | _turns(world, scene, redactor)


def _turns(world: World, scene: SceneState, redactor: StateRedactor) -> Json:
    def is_on_stage(key: str) -> bool:
        return (character := world.character(key)) is not None and not character.offstage

    view = {
        "turns": redactor.turns(scene.turns, lambda key: world.character(key) is not None, is_on_stage),
        "turn_notation": redactor.viewer.is_staff and world.play.turn_notation,
    }
    return {name: value for name, value in view.items() if value}
