"""Who sees what. Every exit passes through here: state, entries, logs, statistics, odds and errors.

Three things are secret. An entry may be private or blind, and then reaches others as a placeholder. A character
may be hidden, and then a value that names it keeps only its `Overt` fields, so a new field is withheld by default.
And the words of a masked entry are for GMs alone, wherever they appear.
"""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any, TypeVar, cast

import orjson

from greffier_domain.dice import Die
from greffier_domain.events import Event
from greffier_domain.games import Games
from greffier_domain.journal.amending import EntryMasked, EntryUnmasked, Restored, Step, amendment_of
from greffier_domain.journal.clerk import Preview
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import Mark, sight_now
from greffier_domain.journal.world import World
from greffier_domain.keys import Key
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.rules import Command, Odds
from greffier_domain.state import PLAY, REGISTER, CharacterState, Contest, Register, Request, Sight, system_of
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import OVERT, Value, tidied, upcast

T = TypeVar("T")

MASK = "[…]"
_STRUCTURAL = re.compile(r"[0-9a-f]{16}|gm|player|spectator|public|private|blind|challenged|open|ended|fr|en")
"""Like a game's key, these are never masked: clients need them, and they offend nobody."""
WITHHELD = Refusal(
    "refused",
    Text(
        "Les règles s’y opposent, pour une raison liée à une fiche cachée. Voyez avec le MJ.",
        "The rules refuse this, for a reason that involves a hidden sheet. Ask the GM.",
    ),
)


@dataclass(frozen=True, slots=True)
class Viewer:
    id: str
    member: str
    """Whose secrets they may read: their own, or a bot's sponsor's."""
    is_gm: bool
    masked: frozenset[str] = frozenset()

    @classmethod
    def of(cls, register: Register, member: str) -> "Viewer":
        found = register.members[member]
        return cls(member, found.sponsor or member, found.role == "gm").under(register)

    def under(self, register: Register) -> "Viewer":
        """The same viewer, with the masks of that moment."""
        if self.is_gm or not (register.masks or self.masked):
            return self
        words = frozenset(chain.from_iterable(register.masks.values())).difference(register.rulings)
        return replace(self, masked=frozenset(word for word in words if not _STRUCTURAL.fullmatch(word)))

    def mask(self, data: T) -> T:
        """JSON, or one text, without the words that are masked."""
        return cast(T, _masked(data, self.masked)) if self.masked else data

    def sees(self, sight: Sight) -> bool:
        return self.is_gm or sight.visibility == "public" or sight.audience == self.member

    def sees_entry(self, entry: Entry, marks: Sequence[Mark] = ()) -> bool:
        return self.is_gm or entry.visibility == "public" or self.sees(sight_now(entry.sight, marks))

    def sees_sheet(self, character: CharacterState) -> bool:
        return self.is_gm or not character.hidden

    def sees_contest(self, contest: Contest) -> bool:
        return self.is_gm or contest.visibility == "public" or contest.member == self.member

    def sees_request(self, request: Request, world: World) -> bool:
        """Even a blind roll has to be asked of someone."""
        asked = (world.character(character) for character in request.characters)
        return self.is_gm or request.visibility == "public" or any(c and c.owner == self.member for c in asked)

    def hidden_in(self, world: World) -> Container[str]:
        return () if self.is_gm else _HiddenCharacters(world)


