"""What the tests of storage and operations ask of a store directly."""

import io
import zlib
from pathlib import Path

import orjson

from greffier_domain.support.proof import canonical
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.checksums import passes
from greffier_server.storage.engine.database import READ_MODELS
from greffier_server.storage.maintenance.transfer import export_lines, import_campaign
from tests.installed import GAMES


def comparable(rows):
    """The order of an event's keys means nothing, and differs between play and a rebuild. So does its checksum."""
    return {(table, row.originator_id, row.originator_version, row.topic, _content(row)) for table, row in rows}


def _content(row):
    content = orjson.loads(row.state)
    return canonical(content | {"crc": passes(row)} if isinstance(content, dict) else content)


def store_table(database, table):
    """The journal, in a store, of a campaign that was played in memory."""
    import_campaign(database, table.id, table.journal.entries(1, table.world.seq))
    return Journal(database, table.id, table.world.seq)


def all_rows(location):
    with open_database(str(location), read_only=Path(str(location)).exists()) as database:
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
            cells = database.query(f"SELECT name, value FROM {READ_MODELS}")
            content += b"".join(name.encode() + zlib.decompress(value) for name, value in cells)
    else:
        content = b"".join(file.read_bytes() for file in Path(location).parent.glob(f"{Path(location).name}*"))
    return [word for word in words if word.encode() in content]
