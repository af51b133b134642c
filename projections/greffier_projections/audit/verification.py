"""Verifying a campaign: the chain, the receipts, the seeds, and the rules run again on the recorded dice."""

import hashlib
import re
from collections.abc import Iterator, Mapping

from pydantic import ValidationError

from greffier_domain.journal.entry import Entry
from greffier_domain.journal.versions import require_installed, version_key
from greffier_domain.refusals import GAME_MISSING, STORED_MISFIT, Refused
from greffier_domain.support import proof
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.judging import judge
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.summary import Summary

_DIGEST = re.compile(r"[0-9a-f]{64}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")


class Audit:
    def __init__(self, file: CampaignFile, journal: ScratchJournal, receipts: Mapping[int, str] | None = None) -> None:
        self._file = file
        self._journal = journal
        self._receipts = receipts or {}
        self._seen: set[int] = set()
        self._versions: dict[str, int] = {}
        self.summary = Summary()

    def entries(self) -> Iterator[Entry]:
        """Each entry once it has been checked. Raises `Unsound` at the first that is not sound."""
        for seq, line in self._file.lines():
            try:
                entry = Entry.from_line(line, self._journal.games)
                cause = self._fault(entry)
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
            except (LookupError, AttributeError, TypeError, ValueError, ArithmeticError) as error:
                # The events of an older entry are applied as they come, and a forged one may fit nothing.
                cause = f"it does not fit the entries before it ({error!r})"
            if cause:
                raise self._file.unsound(cause, seq)
            yield entry
        if missing := [seq for seq in self._receipts if seq > self._journal.seq]:
            raise Unsound(f"a receipt names it, but the file ends at entry {self._journal.seq}", seq=min(missing))

    def _fault(self, entry: Entry) -> str | None:
        if self._receipts.get(entry.seq, entry.hash) != entry.hash:
            return "its hash is not the one on the receipt, so this entry or an earlier one was rewritten"
        _ = entry.loaded_events  # Loading them is what finds an unknown event or a missing game.
        if cause := self._version_fault(entry):
            return cause
        if (entry.seq == 1) != (entry.command.type == "campaign.create"):
            return "a campaign is created by its first entry, and by no other"
        if not _TIME.fullmatch(entry.at):
            return "its time is not in the stored form"
        if not self._first_time(f"{entry.author}/{entry.command.id}"):
            return "its author had already used this command id"
        return self._seed_fault(entry) or self._rules_fault(entry)

    def _seed_fault(self, entry: Entry) -> str | None:
        if entry.proof is None:
            return None
        if not _DIGEST.fullmatch(entry.proof.seed):
            return "its seed is not 32 bytes in hexadecimal"
        committed, _ = self._journal.head.seeds.get(entry.author, ("", ""))
        if proof.commitment(bytes.fromhex(entry.proof.seed)) != committed:
            return "its seed is not the one that was committed to earlier"
        return None if self._first_time(committed) else "its seed had already been used"

    def _version_fault(self, entry: Entry) -> str | None:
        stated = [*(entry.versions or {}).items(), (version_key(entry.games.game_of(entry.rule)), entry.rules_version)]
        for key, version in stated:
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

    def _rules_fault(self, entry: Entry) -> str | None:
        judgement = judge(entry, self._journal, self._versions)
        if judgement.fault:
            return judgement.fault
        self._journal.append(judgement.entry)
        self.summary.count(entry, by_gm=self._journal.head.register.is_gm(entry.member))
        if judgement.older:
            self.summary.older.append(entry.seq)
        return None

    def _first_time(self, text: str) -> bool:
        # Only a short digest is kept, since there is one for every roll of the campaign.
        key = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh
