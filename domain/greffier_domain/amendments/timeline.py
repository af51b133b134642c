"""The stretch of the journal that an undo has to think about, with what stands in it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from greffier_domain import limits
from greffier_domain.events import Event
from greffier_domain.journal.amending import Standing, Step, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.versions import rules_have_changed, version_key
from greffier_domain.refusals import Refusal
from greffier_domain.state import REGISTER, Register, States
from greffier_domain.text import Text

TOO_FAR_BACK = Refusal(
    "too_far_back",
    Text(
        "L’entrée n° {entry} est trop ancienne : on remonte de {limit} entrées au plus. Modifiez les fiches.",
        "Entry {entry} is too far back: the limit is {limit} entries. Edit the sheets instead.",
    ),
)
EMPTY = Standing(shown=0, stored_in=0)


class Timeline:
    """Entries from `start` to the head, where no amendment among them reaches back before `start`.

    That is what makes the state stored just before `start` the state that the standing entries give.
    """

    def __init__(self, history: History, target: int) -> None:
        if history.seq - target > limits.UNDO_DISTANCE_ENTRIES:
            raise TOO_FAR_BACK(entry=target, limit=limits.UNDO_DISTANCE_ENTRIES)
        self.entries: dict[int, Entry] = {}
        self.start, reach = history.seq + 1, target
        while reach < self.start:
            if history.seq - reach > limits.UNDO_WINDOW_ENTRIES:
                raise TOO_FAR_BACK(entry=reach, limit=limits.UNDO_WINDOW_ENTRIES)
            earlier, self.start = history.entries(reach, self.start - 1), reach
            for entry in earlier:
                self.entries[entry.seq] = entry
                if amendment := amendment_of(entry):
                    reach = min(reach, amendment.reach)
        self.places = range(self.start, history.seq + 1)
        self.games = history.games
        self.base = history.world(self.start - 1)
        self.standings = self.standings_before(history.seq + 1)
        self._upgrades = [(entry.seq, entry.versions) for entry in self if entry.versions]

    def __iter__(self) -> Iterator[Entry]:
        return (self.entries[place] for place in self.places)

    def standings_before(self, seq: int) -> dict[int, Standing]:
        """Of the places that had been amended by then."""
        amendments = (amendment_of(entry) for entry in self if entry.seq < seq)
        return {revision.seq: revision.after for found in amendments if found for revision in found.revisions}

    def standing(self, place: int, changes: Mapping[int, Standing] | None = None) -> Standing:
        changed = changes.get(place) if changes else None
        return changed or self.standings.get(place) or Standing(shown=place, stored_in=place)

    def is_permanent(self, place: int) -> bool:
        """Joining, options and contests stay whatever is undone."""
        entry = self.entries[place]
        return not entry.games.command(entry.command.type).undoable

    def step(self, place: int, standing: Standing) -> Step | None:
        """The step in force at a place. An undo has none, and a correction's sits in the old place."""
        if standing == EMPTY or self.is_permanent(place):
            return None
        holder = self.entries[standing.stored_in]
        if amendment := amendment_of(holder):
            return next((step for step in amendment.steps if step.place == place), None)
        return Step.of(holder)

    def events(self, place: int, standing: Standing) -> Sequence[Event]:
        """What a place does to the state, as it was recorded."""
        entry = self.entries[place]
        if self.is_permanent(place) or (standing.stored_in == place and not amendment_of(entry)):
            return entry.loaded_events
        step = self.step(place, standing)
        return step.loaded_events(self.games) if step else ()

    def is_under_older_rules(self, step: Step, stored_in: int, states: States) -> bool:
        """Whether the rules of a step have changed since the entry that stores it."""
        versions = dict(self.base.versions)
        for seq, upgrades in self._upgrades:
            versions |= upgrades if seq <= stored_in else {}
        versions[version_key(self.games.game_of(step.rule))] = step.rules_version
        played = cast(Register, states[REGISTER]).rulings
        return rules_have_changed(self.games, versions, played, step.type, step.rule, step.args)
