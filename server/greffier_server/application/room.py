"""The limits of organisers, as one process applies them.

Each open campaign of theirs has a `credit`: the bytes that it may write before their use is measured again. So the
write path only compares and subtracts. The host's own campaigns have an endless one.
"""

import asyncio
import math
from weakref import WeakSet, WeakValueDictionary

from greffier_domain import limits
from greffier_domain.commands.devices import Enrol
from greffier_domain.commands.membership import Leave, Removal, RenewInvites, RenewLink
from greffier_domain.commands.privacy import Erasing, Mask
from greffier_domain.refusals import Refusal
from greffier_domain.text import Text
from greffier_server.application.durable import DurableCampaign
from greffier_server.application.job import CommandJob
from greffier_server.application.workers import Workers
from greffier_server.protocol.throttle import Throttle
from greffier_server.storage.engine.database import Database
from greffier_server.storage.maintenance.metering import Meter
from greffier_server.storage.maintenance.organisers import owner_of

STORAGE_FULL = Refusal(
    "storage_full",
    Text(
        "L’espace accordé à l’organisateur de cette campagne est plein. Rien n’est perdu, et tout reste lisible. La "
        "partie reprendra dès qu’il aura supprimé une autre campagne, ou que l’hébergeur lui aura donné plus d’espace.",
        "This campaign’s organiser has used all their storage. Nothing is lost, and everything can still be read. Play "
        "goes on once they delete another campaign, or the host gives them more storage.",
    ),
)

_SAFEGUARDS = (Erasing, Mask, Leave, Removal, RenewLink, RenewInvites, Enrol)
"""What protects people or keeps their seat, and so needs no room."""


class Room:
    def __init__(self, database: Database, workers: Workers) -> None:
        self.meter, self._workers = Meter(database), workers
        self._limited: WeakSet[DurableCampaign] = WeakSet()
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        most = limits.SAFEGUARDS_PER_HOUR
        what = Text("commandes par heure quand l’espace est plein", "commands per hour while storage is full")
        self._safeguards = Throttle(most, what, 3600, most)

    def limit(self, campaign: DurableCampaign) -> None:
        self._limited.add(campaign)
        campaign.credit = 0

    def measure_again(self) -> None:
        """At each campaign's next command, since a limit or a use has changed."""
        for campaign in self._limited:
            campaign.credit = 0

    def turn(self, organiser: str) -> asyncio.Semaphore:
        """To create or import, so that nobody takes every thread or fills the disk with uploads."""
        return self._turns.setdefault(organiser, asyncio.Semaphore(limits.NEW_CAMPAIGNS_AT_ONCE))

    async def require(self, job: CommandJob) -> None:
        """For a command whose campaign has no credit."""
        campaign = job.campaign
        campaign.credit = await self._workers.overrun(self._credit, campaign.id)
        if campaign.credit > 0:
            return
        if not issubclass(job.kind, _SAFEGUARDS):
            raise STORAGE_FULL()
        if not job.attempts:
            self._safeguards.take((campaign.id, job.submission.author))

    def _credit(self, campaign: str) -> float:
        if (owner := owner_of(self.meter.database, campaign)) is None:
            return math.inf
        use = self.meter.use(owner)
        return min(limits.STORAGE_MEASURED_EVERY_BYTES, use.left / max(len(use.sizes), 1))
