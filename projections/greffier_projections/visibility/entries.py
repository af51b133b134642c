"""The parts of an entry that depend on who reads it, as it was told and as it now stands."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import orjson

from greffier_domain.commands.characters import CharacterCreated, CharacterUpdated, CreateCharacter, UpdateCharacter
from greffier_domain.commands.extras import ExtraAdded, ExtraSet
from greffier_domain.dice import Die
from greffier_domain.events import Event, Roll
from greffier_domain.journal.amending import (
    Amended,
    EntryMasked,
    EntryUnmasked,
    PlayedCommand,
    Restored,
    Retold,
    Revision,
    amendment_of,
    newly_cut_short,
)
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.games import Games
from greffier_domain.journal.history import Mark, diff_of, stands
from greffier_domain.state import Caution, system_of
from greffier_domain.support.keys import Key
from greffier_domain.support.merge import Json
from greffier_domain.values import upcast
from greffier_projections.visibility.redaction import redact, redact_args
from greffier_projections.visibility.viewer import GM, Viewer

_SEQ_LISTS = ("undone", "restored", "drop", "keep")
DISGUISES: Mapping[type[Event], type[Event]] = {ExtraAdded: ExtraSet}
"""On a hidden sheet, players get one kind as another: whether it already had an extra of that name is a secret too."""


@dataclass(slots=True)
class SeenEvent:
    kind: type[Event]
    system: str | None
    on: Key
    data: Json
    author: str


@dataclass(slots=True)
class SeenOutcome:
    events: list[SeenEvent]
    result: Json
    names: Mapping[str, str]


@dataclass(slots=True)
class SeenCarried:
    """A later entry that an amendment carried over."""

    seq: int
    rule: str
    dice: Sequence[Die]
    outcome: SeenOutcome


@dataclass(slots=True)
class Seen:
    """Everything that tells an entry starts from this."""

    args: Json
    dice: Sequence[Die]
    first: SeenOutcome
    now: SeenOutcome
    """`first` itself, unless an amendment has since moved something that the viewer sees."""
    retold_by: int | None = None
    carried: Sequence[SeenCarried] = ()
    cut_short: Sequence[tuple[Caution, Mapping[str, str]]] = ()
    """For an amendment: what later entries now leave unfinished, each with the names in it."""
    is_whole: bool = True
    """False for the bare ruling on a contest."""


def disclose(entry: Entry, viewer: Viewer, marks: Sequence[Mark] = ()) -> Seen | None:
    """None if the viewer gets only a placeholder."""
    if not viewer.sees_entry(entry, marks):
        return _ruling(entry, viewer) if viewer.is_told_ruling(entry) else None
    lens = _Lens.of(entry, viewer)
    if amendment := amendment_of(entry):
        seen = _amendment(entry, amendment, lens, set(changed_by(entry, viewer, marks)))
    else:
        stored = zip(entry.loaded_events, entry.event_data, strict=True)
        events = [lens.event(event, data, entry.author) for event, data in stored if lens.shows(event)]
        first = SeenOutcome(events, lens.result(entry.rule, entry.result, events), lens.names)
        seen = Seen(lens.args(entry), entry.dice, first, first)
    return _as_it_stands(seen, entry, lens, marks) if marks and stands(entry.seq, marks) else seen


@dataclass(slots=True)
class _Lens:
    """One viewer, and the secrets that one entry involves."""

    viewer: Viewer
    games: Games
    names: Mapping[str, str]
    hidden: Sequence[str] = ()
    aliases: Mapping[str, str] | None = None

    @classmethod
    def of(cls, entry: Entry, viewer: Viewer) -> "_Lens":
        if viewer.is_staff:
            return cls(viewer, entry.games, entry.names)
        viewer, names = viewer.within(entry.seq), entry.names | entry.aliases if entry.aliases else entry.names
        return cls(viewer, entry.games, viewer.mask(names), entry.hidden, entry.aliases)

    def widened(self, retold: Retold) -> "_Lens":
        """Decided again, an entry may involve someone that it did not."""
        mentions, viewer = retold.mentions, self.viewer
        if viewer.is_staff:
            return replace(self, names={**mentions.names, **self.names})
        names = {**viewer.mask(mentions.names | (mentions.aliases or {})), **self.names}
        return replace(self, names=names, hidden=(*self.hidden, *mentions.hidden))

    def args(self, entry: Entry) -> Json:
        command, args = entry.command.type, entry.command.args
        if self.hidden:
            args = redact_args(self.games.command(command), args, self.hidden, always=True)
        if self.aliases and "name" in args and command in (CreateCharacter.type, UpdateCharacter.type):
            args = {**args, "name": next(iter(self.aliases.values()))}
            if command == UpdateCharacter.type:
                del args["name"]
        return self.viewer.mask(args)

    def shows(self, event: Event) -> bool:
        return not (self.hidden and event.is_for_gm_only())

    def event(self, event: Event, data: Json, author: str) -> SeenEvent:
        kind = event.__class__
        if self.hidden:
            data = redact(event, self.hidden, sealed=kind.sealed)
        elif kind.sealed:
            data = {name: value for name, value in data.items() if name not in kind.sealed}
        if kind in DISGUISES and event.on.id in self.hidden:
            kind = DISGUISES[kind]
        if self.hidden and isinstance(event, CharacterCreated | CharacterUpdated):
            data.pop("name", None)
            if self._renames(event):
                data["name"] = self.names[event.character]
        return SeenEvent(kind, system_of(kind) or None, event.on, self.viewer.mask(data), author)

    def events(self, events: Iterable[Event], author: str) -> list[SeenEvent]:
        return [self.event(event, event.dump(), author) for event in events if self.shows(event)]

    def result(self, rule: str, result: Json, events: Iterable[SeenEvent] = ()) -> Json:
        kind = self.games.command(rule).returns
        if not self.hidden:
            return self.viewer.mask(upcast(kind, result, whole=True))
        roll = next((event.data for event in events if issubclass(event.kind, Roll)), {})
        repeated = {name: roll[name] for name in sorted(kind.repeats) if name in roll and name in result}
        return self.viewer.mask(redact(kind.load(result, self.games), self.hidden, always=True)) | repeated

    def outcome(self, played: PlayedCommand, author: str) -> SeenOutcome:
        """A command that a GM decides again is still its member's, unless they have left the table."""
        events = self.events(played.loaded_events(self.games), played.member if played.member in self.names else author)
        return SeenOutcome(events, self.result(played.rule, played.result, events), self.names)

    def _renames(self, event: CharacterCreated | CharacterUpdated) -> bool:
        """Players are not told that a name is an alias, nor that it changed offstage or behind an alias, nor that of
        one who has left."""
        if isinstance(event, CharacterUpdated):
            is_behind_an_alias = event.character in (self.aliases or ()) and not event.alias
            if event.offstage is False or is_behind_an_alias:
                return False
        return event.character in self.names and bool(event.name or event.alias or getattr(event, "unaliased", None))


