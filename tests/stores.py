"""What the tests of storage and operations ask of a store directly."""

import io
from pathlib import Path

import orjson

from greffier_domain.support.proof import canonical
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_server.bootstrap import open_database
from greffier_server.storage.journal import Journal
from greffier_server.storage.transfer import export_lines
from tests.installed import GAMES


def comparable(rows):
    """The order of an event's keys means nothing, and differs between play and a rebuild."""
    return {
        (table, row.originator_id, row.originator_version, row.topic, canonical(orjson.loads(row.state)))
        for table, row in rows
    }


def all_rows(location):
    with open_database(str(location)) as database:
        return comparable(database.dump())


def audit(database, campaign):
    """Every entry, once `verify` has passed on the campaign's export."""
    with ScratchJournal(campaign, GAMES) as journal:
        file = CampaignFile(io.BytesIO(b"".join(export_lines(Journal(database, campaign)))))
        return list(Audit(file, journal).entries())


def verified(location, campaign):
    with open_database(str(location)) as database:
        return audit(database, campaign)


def held_by(location, *words):
    """Those of the words that are in any byte of a SQLite store's files, or in any row of PostgreSQL."""
    if "://" in str(location):
        with open_database(location) as database:
            content = b"".join(row.state for _, row in database.dump())
    else:
        content = b"".join(file.read_bytes() for file in Path(location).parent.glob(f"{Path(location).name}*"))
    return [word for word in words if word.encode() in content]
