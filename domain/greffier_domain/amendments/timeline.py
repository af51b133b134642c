"""The stretch of the journal that an undo has to think about, with what stands in it."""

from collections.abc import Iterator, Mapping

from greffier_domain import limits
from greffier_domain.journal.amending import Standing, Step, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.refusals import Refusal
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
                    reach = min(reach, *(revision.seq for revision in amendment.revisions))
        self.places = range(self.start, history.seq + 1)
        self._standings = {
            revision.seq: revision.after
            for entry in self
            if (amendment := amendment_of(entry))
            for revision in amendment.revisions
        }

    def __iter__(self) -> Iterator[Entry]:
        return (self.entries[place] for place in self.places)

    def standing(self, place: int, changes: Mapping[int, Standing] | None = None) -> Standing:
        changed = changes.get(place) if changes else None
        return changed or self._standings.get(place) or Standing(shown=place, stored_in=place)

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
