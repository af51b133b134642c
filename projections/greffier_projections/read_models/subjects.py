"""What each entry is about: its types, its author, the characters and duels that it names, the values it changes."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import orjson

from greffier_domain.commands.disputes import EntryUpheld
from greffier_domain.commands.sessions import EndSession, SessionStarted, StartSession, Summarise
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import is_about_a_session
from greffier_domain.state import CharacterState
from greffier_domain.support.keys import Key
from greffier_projections.read_models.concerns import concerns, ownership
from greffier_projections.read_models.model import AMENDS, Cell, Cells, Changes, Past, ReadModel
from greffier_projections.read_models.postings import DIRECTORY, Clause, any_of, block_of, merge_postings, postings
from greffier_projections.views.filters import AMENDMENTS_FOLLOWED, Filters, ids_in
from greffier_projections.views.roles import MOVED_BY, Roles
from greffier_projections.views.sheet_history import Field, Moment
from greffier_projections.visibility import DISGUISES

AMENDMENT, ROLES, SESSION_BOUND = "amendment", "seating", "session bound"
LOST_BY_AN_ERASURE = ("value:",)
LOST_BY_AN_UPGRADE = ("value:", "type:")
"""Other code may show a value under another name, or an event under another type."""


def meeting(cells: Cells, filters: Filters) -> list[Clause]:
    """The index clauses for a search's filters, except those on the text and on the session."""
    wanted = (("type", filters.type), ("by", filters.author), ("about", filters.character), ("about", filters.duel))
    return [any_of(cells, f"{kind}:{value}") for kind, value in wanted if value]


def starting(cells: Cells, session: str) -> Clause:
    return any_of(cells, f"starts:{session}")


def touching(cells: Cells, character: str, field: Field | None) -> Clause:
    if field is None:
        return any_of(cells, f"on:{character}")
    return any_of(cells, f"value:{character}:", f"value:{character}:{field.watched}")


def widened(term: str) -> str:
    """A broader term, which is among the `possible_terms` of every entry that has this one."""
    return f"on:{term.split(':')[1]}" if term.startswith("value:") else term


def clues_to(term: str) -> list[bytes]:
    """Bytes to look for in raw lines. An entry with this term, or with one that begins so, holds one of them."""
    kind, _, rest = term.partition(":")
    names: Sequence[str] = {
        ROLES: MOVED_BY,
        SESSION_BOUND: (StartSession.type, EndSession.type, Summarise.type),
        AMENDMENT: (),
        "amends": (),
        "rules on": (EntryUpheld.__name__,),
        "type": (rest, *(real.__name__ for real, shown in DISGUISES.items() if shown.__name__ == rest)),
    }.get(kind, (rest.partition(":")[0],))
    of_amendments = [AMENDS] if kind in (AMENDMENT, "amends", "rules on", "about") else []
    return [*(orjson.dumps(name)[1:-1] for name in names), *of_amendments]


def possible_terms(entry: Entry, past: Past) -> set[str]:
    """Without the sheets, so with no value, and with each id that an event gives a character as its owner."""
    owners = (
        f"owns:{name}:{record.on.id}"
        for record in entry.records
        if record.on.kind == "character"
        for name in ids_in(record.data)
    )
    named = (f"about:{name}" for name in _named(entry, past))
    return {*_touched(entry), *named, *_kinds(entry), *concerns(entry, past), *owners}


def _touched(entry: Entry) -> set[str]:
    return {f"on:{record.on.id}" for record in entry.records if record.on.id}


def _forget(_: Collection[int], past: Past, cells: Cells, position: int) -> Changes:
    """An item of a list, such as an oath, is watched under its name, even by entries that do not hold it."""
    for part in range(DIRECTORY, block_of(past.head()) + 1):
        yield from ((Cell(part, term), None) for term in cells.beginning(part, "value:") if "." in term)


def _fold(entries: Sequence[Entry], past: Past, cells: Cells) -> Mapping[Cell, bytes]:
    # Rolls have ids too. Only an id that has had events of its own is worth a term.
    named = [_named(entry, past) for entry in entries]
    stored = cells.named(DIRECTORY, [f"on:{name}" for name in set[str]().union(*named)])
    known = {term.removeprefix("on:") for term in stored}

    def terms(entry: Entry, names: set[str]) -> list[str]:
        known.update([record.on.id for record in entry.records if record.on.id])
        about = [f"about:{name}" for name in names & known]
        return [*_touched(entry), *about, *_kinds(entry), *concerns(entry, past), *_values(entry, past)]

    return postings((entry.seq, terms(entry, names)) for entry, names in zip(entries, named, strict=True))


def _named(entry: Entry, past: Past, depth: int = AMENDMENTS_FOLLOWED) -> set[str]:
    names = ids_in([entry.command.args, [(record.on, record.data) for record in entry.records]])
    if entry.remarks:
        names.update(entry.remarks.duels)
    if depth and (amendment := amendment_of(entry)):
        names |= _named(past.entry(amendment.entry), past, depth - 1)
    return names


def _kinds(entry: Entry) -> list[str]:
    amendment, events = amendment_of(entry), entry.loaded_events
    terms = [f"type:{entry.command.type}", f"type:{entry.rule}", f"by:{entry.author}", f"by:{entry.member}"]
    if amendment:
        terms.append(AMENDMENT)
        events += amendment.outcome.loaded_events(entry.games) if amendment.outcome else ()
    for kind in map(type, events):
        terms += f"type:{kind.__name__}", f"type:{DISGUISES.get(kind, kind).__name__}"
    if Roles.is_moved_by(entry):
        terms.append(ROLES)
    if is_about_a_session(entry):
        terms += SESSION_BOUND, *(f"starts:{event.session}" for event in events if isinstance(event, SessionStarted))
    return terms


def _values(entry: Entry, past: Past) -> Iterator[str]:
    before, characters = dict[Key, CharacterState | None](), past.states
    for event in entry.loaded_events:
        if (key := event.on).kind == "character":
            if key not in characters:
                characters[key] = past.character(key, at=entry.seq - 1)
            before.setdefault(key, characters[key])
            characters[key] = event.evolve(characters[key])
    for key, was in before.items():
        if was and was.live and was is characters[key]:
            continue
        yield from ownership(key.id, was, characters[key])
        yield from (f"value:{key.id}:{path}" for path in Moment(was, characters[key]).paths())
        if not (characters[key] and characters[key].live):
            del characters[key]


SUBJECTS = ReadModel("subjects", _fold, merge_postings, _forget, is_index=True, forgets_too_much=True)
