"""Verifying a campaign: its chain, receipts, signatures and seeds, and the rules run again on the recorded dice."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import cast

from pydantic import ValidationError

from greffier_domain.commands.privacy import Erasing
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.versions import require_installed, version_key
from greffier_domain.refusals import GAME_MISSING, STORED_MISFIT, Refused
from greffier_domain.support.merge import Json
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.erasure import holds_a_placeholder
from greffier_projections.audit.judging import Given, decide_today, judge
from greffier_projections.audit.receipts import Receipts, receipted_lines
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.seeds import UsedOnce, seed_fault
from greffier_projections.audit.signatures import Signatures, command_fault
from greffier_projections.audit.summary import Summary

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
_MISFITS = (LookupError, AttributeError, TypeError, ValueError, ArithmeticError)
"""The events of an older entry are applied as they come, and a forged one may fit nothing."""


def require_whole(file: CampaignFile) -> None:
    if file.header.member:
        raise Unsound("this is one member’s own file, which withholds entries: only a whole campaign will do here")


class Audit:
    def __init__(self, file: CampaignFile, journal: ScratchJournal, receipts: Receipts | None = None) -> None:
        require_whole(file)
        self._file = file
        self._journal = journal
        self._lines = receipted_lines(file, receipts or {})
        self._used = UsedOnce()
        self._signatures = Signatures()
        self._versions: dict[str, int] = {}
        self.summary = Summary()

    @property
    def seq(self) -> int:
        """The last entry that it has judged or trusted."""
        return self._journal.seq

    def entries(self, until: int | None = None) -> Iterator[Entry]:
        """Each next entry once it has been checked. Raises `Unsound` at the first that is not sound."""
        for seq, line, body in self._lines_until(until):
            try:
                today = self._foreseen(body)
                is_as_foreseen = isinstance(today, Entry) and today.line == line
                entry = cast(Entry, today) if is_as_foreseen else Entry.from_line(line, self._journal.games)
                cause = self._fault(entry) or self._rules_fault(entry, today or decide_today(entry, self._journal))
            except ValidationError as error:
                problem = error.errors()[0]
                cause = f"it is malformed at {'.'.join(map(str, problem['loc']))}: {problem['msg']}"
            except Refused as refused:
                if refused.refusal is GAME_MISSING:
                    raise
                cause = (
                    f"it is malformed: {refused}"
                    if refused.refusal is STORED_MISFIT
                    else f"the rules refuse it: {refused}"
                )
            except _MISFITS as error:
                cause = f"it does not fit the entries before it ({error!r})"
            if cause:
                raise self._file.unsound(cause, seq)
            self._signatures.note(entry.hash, entry.signature)
            yield entry

    def trusted_entries(self, until: int) -> Iterator[Entry]:
        """Each next entry, which another process judges. This keeps all that is needed to judge the later ones."""
        for _, line, _ in self._lines_until(until):
            entry = Entry.from_line(line, self._journal.games)
            self._versions.update(_stated_versions(entry))
            self._used.first_time(_command_key(entry))
            if entry.proof:
                self._used.first_time(self._journal.head.seeds[entry.author][0])
            self._signatures.note(entry.hash, entry.signature)
            self._journal.append(entry)
            yield entry

    def _lines_until(self, until: int | None) -> Iterator[tuple[int, bytes, Json]]:
        """Whoever reads the last entry reads on, which is what checks the end of the file."""
        if until is None or until == self._file.header.entries:
            return self._lines
        return islice(self._lines, until - self.seq)

    def _foreseen(self, body: Json) -> Entry | Refused | None:
        """None for a line so wrong that only the checks, in their order, can name the cause."""
        try:
            return decide_today(Given.parse(body), self._journal)
        except (Refused, *_MISFITS):
            return None

    def _fault(self, entry: Entry) -> str | None:
        _ = entry.loaded_events  # Loading them is what finds an unknown event or a missing game.
        if cause := self._version_fault(entry):
            return cause
        if (entry.seq == 1) != (entry.command.type == "campaign.create"):
            return "a campaign is created by its first entry, and by no other"
        if not _TIME.fullmatch(entry.at):
            return "its time is not in the stored form"
        if not self._used.first_time(_command_key(entry)):
            return "its author had already used this command id"
        return self._erasure_fault(entry) or self._signature_fault(entry) or self._seed_fault(entry)

    def _signature_fault(self, entry: Entry) -> str | None:
        if not (entry.signature or entry.witness):
            return None
        head, signature = self._journal.head, entry.signature
        subject = entry.command.subject(head.campaign, entry.author)
        if (cause := self._signatures.fault(subject, signature, entry.witness)) or signature is None:
            return cause
        if signature.commitment != head.seeds.get(entry.author, ("", ""))[0]:
            return "its author signed for another seed than the one that was committed to earlier"
        return command_fault(entry.command, signature, is_erased=bool(entry.erased_by))

    def _seed_fault(self, entry: Entry) -> str | None:
        committed, _ = self._journal.head.seeds.get(entry.author, ("", ""))
        return seed_fault(entry.proof.seed, committed, self._used) if entry.proof else None

    def _erasure_fault(self, entry: Entry) -> str | None:
        if bool(entry.erases) != issubclass(entry.games.command(entry.command.type), Erasing):
            return "only an erasure lists erased entries, and it always does"
        if entry.erased_by and not holds_a_placeholder(entry):
            return "it is marked as erased, but has lost no words"
        return None

    def _version_fault(self, entry: Entry) -> str | None:
        for key, version in _stated_versions(entry):
            if version < (reached := self._versions.get(key, 1)):
                return f"it claims version {version} of the rules of “{key}”, which had already reached {reached}"
            self._versions[key] = version
            try:
                require_installed(entry.games, {key: version})
            except Refused as refused:
                if refused.refusal is GAME_MISSING:
                    raise
                return f"it was played under version {version} of the rules of “{key}”, which is not installed yet"
        return None

    def _rules_fault(self, entry: Entry, today: Entry | Refused) -> str | None:
        judgement = judge(entry, today, self._journal)
        if judgement.fault:
            return judgement.fault
        self._journal.append(judgement.entry)
        self.summary.count(entry, self._journal.head.register)
        if entry.erased_by:
            self.summary.erased_by[entry.seq] = entry.erased_by
        if judgement.older:
            self.summary.older.append(entry.seq)
        return None


def _command_key(entry: Entry) -> str:
    return f"{entry.author}/{entry.command.id}"


def _stated_versions(entry: Entry) -> list[tuple[str, int]]:
    return [*(entry.versions or {}).items(), (version_key(entry.games.game_of(entry.rule)), entry.rules_version)]
