"""What each entry is about: its types, its author, the characters and duels that it names, the values it changes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from greffier_domain.commands.story import SessionStarted
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import bounds_a_session
from greffier_domain.keys import Key
from greffier_domain.state import CharacterState
from greffier_projections.read_models.concerns import concerns, ownership
from greffier_projections.read_models.model import Cell, Cells, Past, ReadModel
from greffier_projections.read_models.postings import DIRECTORY, Clause, any_of, merge_postings, postings
from greffier_projections.views.filters import AMENDMENTS_FOLLOWED, Filters, ids_in
from greffier_projections.views.seating import Seating
from greffier_projections.views.sheet_history import Field, Moment
from greffier_projections.visibility import DISGUISES

AMENDMENT, SEATING, SESSION_BOUND = "amendment", "seating", "session bound"


def meeting(cells: Cells, filters: Filters) -> list[Clause]:
    """For all but the text and the session."""
    wanted = (("type", filters.type), ("by", filters.author), ("about", filters.character), ("about", filters.duel))
    return [any_of(cells, f"{kind}:{value}") for kind, value in wanted if value]


def starting(cells: Cells, session: str) -> Clause:
    return any_of(cells, f"starts:{session}")


def touching(cells: Cells, character: str, field: Field | None) -> Clause:
    if field is None:
        return any_of(cells, f"on:{character}")
    return any_of(cells, f"value:{character}:", f"value:{character}:{field.watched}")


def _fold(entries: Sequence[Entry], past: Past, cells: Cells) -> Mapping[Cell, bytes]:
    # Rolls have ids too. Only an id that has had events of its own is worth a term.
    named = [set(_named(entry, past)) for entry in entries]
    known = set(cells.named(DIRECTORY, {f"on:{name}" for names in named for name in names}))
    characters: dict[Key, CharacterState | None] = {}

    def terms(entry: Entry, names: set[str]) -> Iterator[str]:
        known.update(touched := {f"on:{record.on.id}" for record in entry.records if record.on.id})
        yield from touched
        yield from (f"about:{name}" for name in names if f"on:{name}" in known)
        yield from _kinds(entry)
        yield from concerns(entry, past)
        yield from _values(entry, characters, past)

    return postings((entry.seq, terms(entry, names)) for entry, names in zip(entries, named, strict=True))


def _named(entry: Entry, past: Past, depth: int = AMENDMENTS_FOLLOWED) -> Iterator[str]:
    yield from ids_in([entry.command.args, [(record.on, record.data) for record in entry.records]])
    yield from entry.remarks.duels if entry.remarks else ()
    if depth and (amendment := amendment_of(entry)):
        yield from _named(past.entry(amendment.entry), past, depth - 1)


def _kinds(entry: Entry) -> Iterator[str]:
    amendment, events = amendment_of(entry), entry.loaded_events
    if amendment:
        yield AMENDMENT
        events += amendment.outcome.loaded_events(entry.games) if amendment.outcome else ()
    kinds = [type(event) for event in events]
    kinds += [DISGUISES[kind] for kind in kinds if kind in DISGUISES]
    yield from (f"type:{name}" for name in (entry.command.type, entry.rule, *(kind.__name__ for kind in kinds)))
    yield from (f"by:{member}" for member in (entry.author, entry.member))
    if Seating.is_moved_by(entry):
        yield SEATING
    if bounds_a_session(entry):
        yield SESSION_BOUND
        yield from (f"starts:{event.session}" for event in events if isinstance(event, SessionStarted))


def _values(entry: Entry, characters: dict[Key, Any], past: Past) -> Iterator[str]:
    before: dict[Key, CharacterState | None] = {}
    for event in entry.loaded_events:
        if (key := event.on).kind == "character":
            if key not in characters:
                characters[key] = past.character(key, at=entry.seq - 1)
            before.setdefault(key, characters[key])
            characters[key] = event.evolve(characters[key])
    for key, was in before.items():
        yield from ownership(key.id, was, characters[key])
        yield from (f"value:{key.id}:{path}" for path in Moment(was, characters[key]).paths())


SUBJECTS = ReadModel("subjects", _fold, merge_postings)
