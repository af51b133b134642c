"""Judging one entry: it is decided again under today's rules, on its own dice, and compared."""

from typing import NamedTuple

from greffier_domain.journal import recording
from greffier_domain.journal.comparing import comparable_entry
from greffier_domain.journal.entry import Entry, Erased, Proof, SentCommand, split_line
from greffier_domain.journal.signatures import Signature, Witness
from greffier_domain.journal.versions import version_key
from greffier_domain.refusals import GAME_MISSING, Refused
from greffier_domain.values import Value
from greffier_projections.audit.older_rules import OlderEntry
from greffier_projections.audit.scratch_journal import ScratchJournal

_DIFFERENCES = {
    "dice": "its dice do not follow from its seed and its command",
    "events": "the rules, run again on its dice, give other events",
    "result": "the rules, run again on its dice, give another result",
}


class Judgement(NamedTuple):
    entry: Entry
    fault: str | None = None
    older: bool = False


class Given(Value, extra="ignore"):
    """What an entry takes from outside the rules, read as input. The rest of a sound line follows from it."""

    at: str
    salt: str
    author: str
    command: SentCommand
    proof: Proof | None = None
    next_commitment: str | None = None
    versions: dict[str, int] | None = None
    erases: tuple[Erased, ...] | None = None
    signature: Signature | None = None
    witness: Witness | None = None


def decide_today(entry: Entry | Given, journal: ScratchJournal) -> Entry | Refused:
    """What today's rules make of an entry's command, at the head of `journal`."""
    seed = bytes.fromhex(entry.proof.seed) if entry.proof else b""
    inputs = recording.EntryInputs(
        entry.at,
        entry.salt,
        seed,
        entry.next_commitment or "",
        entry.versions or {},
        entry.erases,
        entry.signature,
        entry.witness,
    )
    try:
        sent = entry.command if isinstance(entry, Given) else SentCommand.parse(entry.command.dump())
        return recording.record(journal.head, journal, entry.author, sent, inputs)
    except Refused as refused:
        if refused.refusal is GAME_MISSING:
            raise
        return refused


def judge(entry: Entry, today: Entry | Refused, journal: ScratchJournal) -> Judgement:
    if isinstance(today, Entry) and today.line == entry.line:
        return Judgement(today)
    if entry.body() != split_line(entry.line)[1]:
        return Judgement(entry, "it is not in its stored form")
    difference = _difference(entry, today)
    if difference is None:
        return Judgement(entry)
    game = version_key(entry.games.game_of(entry.rule))
    versions = {**journal.head.versions, **(entry.versions or {}), game: entry.rules_version}
    older = OlderEntry(entry, today, journal, versions)
    return Judgement(entry, older.fault(), older=True) if older.is_excused() else Judgement(entry, difference)


def _difference(entry: Entry, today: Entry | Refused) -> str | None:
    if isinstance(today, Refused):
        return f"the rules refuse it: {today}"
    found, expected = comparable_entry(entry), comparable_entry(today)
    for name in (*_DIFFERENCES, *expected, *found):
        if found.get(name) != expected.get(name):
            return _DIFFERENCES.get(name, f"its “{name}” is not what its command gives")
    return None
