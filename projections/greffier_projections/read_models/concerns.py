"""The terms of the `subjects` index by which a member's digest finds the entries that concern them."""

from collections.abc import Iterable, Iterator

from greffier_domain.commands.disputes import EntryUpheld
from greffier_domain.events import DuelOpening
from greffier_domain.journal.amending import Restored, amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.state import CharacterState, DuelState
from greffier_projections.read_models.model import Cells, Past
from greffier_projections.read_models.postings import DIRECTORY, Clause, any_of


def ever_owned(cells: Cells, member: str) -> set[str]:
    return _after(cells, f"owns:{member}:")


def ever_fought(cells: Cells, character: str) -> set[str]:
    return _after(cells, f"fights:{character}:")


def amending(cells: Cells, members: Iterable[str]) -> Clause:
    return any_of(cells, *(f"amends:{member}" for member in members))


def ruling_on(cells: Cells, seq: int) -> Clause:
    return any_of(cells, f"rules on:{seq}")


def players_of(entry: Entry) -> set[str]:
    """Whose roll it is. A correction or a reroll is not the roll of the GM who made it."""
    amendment = amendment_of(entry)
    return {amendment.outcome.member} if amendment and amendment.outcome else {entry.author, entry.member}


def ownership(character: str, *states: CharacterState | None) -> Iterator[str]:
    owners = [state and state.owner for state in states]
    return (f"owns:{owner}:{character}" for owner in owners if owner and len(set(owners)) > 1)


def concerns(entry: Entry, past: Past) -> Iterator[str]:
    for event in entry.loaded_events:
        if isinstance(event, DuelOpening | Restored) and isinstance(duel := event.evolve(None), DuelState):
            yield from (f"fights:{character}:{event.on.id}" for character in duel.characters)
        elif isinstance(event, EntryUpheld):
            yield f"rules on:{event.entry}"
    for revision in amendment.revisions if (amendment := amendment_of(entry)) else ():
        yield from (f"amends:{member}" for member in players_of(past.entry(revision.seq)))
        if revision.after.shown != revision.seq:
            yield f"rules on:{revision.seq}"


def _after(cells: Cells, prefix: str) -> set[str]:
    return {term.removeprefix(prefix) for term in cells.beginning(DIRECTORY, prefix)}