def _amendment(entry: Entry, amendment: Amended, lens: _Lens, known: set[int]) -> Seen:
    def among_known(data: Json) -> Json:
        return {name: [seq for seq in data[name] if seq in known] for name in _SEQ_LISTS if data.get(name) is not None}

    act = lens.event(amendment, entry.event_data[0], entry.author)
    outcome = lens.outcome(amendment.outcome, entry.author) if amendment.outcome else SeenOutcome([], {}, lens.names)
    restored = [event for event in entry.loaded_events if isinstance(event, Restored) and lens.viewer.is_staff]
    events = [
        replace(act, data=act.data | amendment.text_values()),
        *outcome.events,
        *lens.events(restored, entry.author),
    ]
    first = SeenOutcome(events, outcome.result | among_known(entry.result), lens.names)
    carried = [
        SeenCarried(played.place, played.rule, played.dice, lens.outcome(played, entry.author))
        for played in amendment.carried
        if played.place in known and lens.viewer.sees(played.sight)
    ]
    args, cut_short = lens.args(entry), list(_newly_cut_short(amendment, lens))
    return Seen(args | among_known(args), entry.dice, first, first, carried=carried, cut_short=cut_short)


def _newly_cut_short(amendment: Amended, lens: _Lens) -> Iterator[tuple[Caution, Mapping[str, str]]]:
    for retold in amendment.account.retold if amendment.account else ():
        if "cut_short" in retold.result and lens.viewer.sees(retold.sight) and _may_read(retold, lens.viewer):
            widened = lens.widened(retold)
            was, now = (widened.result(retold.rule, result) for result in (retold.was, retold.result))
            yield from ((caution, widened.names) for caution in newly_cut_short(was, now))


