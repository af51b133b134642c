"""The range of entries that an amendment must consider, and which command now occupies each place in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from greffier_domain import limits
from greffier_domain.events import Event
from greffier_domain.journal.amending import Occupant, PlayedCommand, Retold, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History, marks_made_by, sight_now
from greffier_domain.journal.versions import rules_have_changed, version_key, version_of
from greffier_domain.journal.world import fold
from greffier_domain.refusals import Refusal
from greffier_domain.state import REGISTER, Contest, Register, Sight, State, States
from greffier_domain.support.caching import cached_property
from greffier_domain.support.keys import Key
from greffier_domain.text import Text

TOO_FAR_BACK = Refusal(
    "too_far_back",
    Text(
        "L’entrée n° {entry} est trop ancienne : on remonte de {limit} entrées au plus. Modifiez les fiches.",
        "Entry {entry} is too far back: the limit is {limit} entries. Edit the sheets instead.",
    ),
)
EMPTY = Occupant(shown=0, stored_in=0)


def _require_within(limit: int, history: History, seq: int) -> None:
    if history.seq - seq > limit:
        raise TOO_FAR_BACK(entry=seq, limit=limit)


class Timeline:
    """Entries from `start` to the head, where no amendment among them reaches back before `start`.

    That is what makes the state stored just before `start` the state that the standing entries give.
    """

    def __init__(self, history: History, target: int) -> None:
        _require_within(limits.UNDO_DISTANCE_ENTRIES, history, target)
        self.entries: dict[int, Entry] = {}
        self.start, reach = history.seq + 1, target
        while reach < self.start:
            _require_within(limits.UNDO_WINDOW_ENTRIES, history, reach)
            earlier, self.start = history.entries(reach, self.start - 1), reach
            for entry in earlier:
                self.entries[entry.seq] = entry
                if amendment := amendment_of(entry):
                    reach = min(reach, amendment.reach)
        self.history = history
        self.target = self.entries[target]
        self.places = range(self.start, history.seq + 1)
        self.games = history.games
        self.base = history.world(self.start - 1)
        self.occupants: dict[int, Occupant] = {}
        self.retold: dict[int, Retold] = {}
        """For each entry that amendments have retold, how it reads now."""
        self.has_every_diff = True
        self._sights: dict[int, Sight] = {}
        for entry in self:
            self._note_amendment(entry)
        self._upgrades = [(entry.seq, entry.versions) for entry in self if entry.versions]

    def __iter__(self) -> Iterator[Entry]:
        return (self.entries[place] for place in self.places)

    def extend(self, history: History) -> bool:
        """Add the entries appended since. False, with nothing changed, if they affect the entries already here."""
        end = self.places.stop
        new = list(history.entries(end, history.seq))
        if (
            history.seq - self.target.seq > limits.UNDO_DISTANCE_ENTRIES
            or history.seq - self.start > limits.UNDO_WINDOW_ENTRIES
            or any(entry.erases or entry.versions or min(marks_made_by(entry), default=end) < end for entry in new)
        ):
            return False
        for entry in new:
            fold(self.at_head, entry.loaded_events)
            self.entries[entry.seq] = entry
            self._note_amendment(entry)
        self.history, self.places = history, range(self.start, history.seq + 1)
        return True

    @cached_property
    def at_head(self) -> dict[Key, State]:
        """The states at the latest entry, including characters, scenes and duels that ended within the timeline."""
        states = dict(self.base.states)
        for entry in self:
            fold(states, entry.loaded_events)
        return states

    def sight(self, seq: int) -> Sight:
        """Who may see an entry now."""
        if seq not in self._sights:
            entry = self.entries[seq]
            self._sights[seq] = sight_now(entry.sight, self.history.marks(seq) if entry.visibility != "public" else ())
        return self._sights[seq]

    def settled_by_target(self) -> dict[str, Contest]:
        """The contests that the target closed."""
        states: dict[Key, State] = {REGISTER: self.base.register}
        for seq in range(self.start, self.target.seq):
            fold(states, (event for event in self.entries[seq].loaded_events if event.on == REGISTER))
        before = cast(Register, states[REGISTER])
        after = cast(Register, self.target.loaded_events[0].evolve(before))
        return {key: contest for key, contest in before.contests.items() if key not in after.contests}

    def undo_chain(self) -> list[int]:
        """The target; if it is an undo, the entry that it undid; and so on."""
        chain = [self.target.seq]
        while (entry := self.entries.get(chain[-1])) and (found := amendment_of(entry)) and found.kind == "undo":
            chain.append(found.entry)
        return chain

    def occupants_before(self, seq: int) -> dict[int, Occupant]:
        """What occupied each amended place just before entry `seq`."""
        amendments = (amendment_of(entry) for entry in self if entry.seq < seq)
        return {revision.seq: revision.after for found in amendments if found for revision in found.revisions}

    def occupant(self, place: int, changes: Mapping[int, Occupant] | None = None) -> Occupant:
        changed = changes.get(place) if changes else None
        return changed or self.occupants.get(place) or Occupant(shown=place, stored_in=place)

    def is_permanent(self, place: int) -> bool:
        """Whether the entry is outside undo, as joining, options and contests are."""
        entry = self.entries[place]
        return not entry.games.command(entry.command.type).undoable

    def played_at(self, place: int, occupant: Occupant) -> PlayedCommand | None:
        """The command in force at a place. An undo has none, and a correction's is in its target's place."""
        if occupant == EMPTY or self.is_permanent(place):
            return None
        holder = self.entries[occupant.stored_in]
        if amendment := amendment_of(holder):
            return next((played for played in amendment.steps if played.place == place), None)
        return PlayedCommand.of(holder)

    def events(self, place: int, occupant: Occupant) -> Sequence[Event]:
        """The recorded events of the command in force at a place."""
        entry = self.entries[place]
        if self.is_permanent(place) or (occupant.stored_in == place and not amendment_of(entry)):
            return entry.loaded_events
        played = self.played_at(place, occupant)
        return played.loaded_events(self.games) if played else ()

    def is_under_older_rules(self, played: PlayedCommand, stored_in: int, states: States) -> bool:
        """Whether the rules of a command have changed since the entry that stores it."""
        versions = self._versions_at(stored_in)
        versions[version_key(self.games.game_of(played.rule))] = played.rules_version
        enabled = cast(Register, states[REGISTER]).rulings
        return rules_have_changed(self.games, versions, enabled, played.type, played.rule, played.args)

    def core_version_at(self, seq: int) -> int:
        return version_of(self.games.core, self._versions_at(seq))

    def _versions_at(self, seq: int) -> dict[str, int]:
        versions = dict(self.base.versions)
        for since, upgrades in self._upgrades:
            versions |= upgrades if since <= seq else {}
        return versions

    def _note_amendment(self, entry: Entry) -> None:
        if amendment := amendment_of(entry):
            self.occupants.update({revision.seq: revision.after for revision in amendment.revisions})
            if amendment.account:
                self.retold.update({retold.seq: retold for retold in amendment.account.retold})
            else:
                self.has_every_diff = False