def _masked(data: object, words: frozenset[str]) -> object:
    if isinstance(data, dict):
        return {name: _masked(value, words) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [_masked(item, words) for item in data]
    return MASK if isinstance(data, str) and tidied(data) in words else data


GM = Viewer("", "", is_gm=True)
STRANGER = Viewer("", "", is_gm=False)


@dataclass(frozen=True, slots=True)
class _HiddenCharacters:
    world: World

    def __contains__(self, character: object) -> bool:
        found = self.world.character(str(character))
        return found is not None and found.hidden


def audiences(entry: Entry, before: World, after: World) -> int:
    """How many different things viewers get from a new entry: 1, 2 (GMs and the rest), or 0 for one each."""
    keys = {record.on for record in entry.events}
    if entry.visibility != "public" or PLAY in keys or REGISTER in keys or changes_sight(keys, before, after):
        return 0
    return 2 if entry.hidden or after.register.masks or not all(key.kind == "character" for key in keys) else 1


def changes_sight(keys: Iterable[Key], before: World, after: World) -> bool:
    """Whether a character changed hands or secrecy, which alters how requests, scenes and duels read."""
    states = ((before.states.get(key), after.states.get(key)) for key in keys)
    return any(old is not new and _secrecy(old) != _secrecy(new) for old, new in states)


def _secrecy(state: object) -> tuple[bool, str | None] | None:
    return (state.hidden, state.owner) if isinstance(state, CharacterState) else None


def redact(value: Value, hidden: Container[str], *, always: bool = False, sealed: Container[str] = ()) -> Json:
    """A value's fields, without those that could betray a hidden character that it names."""
    data = value.dump()
    if not hidden and not always:
        return data
    fields = {name: getattr(value, name) for name in data if name not in sealed}
    if always or any(_names(field, hidden) for field in fields.values()):
        fields = {name: field for name, field in fields.items() if name in _overt_fields(value.__class__)}
    return {name: _redact_inside(field, data[name], hidden) for name, field in fields.items()}


def _names(field: object, hidden: Container[str]) -> bool:
    if isinstance(field, tuple):
        return any(_names(item, hidden) for item in field)
    return isinstance(field, str) and field in hidden


def _redact_inside(field: object, plain: Any, hidden: Container[str]) -> Any:
    if isinstance(field, Value):
        return redact(field, hidden)
    if isinstance(field, tuple):
        return [_redact_inside(item, dumped, hidden) for item, dumped in zip(field, plain, strict=True)]
    if isinstance(field, dict):
        return {
            key: redact(item, hidden, always=key in hidden) if isinstance(item, Value) else plain[key]
            for key, item in field.items()
            if key in plain and (isinstance(item, Value) or key not in hidden)
        }
    return plain


@cache
def _overt_fields(kind: type[Value]) -> frozenset[str]:
    return frozenset(name for name, field in kind.model_fields.items() if OVERT in field.metadata)


def redact_args(command: type[Command], args: Json, hidden: Container[str], *, always: bool = False) -> Json:
    if not hidden:
        return args
    shown = redact(command.load(args), hidden, always=always)
    return {name: value for name, value in shown.items() if name in args}


@dataclass(frozen=True, slots=True)
class SeenEvent:
    kind: type[Event]
    system: str | None
    on: Key
    data: Json
    author: str


@dataclass(frozen=True, slots=True)
class SeenStep:
    """A later entry that a correction carried over."""

    seq: int
    rule: str
    dice: Sequence[Die]
    events: list[SeenEvent]
    result: Json


@dataclass(frozen=True, slots=True)
class Seen:
    """The parts of an entry that depend on the viewer. Everything that tells an entry starts from this."""

    args: Json
    events: list[SeenEvent]
    result: Json
    carried: list[SeenStep]
    names: Mapping[str, str]


def disclose(entry: Entry, viewer: Viewer) -> Seen:
    """For an entry that the viewer sees."""
    seen = _redacted(entry, viewer)
    if not viewer.masked:
        return seen

    def masked(events: list[SeenEvent]) -> list[SeenEvent]:
        return [replace(event, data=viewer.mask(event.data)) for event in events]

    carried = [replace(step, events=masked(step.events), result=viewer.mask(step.result)) for step in seen.carried]
    return Seen(viewer.mask(seen.args), masked(seen.events), viewer.mask(seen.result), carried, viewer.mask(seen.names))


def sees_stored_line(entry: Entry, viewer: Viewer, marks: Sequence[Mark]) -> bool:
    """Whether the line holds nothing more than the viewer is shown."""
    return viewer.is_gm or (
        viewer.sees_entry(entry, marks)
        and not entry.hidden
        and not any(event.sealed for event in entry.loaded_events)
        and all(viewer.sees(erased.sight) for erased in entry.erases or ())
        and viewer.mask(stored := orjson.loads(entry.line)) == stored
    )


def _redacted(entry: Entry, viewer: Viewer) -> Seen:
    hidden = () if viewer.is_gm else entry.hidden
    args = redact_args(entry.games.command(entry.command.type), entry.command.args, hidden, always=True)
    amendment = amendment_of(entry)
    recorded = zip(entry.loaded_events, entry.event_data, strict=True)
    events = [_event(event, data, entry.author, hidden) for event, data in recorded]
    if amendment is None:
        return Seen(
            args,
            events,
            _result(entry.games, entry.rule, entry.result, hidden),
            [],
            entry.names,
        )

    known = changed_by(entry, viewer)
    lists = {name: [seq for seq in entry.result[name] if seq in known] for name in _SEQ_LISTS if name in entry.result}
    outcome: Step | None = amendment.steps[0] if amendment.steps else None
    restored = [event for event in events if event.kind is Restored and viewer.is_gm]
    return Seen(
        args={**args, "drop": [seq for seq in args["drop"] if seq in known]} if args.get("drop") else args,
        events=[
            events[0],
            *(_redone(outcome, entry, hidden) if outcome else ()),
            *restored,
        ],
        result={**(_result(entry.games, outcome.rule, outcome.result, hidden) if outcome else {}), **lists},
        carried=[
            SeenStep(
                step.place,
                step.rule,
                step.dice,
                _redone(step, entry, hidden),
                _result(entry.games, step.rule, step.result, hidden),
            )
            for step in amendment.steps[1:]
            if step.place in known and viewer.sees(step.sight)
        ],
        names=entry.names,
    )


_SEQ_LISTS = ("undone", "restored")


def changed_by(entry: Entry, viewer: Viewer) -> list[int]:
    """The earlier entries, among those that the viewer sees, that now read differently."""
    if amendment := amendment_of(entry):
        return [revision.seq for revision in amendment.revisions if viewer.sees(revision.sight)]
    if entry.erases:
        return [erased.seq for erased in entry.erases if viewer.sees(erased.sight)]
    if changes_words(entry):
        return [entry.command.args["entry"]] if viewer.sees(entry.sight) else []
    return [entry.command.args["entry"]] if entry.command.type == "reveal" else []


def changes_words(entry: Entry) -> bool:
    """Whether any earlier entry, or any part of the state, may now read with other words."""
    return bool(entry.erases) or any(
        isinstance(event, EntryMasked | EntryUnmasked) for event in entry.loaded_events[:1]
    )


def _redone(step: Step, entry: Entry, hidden: Container[str]) -> list[SeenEvent]:
    """A step that a GM decides again is still its member's, unless they have left the table."""
    author = step.member if step.member in entry.names else entry.author
    return [_event(event, event.dump(), author, hidden) for event in step.loaded_events(entry.games)]


def _event(event: Event, data: Json, author: str, hidden: Container[str]) -> SeenEvent:
    kind = event.__class__
    if hidden:
        data = redact(event, hidden, sealed=kind.sealed)
    elif kind.sealed:
        data = {name: value for name, value in data.items() if name not in kind.sealed}
    return SeenEvent(kind, system_of(kind) or None, event.on, data, author)


def _result(games: Games, rule: str, result: Json, hidden: Container[str]) -> Json:
    kind = games.command(rule).returns
    return redact(kind.load(result, games), hidden, always=True) if hidden else upcast(kind, result, stored=True)


def disclose_odds(preview: Preview, viewer: Viewer) -> Odds | None:
    return None if preview.odds_read_hidden and not viewer.is_gm else preview.odds


def disclose_refusal(refused: Refused, viewer: Viewer) -> Refused:
    """A refusal that came after reading a hidden sheet might quote it, or tell of it by its mere code."""
    refused.values = viewer.mask(refused.values)
    return WITHHELD() if refused.read_hidden and not viewer.is_gm else refused
