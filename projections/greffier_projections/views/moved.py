"""The values that an amendment changes, in words. It compares states, so it needs no case for any command."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from greffier_domain import limits
from greffier_domain.core_state.turn_order import TurnOrder
from greffier_domain.journal.amending import AmendmentDiff
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import Mentions
from greffier_domain.journal.world import fold
from greffier_domain.state import INTERLUDE, REGISTER, Changes, CharacterState, DuelState, PlayState, SceneState, State
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import paced
from greffier_domain.table import ID
from greffier_domain.text import Language, Text, same
from greffier_projections.views.formatting import ABSENT, Path, ValueFormatter, differences
from greffier_projections.visibility import BESIDE_THE_SHEET, StateRedactor, Viewer

_LONGEST_VALUE = 160
_FLAGS = ("hidden", "offered", "offstage")

_VALUE = Text("[{subject} — ]{label} : {before} → {after}", "[{subject} — ]{label}: {before} → {after}")
_PLACE = same("[{subject} — ]{label}")
_BY_THE_DICE = Text("selon les dés", "as the dice fall")
_DUEL = Text("Duel entre {one} et {other}", "Duel between {one} and {other}")
_LEAVES = Text("{subject} quitte la partie", "{subject} leaves play")
_ENTERS = Text("{subject} est en jeu", "{subject} is in play")
_STAYS_OUT = Text("{subject} reste hors jeu", "{subject} stays out of play")
_DUEL_GOES = Text("{subject} : n’a plus lieu", "{subject}: no longer takes place")
_DUEL_COMES = Text("{subject} : a bien lieu", "{subject}: takes place after all")
_SCENE_GOES = Text("La scène « {subject} » n’est plus en cours", "The scene “{subject}” is no longer open")
_SCENE_COMES = Text("La scène « {subject} » est en cours", "The scene “{subject}” is open")
_PARTICIPANT = same("{name}[ ({value})]")
_REQUEST = same("{type:word}[ ({waiting})]")


@dataclass(frozen=True, slots=True)
class Moved:
    on: Key
    path: Path
    """Empty if the whole state comes or goes."""
    place: str
    text: str
    open_ended: str
    """The text while dice have yet to settle it."""
    before: Any = None
    after: Any = None

    def dump(self) -> Json:
        values = {"field": ".".join(self.path) or None, "before": self.before, "after": self.after}
        return {"on": self.on, "text": self.text} | {name: value for name, value in values.items() if value is not None}


class Abridged(NamedTuple):
    listed: Sequence[Moved] = ()
    more: int = 0
    """How many are left out."""


def moved_by(entry: Entry, diff: AmendmentDiff, viewer: Viewer, language: Language) -> Abridged:
    before = {restored.key: restored.state for restored in diff.before}
    after = {key: state for key, state in before.items() if state}
    fold(after, (event for event in entry.loaded_events if event.on in before))
    changes = {key: after.get(key) for key in before}
    return Comparison(entry.games, diff.mentions, viewer.within(entry.seq), language).abridged(before, changes)


def over_futures(futures: Sequence[Sequence[Moved]]) -> list[Json]:
    """What moves in any of them. It is `uncertain` unless it moves alike in all."""
    found: dict[tuple[Key, Path, str], list[Moved]] = {}
    for moved in (moved for future in futures for moved in future):
        found.setdefault((moved.on, moved.path, moved.open_ended), []).append(moved)
    return [
        first.dump()
        if [first, *others] == [first] * len(futures)
        else Moved(first.on, first.path, "", first.open_ended, "", first.before).dump() | {"uncertain": True}
        for first, *others in found.values()
    ]


class Comparison:
    def __init__(self, games: Games, mentions: Mentions, viewer: Viewer, language: Language) -> None:
        self._games = games
        self._redactor = StateRedactor.around(mentions, viewer)
        self._names = self._redactor.names(mentions)
        self._on_stage = mentions.names.keys() - set(mentions.offstage or ())
        self._language: Language = language

    def moved(self, before: Mapping[Key, State | None], changes: Changes) -> list[Moved]:
        return list(self._all(before, changes))

    def abridged(self, before: Mapping[Key, State | None], changes: Changes) -> Abridged:
        """Every state that moves keeps a value, since filters find an amendment by them."""
        listed, more = list[Moved](), 0
        for moved in self._all(before, changes):
            if len(listed) < limits.MOVED_VALUES or moved.on != listed[-1].on:
                listed.append(moved)
            else:
                more += 1
        return Abridged(listed, more)

    def _all(self, before: Mapping[Key, State | None], changes: Changes) -> Iterator[Moved]:
        """Characters come first."""
        keys = sorted(changes.keys() - {REGISTER}, key=lambda key: (key.kind != "character", key))
        states = [(key, before.get(key), changes[key]) for key in keys]
        duels = sum(
            isinstance(duel := old or new, DuelState) and bool(self._redactor.duel(duel)) for _, old, new in states
        )
        return (moved for each in states for moved in self._state(*each, duels))

    def _state(self, key: Key, old: Any, new: Any, duels: int) -> Iterator[Moved]:
        match old or new:
            case CharacterState():
                yield from self._character(key, old, new)
            case DuelState():
                yield from self._duel(key, old, new, is_alone=duels == 1)
            case SceneState():
                yield from self._scene(key, old, new)
            case PlayState() if old and new:
                yield from self._play(key, old, new)

    def _character(self, key: Key, old: CharacterState | None, new: CharacterState | None) -> Iterator[Moved]:
        was, becomes = (state and self._redactor.character(state) for state in (old, new))
        name = (becomes or was or {}).get("name", "")
        was_in_play, is_in_play = bool(old and was and old.live), bool(new and becomes and new.live)
        values: list[Moved] = []
        if was and becomes:
            sheets = [view.pop("sheet", None) for view in (was, becomes)]
            beside = [{name: view.pop(name, []) for name in BESIDE_THE_SHEET} for view in (was, becomes)]
            flags = dict.fromkeys(_FLAGS, False)
            values += self._values(key, name, None, *(flags | view | _approval(view) for view in (was, becomes)))
            if None not in sheets:
                values += self._values(key, name, was["system"], *sheets) + self._values(key, name, None, *beside)
        yield from values
        if was_in_play != is_in_play:
            yield self._whole(key, _ENTERS if is_in_play else _LEAVES, name)
        elif values and not is_in_play:
            yield self._whole(key, _STAYS_OUT, name)

    def _duel(self, key: Key, old: DuelState | None, new: DuelState | None, *, is_alone: bool) -> Iterator[Moved]:
        was, becomes = (state and self._redactor.duel(state) for state in (old, new))
        if shown := becomes or was:
            one, *other = (self._names.get(fighter, ABSENT) for fighter in shown["characters"])
            title = _DUEL.fill(self._language, {"one": one, "other": other})
            if was and becomes:
                yield from self._labelled(key, "Duel" if is_alone else title, shown["system"], was, becomes)
            else:
                yield self._whole(key, _DUEL_COMES if becomes else _DUEL_GOES, title)

    def _scene(self, key: Key, old: SceneState | None, new: SceneState | None) -> Iterator[Moved]:
        was, becomes = (state if state and state.live else SceneState() for state in (old, new))
        titles = self._redactor.viewer.mask([was.title, becomes.title])
        if key.id != INTERLUDE and titles[0] != titles[1]:
            yield from (
                self._whole(key, *each) for each in zip((_SCENE_GOES, _SCENE_COMES), titles, strict=True) if each[1]
            )
        for game in sorted({*was.systems, *becomes.systems}):
            blank = self._games.needed(game).scene()
            sides = (self._redactor.value(scene.systems.get(game, blank)) for scene in (was, becomes))
            yield from self._labelled(key, "", game, *sides)
        yield from self._values(key, "", None, self._turns(was.turns), self._turns(becomes.turns))

    def _turns(self, order: TurnOrder | None) -> Json:
        shown = self._redactor.turns(order, self._names.__contains__, self._on_stage.__contains__) or {}
        listed = shown.pop("participants", ())
        names = {each["id"]: each.get("name") or self._names[each["id"]] for each in listed}
        told = [_PARTICIPANT.fill(self._language, {**each, "name": names[each["id"]]}) for each in listed]
        return {"turns": shown | {"participants": told, "turn": names.get(shown.get("turn"))}}

    def _play(self, key: Key, old: PlayState, new: PlayState) -> Iterator[Moved]:
        yield from self._values(key, "", None, self._tracker(old), self._tracker(new))
        for game in sorted(old.systems.keys() & new.systems.keys()):
            yield from self._labelled(key, "", game, *(self._redactor.value(play.systems[game]) for play in (old, new)))

    def _tracker(self, play: PlayState) -> Json:
        requests = {}
        for key, request in play.requests.items():
            if shown := self._redactor.request(request, self._games):
                asked = {"type": request.type, "waiting": self._without_ids(shown["waiting"])}
                words = self._games.words(self._games.game_of(request.type).key)
                requests[key] = _REQUEST.fill(self._language, asked, words, self._names)
        return {"session": play.session and self._redactor.viewer.mask(play.session.title), "request": requests}

    def _labelled(self, key: Key, subject: str, game: str, old: Json, new: Json) -> list[Moved]:
        """A field that the game has no label for is internal, and is not shown."""
        words = self._games.words(game)

        def told(value: Any) -> Any:
            if isinstance(value, dict):
                known = (name for name in value if name in words or name in self._names or ID.fullmatch(name))
                return {name: told(value[name]) for name in known}
            return [told(item) for item in value] if isinstance(value, list) else value

        return self._values(key, subject, game, told(old), told(new))

    def _values(self, key: Key, subject: str, game: str | None, old: Any, new: Any) -> list[Moved]:
        formatter, language = ValueFormatter(self._games.words(game), self._language, self._names), self._language
        old, new, found = self._without_ids(old), self._without_ids(new), []
        for path, was, becomes in paced(differences(old, new)):
            steps = (_step(formatter, path[: depth + 1], new, old) for depth in range(len(path)))
            label = " › ".join(filter(None, steps))
            before, after = (_short(_less_its_name(formatter, value, path, label)) for value in (was, becomes))
            said = {"subject": subject, "label": label[:1].upper() + label[1:], "before": before}
            if before != after or before.endswith("…"):
                text, open_ended = (_VALUE.fill(language, said | {"after": end}) for end in (after, _BY_THE_DICE))
                found.append(Moved(key, path, _PLACE.fill(language, said), text, open_ended, was, becomes))
        return found

    def _without_ids(self, value: Any) -> Any:
        """An id that is nobody's would mean nothing to a reader."""
        if isinstance(value, dict):
            return {name: self._without_ids(item) for name, item in value.items() if not self._is_bare_id(item)}
        if isinstance(value, list):
            return [self._without_ids(item) for item in value if not self._is_bare_id(item)]
        return value

    def _is_bare_id(self, value: object) -> bool:
        return isinstance(value, str) and value not in self._names and bool(ID.fullmatch(value))

    def _whole(self, key: Key, template: Text, subject: str) -> Moved:
        text = template.fill(self._language, {"subject": subject})
        return Moved(key, (), subject, text, f"{text} ({_BY_THE_DICE[self._language]})")


def _approval(character: Json) -> Json:
    """In one word. The state of an approved sheet says nothing of it."""
    return {"review": character["review"]["status"] if "review" in character else "approved"}


def _step(formatter: ValueFormatter, path: Path, *sides: Any) -> str:
    """An item that is filed under an id goes by its own name, if it has one."""
    if path[-1] in formatter.names or not ID.fullmatch(path[-1]):
        return formatter.format(path[-1])
    for value in sides:
        for step in (*path, "name"):
            value = value.get(step) if isinstance(value, dict) else None
        if value:
            return str(value)
    return ""


def _less_its_name(formatter: ValueFormatter, value: Any, path: Path, label: str) -> str:
    """The label of an item already names it. One that has nothing else to say is just there."""
    if not isinstance(value, dict):
        return formatter.format(value)
    own = {"name": label.rpartition(" › ")[2], "character": path[-1]}
    return formatter.format(
        {field: item for field, item in value.items() if own.get(field) != item}
    ) or formatter.format(True)


def _short(text: str) -> str:
    text = " ".join(text.split()) or ABSENT
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
