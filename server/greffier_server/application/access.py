"""The commands that give access: founding a campaign, joining it, a bot, a new link, a device."""

import secrets
from dataclasses import dataclass
from uuid import uuid4

from greffier_domain import limits
from greffier_domain.commands.configuration import CreateCampaign
from greffier_domain.commands.devices import ALREADY_ENROLLED, Enrol
from greffier_domain.commands.membership import Join, RenewInvites, RenewLink
from greffier_domain.journal.entry import SentCommand
from greffier_domain.refusals import LIMIT_REACHED, Refused
from greffier_domain.state import Role
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.durable import Caller
from greffier_server.application.job import Submission
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.protocol.problems import BAD_INVITE
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.keyring import Keyring, digest, new_token
from greffier_server.storage.maintenance.transfer import Store, table_rows


@dataclass(frozen=True, slots=True)
class Granted:
    member: str
    token: str

    @property
    def tokens(self) -> dict[str, str]:
        return {self.member: self.token}


async def found_campaign(campaigns: Campaigns, args: Json, store: Store | None = None) -> tuple[OpenCampaign, Granted]:
    campaign_id, gm = uuid4().hex, Granted(secrets.token_hex(8), new_token())
    draft = Draft.founding(campaigns.database, campaign_id)
    draft.record(gm.member, by_server(CreateCampaign.type, {**args, "campaign": campaign_id}))
    draft.grant(gm.tokens)
    if store:
        await campaigns.workers.decide(store, campaign_id, table_rows(draft.rows))
    elif error := (await campaigns.writer.commit([(campaign_id, draft.rows)]))[0]:
        raise error
    return await campaigns.get(campaign_id), gm


def invited_role(keyring: Keyring, generation: int, invite: str) -> Role:
    for role, valid in keyring.invites(generation).items():
        if digest(valid) == digest(invite):
            return role
    raise BAD_INVITE()


async def join(campaign: OpenCampaign, invite: str, name: str, idempotency_key: str | None = None) -> Granted:
    await campaign.refresh()
    role = invited_role(campaign.keyring, campaign.world.register.invites, invite)
    granted = Granted(*campaign.keyring.joiner(invite, idempotency_key or new_token()))
    sent = SentCommand(id="join", type=Join.type, args={"name": name, "seat": role})

    def require_invite(draft: Draft) -> None:
        invited_role(draft.keyring, draft.aggregates.world.register.invites, invite)

    await campaign.record(Submission(granted.member, sent, require=require_invite, tokens=granted.tokens))
    return granted


async def add_bot(campaign: OpenCampaign, sponsor: Caller, name: str, idempotency_key: str | None = None) -> Granted:
    member = sponsor.viewer.member
    args = {"name": name, "seat": campaign.world.register.members[member].role, "sponsor": member}
    granted = Granted(*campaign.keyring.joiner(f"bot of {member}", idempotency_key or new_token()))
    sent = SentCommand(id="join", type=Join.type, args=args)

    def require_room(draft: Draft) -> None:
        members = draft.aggregates.world.register.members
        if sum(each.sponsor == member for each in members.values()) >= limits.BOTS_PER_MEMBER:
            raise LIMIT_REACHED(limit=limits.BOTS_PER_MEMBER, what=Text("robots par membre", "bots per member"))

    await campaign.record(Submission(granted.member, sent, sponsor, require=require_room, tokens=granted.tokens))
    return granted


async def renew_link(campaign: OpenCampaign, member: str, by: Caller | None) -> Granted:
    """With no caller it is the operator who asks, and the entry is in the member's own name."""
    author = by.viewer.id if by else member
    granted, sent = Granted(member, new_token()), by_server(RenewLink.type, {"member": member})
    await campaign.record(Submission(author, sent, by, tokens=granted.tokens))
    return granted


async def enrol(campaign: OpenCampaign, caller: Caller, key: str) -> None:
    """A key that the member already has is left as it is."""
    try:
        await campaign.record(Submission(caller.viewer.id, by_server(Enrol.type, {"key": key}), caller))
    except Refused as refused:
        if refused.refusal is not ALREADY_ENROLLED:
            raise


async def renew_invites(campaign: OpenCampaign) -> None:
    """The operator asks, and the entry is in a GM's name."""
    await campaign.record(Submission(campaign.world.register.gms[0], by_server(RenewInvites.type, {})))