def _ruling(entry: Entry, viewer: Viewer) -> Seen:
    viewer, event = viewer.within(entry.seq), entry.loaded_events[0]
    said = viewer.mask({name: entry.event_data[0][name] for name in ("entry", "reason")})
    names = viewer.mask({key: entry.names[key] for key in (entry.author, entry.member)})
    ruling = SeenOutcome([SeenEvent(event.__class__, None, event.on, said, entry.author)], {}, names)
    return Seen(said, (), ruling, ruling, is_whole=False)


def _as_it_stands(seen: Seen, entry: Entry, lens: _Lens, marks: Sequence[Mark]) -> Seen:
    def told(retold: Retold) -> SeenOutcome:
        widened, first = lens.widened(retold), seen.first
        events, is_amendment = first.events, amendment_of(entry) is not None
        if retold.events is not None:
            author = next((event.author for event in events[is_amendment:]), entry.author)
            events = [*events[:is_amendment], *widened.events(map(entry.games.event, retold.events), author)]
        result = widened.result(retold.rule, retold.result, events)
        if is_amendment:
            result = result | {name: first.result[name] for name in _SEQ_LISTS if name in first.result}
        return SeenOutcome(events, result, widened.names)

    def alike(one: SeenOutcome, other: SeenOutcome) -> bool:
        return (one.events, one.result) == (other.events, other.result)

    retellings = [(mark.by, mark.retold) for mark in marks if mark.retold and _may_read(mark.retold, lens.viewer)]
    if not retellings or alike(now := told(retellings[-1][1]), seen.first):
        return seen
    # An amendment that moved only what is hidden from the viewer must not be named.
    *_, (by, _) = takewhile(lambda retelling: alike(told(retelling[1]), now), reversed(retellings))
    return replace(seen, now=now, retold_by=by)


def _may_read(retold: Retold, viewer: Viewer) -> bool:
    return viewer.is_staff or not retold.mentions.offstage


def changed_by(entry: Entry, viewer: Viewer, marks: Sequence[Mark] = ()) -> list[int]:
    """The earlier entries, among those that the viewer sees, that now read differently."""
    if amendment := amendment_of(entry):
        revised = {revision.seq for revision in amendment.revisions if _is_told_of(revision, viewer)}
        diff = diff_of(entry, marks)
        carried = {revision.after.shown for revision in amendment.revisions}
        retold = diff.retold if diff else ()
        return sorted(revised.union(each.seq for each in retold if _shows(each, viewer, entry.games, carried)))
    if entry.erases:
        return [erased.seq for erased in entry.erases if viewer.sees(erased.sight)]
    if changes_words(entry):
        return [entry.command.args["entry"]] if viewer.sees(entry.sight) else []
    return [entry.command.args["entry"]] if entry.command.type == "reveal" else []


def _is_told_of(revision: Revision, viewer: Viewer) -> bool:
    """Whoever rolled blind may contest that roll, and so learns whether it stands."""
    is_own = revision.author == viewer.id and (revision.strikes_out or revision.restores)
    return is_own or viewer.sees(revision.sight)


def may_change_others(entry: Entry) -> bool:
    """If not, `changed_by` gives nothing, whatever the marks."""
    return bool(amendment_of(entry) or changed_by(entry, GM))


def _shows(retold: Retold, viewer: Viewer, games: Games, carried: Container[int]) -> bool:
    if viewer.is_staff or not (viewer.sees(retold.sight) and _may_read(retold, viewer)):
        return viewer.is_staff
    lens = _Lens(viewer, games, {}, retold.mentions.hidden)
    return retold.seq in carried or lens.result(retold.rule, retold.result) != lens.result(retold.rule, retold.was)


def changes_words(entry: Entry) -> bool:
    """Whether any earlier entry, or any part of the state, may now read with other words."""
    first = entry.loaded_events[0] if entry.events else None
    return bool(entry.erases) or isinstance(first, EntryMasked | EntryUnmasked)


def sees_stored_line(entry: Entry, viewer: Viewer, marks: Sequence[Mark]) -> bool:
    """Whether the line holds nothing more than the viewer is shown."""
    return viewer.is_staff or (
        viewer.sees_entry(entry, marks)
        and not entry.hidden
        and not any(event.sealed for event in entry.loaded_events)
        and all(viewer.sees(erased.sight) for erased in entry.erases or ())
        and viewer.within(entry.seq).mask(stored := orjson.loads(entry.line)) == stored
    )
