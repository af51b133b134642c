"""The values that an entry changes, in words. It compares states, so it needs no case for any command."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from greffier_domain import limits
from greffier_domain.core_state.turn_order import TurnOrder
from greffier_domain.journal.amending import AmendmentDiff
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.mentions import Mentions, mentions_in_states
from greffier_domain.journal.world import World, fold
from greffier_domain.state import INTERLUDE, REGISTER, Changes, CharacterState, DuelState, PlayState, SceneState, State
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.system import Wording
from greffier_domain.table import ID
from greffier_domain.text import Language, Text, same
from greffier_projections.views.changes import Change, Differ
from greffier_projections.views.erased import character_name, member_name, readable, readable_names
from greffier_projections.views.formatting import ABSENT, Path, ValueFormatter
from greffier_projections.visibility import BESIDE_THE_SHEET, StateRedactor, Viewer

_FLAGS = ("hidden", "offered", "offstage", "down")

_VALUE = Text("[{subject} — ]{label} : {before} → {after}", "[{subject} — ]{label}: {before} → {after}")
_PLACE = same("[{subject} — ]{label}")
_BY_THE_DICE = Text("selon les dés", "as the dice fall")
_DUEL = Text("Duel entre {one} et {other}", "Duel between {one} and {other}")
_REQUEST = same("{type:word}[ ({waiting})]")
_SCENE = Text("Scène", "Scene")


class _Fate(NamedTuple):
    """Of a whole state: the label of its row, and the sentence."""

    label: Text
    text: Text


_LEAVES = _Fate(Text("Quitte la partie", "Leaves play"), Text("{subject} quitte la partie", "{subject} leaves play"))
_ENTERS = _Fate(Text("Entre en jeu", "Enters play"), Text("{subject} est en jeu", "{subject} is in play"))
_STAYS_OUT = _Fate(
    Text("Reste hors jeu", "Stays out of play"), Text("{subject} reste hors jeu", "{subject} stays out of play")
)
_DUEL_GOES = _Fate(
    Text("N’a plus lieu", "No longer takes place"),
    Text("{subject} : n’a plus lieu", "{subject}: no longer takes place"),
)
_DUEL_COMES = _Fate(Text("A lieu", "Takes place"), Text("{subject} : a bien lieu", "{subject}: takes place after all"))
_SCENE_GOES = Text("La scène « {subject} » n’est plus en cours", "The scene “{subject}” is no longer open")
_SCENE_COMES = Text("La scène « {subject} » est en cours", "The scene “{subject}” is open")

_CORE_WORDINGS: Mapping[str, Wording | None] = {
    "core.extras.*": Wording(value=same("{name}")),
    "core.extras.*.value": Wording(same("{item}")),
    "core.extras.*.maximum": Wording(same("{item} max")),
    "core.extras.*.secret": Wording(Text("{item}, à l’insu des joueurs", "{item}, secret from players")),
    "core.tables.*": Wording(value=same("{name}"), otherwise=Text("modifiée", "changed")),
    "core.conditions.*": Wording(value=same("{name}")),
    "core.conditions.*.rounds": Wording(Text("{item}, rounds restants", "{item}, rounds left")),
    "core.saved_rolls.*": Wording(value=same("{name} ({notation})")),
    "core.turns.participants.*": Wording(Text("Ordre du tour", "Turn order")),
    "core.turns.order": Wording(Text("Ordre du tour", "Turn order")),
    "core.turns.turn": Wording(Text("À qui de jouer", "To move")),
    "core.turns.round": Wording(same("Round")),
}


@dataclass(frozen=True, slots=True)
class Moved:
    on: Key
    path: Path
    """Empty if the whole state comes or goes."""
    change: Change
    place: str
    text: str
    open_ended: str
    """The text while dice have yet to settle it."""
    before: Any = None
    after: Any = None

    def dump(self) -> Json:
        values = {"field": ".".join(self.path) or None, "before": self.before, "after": self.after}
        known = {name: value for name, value in values.items() if value is not None}
        return {"on": self.on, "text": self.text} | known | self.change.dump()

    def unsettled(self) -> Json:
        change = self.change._replace(becomes="")
        return Moved(self.on, self.path, change, "", self.open_ended, "", self.before).dump() | {"uncertain": True}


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


def moved_by_any(entry: Entry, before: World, viewer: Viewer, language: Language) -> Abridged:
    """What any entry changed in the world that it found."""
    after, touched = before.after(entry), {event.on for event in entry.loaded_events}
    was = {key: state for key in touched if (state := before.states.get(key))}
    ended = {key: state for key, state in was.items() if key not in after.states}
    fold(ended, (event for event in entry.loaded_events if event.on in ended))
    changes = {key: after.states.get(key) or ended.get(key) for key in touched}
    mentions = mentions_in_states(after.register.members, before.states, [changes])
    return Comparison(entry.games, mentions, viewer.within(entry.seq), language).abridged(was, changes)


def over_futures(futures: Sequence[Sequence[Moved]]) -> list[Json]:
    """What moves in any of them. It is `uncertain` unless it moves alike in all."""
    found: dict[tuple[Key, Path, str], list[Moved]] = {}
    for moved in (moved for future in futures for moved in future):
        found.setdefault((moved.on, moved.path, moved.open_ended), []).append(moved)
    return [
        first.dump() if [first, *others] == [first] * len(futures) else first.unsettled()
        for first, *others in found.values()
    ]


class Comparison:
    def __init__(self, games: Games, mentions: Mentions, viewer: Viewer, language: Language) -> None:
        self._games = games
        self._redactor = StateRedactor.around(mentions, viewer)
        self._stored_names = self._redactor.names(mentions)
        self._names = readable_names(self._stored_names, (), language)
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
        name = character_name((becomes or was or {}).get("name", ""), self._language)
        was_in_play, is_in_play = bool(old and was and old.live), bool(new and becomes and new.live)
        values: list[Moved] = []
        if was and becomes:
            sheets = [view.pop("sheet", None) for view in (was, becomes)]
            beside = [{name: view.pop(name, []) for name in BESIDE_THE_SHEET} for view in (was, becomes)]
            for view in (was, becomes):
                if view.pop("down", None) and None in sheets:  # A sheet that shows says so in its own words.
                    view["down"] = True
            flags = dict.fromkeys(_FLAGS, False)
            sides = [flags | view | _approval(view) for view in (was, becomes)]
            values += self._told(key, name, self._differ(None, "core", _members_in(sides)), *sides)
            if None not in sheets:
                values += self._of_sheet(key, name, was["system"], sheets, beside)
        yield from values
        if was_in_play != is_in_play:
            yield self._whole(key, _ENTERS if is_in_play else _LEAVES, name)
        elif values and not is_in_play:
            yield self._whole(key, _STAYS_OUT, name)

    def of_sheet(self, key: Key, old: CharacterState | None, new: CharacterState | None) -> list[Moved]:
        """Its values alone. One that the viewer could not see has none."""
        views = [(state and self._redactor.character(state)) or {} for state in (old, new)]
        if "sheet" not in views[1]:
            return []
        beside = [{name: view.get(name, []) for name in BESIDE_THE_SHEET} for view in views]
        return self._of_sheet(key, "", views[1]["system"], [view.get("sheet", {}) for view in views], beside)

    def _of_sheet(self, key: Key, name: str, game: str, sheets: Sequence[Json], beside: Sequence[Json]) -> list[Moved]:
        return self._told(key, name, self._differ(game, "sheet"), *sheets) + self._values(key, name, *beside)

    def _duel(self, key: Key, old: DuelState | None, new: DuelState | None, *, is_alone: bool) -> Iterator[Moved]:
        was, becomes = (state and self._redactor.duel(state) for state in (old, new))
        if shown := becomes or was:
            one, *other = (self._names.get(fighter, ABSENT) for fighter in shown["characters"])
            title = _DUEL.fill(self._language, {"one": one, "other": other})
            if was and becomes:
                differ = replace(self._differ(shown["system"], "duel"), keeps_subject=not is_alone)
                yield from self._labelled(key, "Duel" if is_alone else title, differ, was, becomes)
            else:
                yield self._whole(key, _DUEL_COMES if becomes else _DUEL_GOES, title)

    def _scene(self, key: Key, old: SceneState | None, new: SceneState | None) -> Iterator[Moved]:
        was, becomes = (state if state and state.live else SceneState() for state in (old, new))
        titles = self._redactor.viewer.mask([was.title, becomes.title])
        if key.id != INTERLUDE and titles[0] != titles[1]:
            for template, title in zip((_SCENE_GOES, _SCENE_COMES), titles, strict=True):
                if title:
                    ends = (title, "") if template is _SCENE_GOES else ("", title)
                    yield self._sentence(key, template, title, Change("", _SCENE[self._language], *ends))
        for game in sorted({*was.systems, *becomes.systems}):
            blank = self._games.needed(game).scene()
            sides = (self._redactor.value(scene.systems.get(game, blank)) for scene in (was, becomes))
            yield from self._labelled(key, "", self._differ(game, "scene"), *sides)
        yield from self._turns(key, was.turns, becomes.turns)

    def _turns(self, key: Key, *orders: TurnOrder | None) -> list[Moved]:
        """A row for each participant that comes, goes or has another value, and else one for their order."""
        is_in_play, is_on_stage = self._names.__contains__, self._on_stage.__contains__
        shown = [self._redactor.turns(order, is_in_play, is_on_stage) or {} for order in orders]
        listed = [{each["id"]: each for each in side.get("participants", ())} for side in shown]
        values = [{who: each.get("value", True) for who, each in side.items()} for side in listed]
        names = {who: each["name"] for side in listed for who, each in side.items() if "name" in each}
        sides = [
            {"turns": side | {"participants": own} | ({"order": list(own)} if values[0] == values[1] else {})}
            for side, own in zip(shown, values, strict=True)
        ]
        formatter = ValueFormatter(self._games.words(None), self._language, {**self._names, **names})
        return self._told(key, "", Differ(formatter, _CORE_WORDINGS, "core"), *sides)

    def _play(self, key: Key, old: PlayState, new: PlayState) -> Iterator[Moved]:
        yield from self._values(key, "", self._tracker(old), self._tracker(new))
        for game in sorted(old.systems.keys() & new.systems.keys()):
            sides = (self._redactor.value(play.systems[game]) for play in (old, new))
            yield from self._labelled(key, "", self._differ(game, "shared"), *sides)

    def _tracker(self, play: PlayState) -> Json:
        requests = {}
        for key, request in play.requests.items():
            if shown := self._redactor.request(request, self._games):
                asked = {"type": request.type, "waiting": _without_ids(shown["waiting"], self._names)}
                words = self._games.words(self._games.game_of(request.type).key)
                requests[key] = _REQUEST.fill(self._language, asked, words, self._names)
        return {
            "session": play.session and self._redactor.viewer.mask(play.session.title),
            "request": requests,
            "extras": self._redactor.clocks(play),
            "tables": list(self._redactor.own_tables(play).values()),
        }

    def _differ(self, game: str | None, root: str, members: Iterable[str] = ()) -> Differ:
        """An erased name reads as a character's, but for those `members`."""
        stored, language = self._stored_names, self._language
        people = {member: member_name(stored[member], language) for member in members if member in stored}
        formatter = ValueFormatter(self._games.words(game), language, ChainMap(people, self._names))
        return Differ(formatter, self._games.needed(game).wordings if game else _CORE_WORDINGS, root)

    def _labelled(self, key: Key, subject: str, differ: Differ, old: Json, new: Json) -> list[Moved]:
        """A field that the game has no label for is internal, and is not shown."""
        words = differ.formatter.words

        def told(value: Any) -> Any:
            if isinstance(value, dict):
                known = (name for name in value if name in words or name in self._names or ID.fullmatch(name))
                return {name: told(value[name]) for name in known}
            return [told(item) for item in value] if isinstance(value, list) else value

        return self._told(key, subject, differ, told(old), told(new))

    def _values(self, key: Key, subject: str, old: Json, new: Json) -> list[Moved]:
        return self._told(key, subject, self._differ(None, "core"), old, new)

    def _told(self, key: Key, subject: str, differ: Differ, old: Json, new: Json) -> list[Moved]:
        language, found = self._language, []
        old, new = (_without_ids(side, differ.formatter.names) for side in (old, new))
        for path, before, after, stored in differ.between(subject, old, new):
            change = Change(*(readable(part, language) for part in stored))
            said = {"subject": change.subject, "label": change.label, "before": change.was or ABSENT}
            ends = (change.becomes or ABSENT, _BY_THE_DICE)
            text, open_ended = (_VALUE.fill(language, said | {"after": end}) for end in ends)
            found.append(Moved(key, path, change, _PLACE.fill(language, said), text, open_ended, before, after))
        return found

    def _whole(self, key: Key, fate: _Fate, subject: str) -> Moved:
        return self._sentence(key, fate.text, subject, Change(subject, fate.label[self._language]))

    def _sentence(self, key: Key, template: Text, subject: str, change: Change) -> Moved:
        text = template.fill(self._language, {"subject": readable(subject, self._language)})
        change = Change(*(readable(part, self._language) for part in change))
        return Moved(key, (), change, subject, text, f"{text} ({_BY_THE_DICE[self._language]})")


def _without_ids(value: Any, names: Mapping[str, str]) -> Any:
    """An id that is nobody's would mean nothing to a reader."""

    def is_bare(item: object) -> bool:
        return isinstance(item, str) and item not in names and bool(ID.fullmatch(item))

    if isinstance(value, dict):
        return {name: _without_ids(item, names) for name, item in value.items() if not is_bare(item)}
    if isinstance(value, list):
        return [_without_ids(item, names) for item in value if not is_bare(item)]
    return value


def _members_in(characters: Iterable[Json]) -> list[str]:
    return [each[field] for each in characters for field in ("owner", "lent_by") if field in each]


def _approval(character: Json) -> Json:
    """In one word. The state of an approved sheet says nothing of it."""
    return {"review": character["review"]["status"] if "review" in character else "approved"}
