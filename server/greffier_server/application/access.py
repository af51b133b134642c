"""The commands that come with a token: founding a campaign, joining it, a bot, a new link."""

import secrets
from dataclasses import dataclass
from uuid import uuid4

from greffier_domain import limits
from greffier_domain.commands.configuration import CreateCampaign
from greffier_domain.commands.membership import Join, RenewInvites, RenewLink
from greffier_domain.journal.entry import SentCommand
from greffier_domain.refusals import LIMIT_REACHED
from greffier_domain.state import Role
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.open_campaign import Caller, OpenCampaign
from greffier_server.protocol.problems import BAD_INVITE
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.keyring import Keyring, digest, new_token


@dataclass(frozen=True, slots=True)
class Granted:
    member: str
    token: str


async def found_campaign(campaigns: Campaigns, args: Json) -> tuple[OpenCampaign, Granted]:
    campaign_id, gm = uuid4().hex, Granted(secrets.token_hex(8), new_token())
    draft = Draft.founding(campaigns.database, campaign_id)
    draft.record(gm.member, by_server(CreateCampaign.type, {**args, "campaign": campaign_id}))
    draft.grant({gm.member: gm.token})
    await campaigns.writer.commit(campaign_id, draft.rows)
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

    def decide(draft: Draft) -> None:
        invited_role(draft.keyring, draft.aggregates.world.register.invites, invite)
        draft.record(granted.member, sent)
        draft.grant({granted.member: granted.token})

    await campaign.transact(decide, granted.member, sent, None)
    return granted


async def add_bot(campaign: OpenCampaign, sponsor: Caller, name: str, idempotency_key: str | None = None) -> Granted:
    member = sponsor.viewer.member
    args = {"name": name, "seat": campaign.world.register.members[member].role, "sponsor": member}
    granted = Granted(*campaign.keyring.joiner(f"bot of {member}", idempotency_key or new_token()))
    sent = SentCommand(id="join", type=Join.type, args=args)

    def decide(draft: Draft) -> None:
        members = draft.aggregates.world.register.members
        if sum(each.sponsor == member for each in members.values()) >= limits.BOTS_PER_MEMBER:
            raise LIMIT_REACHED(limit=limits.BOTS_PER_MEMBER, what=Text("robots par membre", "bots per member"))
        draft.record(granted.member, sent)
        draft.grant({granted.member: granted.token})

    await campaign.transact(decide, granted.member, sent, sponsor)
    return granted


async def renew_link(campaign: OpenCampaign, member: str, by: Caller | None) -> Granted:
    """With no caller it is the operator who asks, and the entry is in the member's own name."""
    author = by.viewer.id if by else member
    granted, sent = Granted(member, new_token()), by_server(RenewLink.type, {"member": member})

    def decide(draft: Draft) -> None:
        draft.record(author, sent)
        draft.grant({member: granted.token})

    await campaign.transact(decide, author, sent, by)
    return granted


async def renew_invites(campaign: OpenCampaign) -> None:
    """The operator asks, and the entry is in a GM's name."""
    author, sent = campaign.world.register.gms[0], by_server(RenewInvites.type, {})

    def decide(draft: Draft) -> None:
        draft.record(author, sent)

    await campaign.transact(decide, author, sent, None)
