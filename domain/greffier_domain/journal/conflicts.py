"""The flags that an entry gets under the `marked_conflicts` option.

Flags are not events: an undo compares events, and must not strike out an edit only because a duel has since reopened.
"""

from collections.abc import Iterable, Iterator

from greffier_domain.journal.amending import Amended, amendment_of
from greffier_domain.journal.deciding import Outcome
from greffier_domain.journal.entry import ConflictFlag, Conflicts, Entry, SentCommand
from greffier_domain.journal.history import games_of, history_of
from greffier_domain.state import REGISTER, CharacterState, DuelState, Register, State
from greffier_domain.support.keys import Key
from greffier_domain.table import Table

Duels = dict[str, DuelState]


def conflicts_of(sent: SentCommand, outcome: Outcome) -> Conflicts | None:
    table = outcome.table
    if not table.register.options.marked_conflicts:
        return None
    found: dict[ConflictFlag, bool]
    if target := _ruled_on(sent, outcome):
        duels = _duels(table, (record.on for record in target.events))
        was_in_a_duel = any(record.on.kind == "duel" for record in target.events)
        is_own = _whose_roll(target, table) == table.member and (bool(target.dice) or _settles_a_contest(table))
        named = [record.on.id for record in target.events] + list(target.names) if was_in_a_duel else []
        restored = _duels(table, table.changes)
        fights = _plays(table, named) or _fights_in(table, duels | restored)
        found = {"own_roll": is_own, "own_duel": fights and not is_own}
        about = {record.on.id for record in target.events if record.on.kind == "duel"}
    else:
        moved = _duels(table, table.changes)
        duels = {} if moved else _interrupted(table)
        as_staff = table.by_staff and _uses_staff_rights(sent, outcome, moved)
        found = {
            "mid_duel": bool(duels),
            "own_duel": as_staff and _fights_in(table, moved | duels),
            "own_sheet": table.by_staff and _approves_own_sheet(table),
        }
        about = set(duels)
    kinds = tuple(kind for kind, applies in found.items() if applies)
    return Conflicts(kinds=kinds, duels=tuple(sorted(about))) if kinds else None


def _ruled_on(sent: SentCommand, outcome: Outcome) -> Entry | None:
    """The entry that is amended or upheld."""
    is_amendment = bool(outcome.events) and isinstance(outcome.events[0], Amended)
    seq = sent.args.get("entry") if is_amendment or _settles_a_contest(outcome.table) else None
    return next(history_of(outcome.table).entries(seq, seq)) if seq else None


def _whose_roll(entry: Entry, table: Table) -> str:
    """A correction or a reroll is still its player's roll, although staff made it."""
    amendment = amendment_of(entry) if table.act.core_version >= 4 else None
    return amendment.outcome.member if amendment and amendment.outcome else entry.member


def _settles_a_contest(table: Table) -> bool:
    before = table.before(REGISTER)
    return isinstance(before, Register) and bool(before.contests.keys() - table.register.contests.keys())


def _duels(table: Table, keys: Iterable[Key]) -> Duels:
    """The duels among those keys, including any that the command opens or ends."""
    states = ((key, table.changes.get(key) or table.before(key)) for key in keys)
    return {key.id: state for key, state in states if isinstance(state, DuelState)}


def _interrupted(table: Table) -> Duels:
    """The open duels whose fighters are edited. One with an offstage fighter is left out, since that would tell."""
    edited = {key.id for key, state in table.changes.items() if _is_edited(table.before(key), state)}
    return {
        key.id: state
        for key, state in (table.states().items() if edited else ())
        if isinstance(state, DuelState)
        and state.status == "open"
        and edited.intersection(state.characters)
        and all(map(table.is_on_stage, state.characters))
    }


def _is_edited(before: State | None, after: State | None) -> bool:
    if not (isinstance(before, CharacterState) and isinstance(after, CharacterState)):
        return False
    if after.hidden:  # Whether its values did change is a secret, so any edit counts.
        return after.sheet is not before.sheet or after.extras is not before.extras
    return bool(after.sheet.fields_unlike(before.sheet)) or after.extras != before.extras


def _uses_staff_rights(sent: SentCommand, outcome: Outcome, moved: Duels) -> bool:
    """Whether the command needed staff's rights. Playing one's own fighter does not."""
    table, kind = outcome.table, games_of(outcome.table).command(outcome.rule)
    args = {**sent.args, **(sent.args.get("args") or {})}
    edited = [key.id for key, state in table.changes.items() if not moved and _is_edited(table.before(key), state)]
    actors = [args["character"]] if args.get("character") else edited
    is_forced = any(duel.status == "open" and not table.before(Key.duel(key)) for key, duel in moved.items())
    is_for_another = any(not _plays(table, [actor]) for actor in actors)
    return kind.role == "gm" or any(map(args.get, kind.gm_args)) or is_forced or is_for_another


def _approves_own_sheet(table: Table) -> bool:
    return any(
        before.review and not after.review and table.member in (after.owner, after.keeper)
        for before, after in _changed(table)
    )


def _changed(table: Table) -> Iterator[tuple[CharacterState, CharacterState]]:
    for key, after in table.changes.items():
        if isinstance(before := table.before(key), CharacterState) and isinstance(after, CharacterState):
            yield before, after


def _fights_in(table: Table, duels: Duels) -> bool:
    return any(_plays(table, duel.characters) for duel in duels.values())


def _plays(table: Table, characters: Iterable[str]) -> bool:
    return any(found and table.member in (found.owner, found.keeper) for found in map(table.find_character, characters))
