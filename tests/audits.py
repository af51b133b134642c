"""Verifying a campaign file, and forging one."""

import io

import orjson
import pytest

from greffier_domain.journal.entry import with_hash
from greffier_domain.support import proof
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from tests.installed import GAMES


def audited(content, receipts=None, games=GAMES):
    """The lines of a sound file, and the audit's summary."""
    file = CampaignFile(io.BytesIO(content))
    with ScratchJournal(file.header.campaign, games) as journal:
        audit = Audit(file, journal, receipts)
        return [entry.line for entry in audit.entries()], audit.summary


def fault(content, receipts=None, games=GAMES):
    with pytest.raises(Unsound) as raised:
        audited(content, receipts, games)
    return raised.value


def forged(content, edit):
    """The file after `edit(entries by seq)`, with its chain, its erasures' digests and its header made right again."""
    header, *entries = map(orjson.loads, content.splitlines())
    edit(dict(enumerate(entries, 1)))
    previous, lines, digests = proof.GENESIS, [], {}
    for entry in entries:
        kept = entry.pop("hash")
        for erased in entry.get("erases", ()):
            erased["digest"] = digests.get(erased["seq"], erased["digest"])
        body = proof.canonical(entry)
        lines.append(with_hash(kept if entry.keys() & {"erased_by", "withheld"} else proof.chain(previous, body), body))
        digests[entry["seq"]], previous = proof.chain(previous, lines[-1]), orjson.loads(lines[-1])["hash"]
    return b"\n".join([orjson.dumps({**header, "head": previous}), *lines])


def flip(holder, key):
    holder[key] = not holder[key]
