"""A campaign that moves here from another server."""

import asyncio
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from greffier_domain import limits
from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.support.pacing import give_way
from greffier_domain.text import Text
from greffier_projections.audit.campaign_file import CampaignFile, Header, Unsound
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_server.api.campaigns import base_url
from greffier_server.api.context import json_response
from greffier_server.api.founders import AsFounder, Founder
from greffier_server.api.rosters import FILE_BODY
from greffier_server.protocol.links import member_link
from greffier_server.storage.maintenance.metering import Use
from greffier_server.storage.maintenance.transfer import AlreadyStored, Imported, import_campaign

router = APIRouter(tags=["Campaigns and members"])

NOT_A_CAMPAIGN = malformed(
    "bad_campaign_file",
    "Ce n’est pas un fichier de campagne que ce serveur sait lire. Il faut le fichier .jsonl qu’un MJ obtient avec "
    "« Exporter la campagne ». Détail technique : {cause}",
    "This is not a campaign file that this server can read. It takes the .jsonl file that a GM gets from “Export the "
    "campaign”. In detail: {cause}",
)
OWN_FILE = malformed(
    "bad_campaign_file",
    "C’est le fichier d’un seul membre, sans les entrées qui lui sont cachées. Il faut celui que télécharge un MJ.",
    "This is one member’s own file, without the entries that are hidden from them. It takes a GM’s.",
)
UNSOUND = malformed(
    "bad_campaign_file",
    "Rien n’a été importé : ce fichier ne passe pas la vérification[ à l’entrée n° {seq}]. Il est sans doute tronqué "
    "ou modifié ; téléchargez-le à nouveau. Détail technique : {cause}",
    "Nothing was imported: this file fails verification[ at entry {seq}]. It was probably cut short or edited, so "
    "download it again. In detail: {cause}",
)
ALREADY_HERE = Refusal(
    "campaign_exists",
    Text(
        "Cette campagne est déjà sur ce serveur. Pour la remplacer, supprimez-la d’abord.",
        "This campaign is already on this server. To replace it, delete it first.",
    ),
)
TAKEN = Refusal(
    ALREADY_HERE.code,
    Text(
        "Cette campagne est déjà sur ce serveur. Pour la remplacer, supprimez-la d’abord si elle est dans votre liste. "
        "Sinon, adressez-vous à l’hébergeur.",
        "This campaign is already on this server. To replace it, delete it first if it is in your list. Otherwise, "
        "ask the host.",
    ),
)
FILE_TOO_LARGE = Refusal(
    "too_large",
    Text(
        "Ce fichier dépasse {limit} Mio. Importez-le sur le serveur, avec « greffier import ».",
        "This file is over {limit} MiB. Import it on the server, with “greffier import”.",
    ),
    "too_large",
)
_LINE = "imports"
"""One of their own, so that the host's page does not wait behind an import."""


class GmAccess(BaseModel):
    id: str
    name: str
    token: str
    link: str


class ImportedCampaign(BaseModel):
    id: str
    entries: int
    gms: list[GmAccess] = Field(description="Other members need new links, which a GM makes.")


@router.post("/api/v1/campaigns/import", status_code=201, response_model=ImportedCampaign, openapi_extra=FILE_BODY)
async def import_campaign_file(request: Request, founder: AsFounder) -> Response:
    """Needs the admin key or an organiser's. Verifies a campaign file, then stores all of it or none."""
    async with founder.adding() as use:
        _require_small(int(request.headers.get("content-length", 0)), use)
        with TemporaryFile() as spool:
            async for chunk in request.stream():
                _require_small(spool.tell() + len(chunk), use)
                await asyncio.to_thread(spool.write, chunk)
            header, imported = await founder.campaigns.workers.read(founder.asker(_LINE), _store, spool, founder)
    base, campaign = base_url(request), header.campaign
    gms = [
        {"id": gm, "name": imported.names[gm], "token": token, "link": member_link(base, campaign, token)}
        for gm, token in imported.tokens.items()
    ]
    return json_response({"id": campaign, "entries": header.entries, "gms": gms}, 201)


def _require_small(size: int, use: Use | None) -> None:
    if use:
        use.require_room(size)
    if size > limits.CAMPAIGN_UPLOAD_BYTES:
        raise FILE_TOO_LARGE(limit=limits.CAMPAIGN_UPLOAD_BYTES // limits.MIB)


def _store(spool: IO[bytes], founder: Founder) -> tuple[Header, Imported]:
    database = founder.campaigns.database
    spool.seek(0)
    try:
        file = CampaignFile(spool)
    except Unsound as unsound:
        raise NOT_A_CAMPAIGN(cause=_cause(unsound)) from None
    if file.header.member:
        raise OWN_FILE()
    try:
        with ScratchJournal(file.header.campaign, database.games) as journal:
            verified = _paced(Audit(file, journal).entries())
            return file.header, import_campaign(database, file.header.campaign, verified, founder.store)
    except Unsound as unsound:
        raise UNSOUND(seq=unsound.seq, cause=_cause(unsound)) from None
    except AlreadyStored:
        raise (TAKEN if founder.organiser else ALREADY_HERE)() from None


def _cause(unsound: Unsound) -> str:
    return f"{str(unsound)[: limits.REASON_CHARS]}."


def _paced(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        give_way()
        yield entry
