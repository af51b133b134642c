"""The commands that come with a token: founding a campaign, joining it, a bot, a new link."""

import secrets
from dataclasses import dataclass
from uuid import uuid4

from greffier_domain.commands.membership import CreateCampaign, Join, RenewLink
from greffier_domain.journal.entry import Sent
from greffier_domain.state import Role
from greffier_domain.support.merge import Json
from greffier_server.application.campaigns import Hall
from greffier_server.application.open_campaign import Room
from greffier_server.gateway.audience import Caller
from greffier_server.protocol.problems import BAD_INVITE
from greffier_server.storage.draft import Draft, by_server
from greffier_server.storage.keyring import Keyring, digest, new_token


@dataclass(frozen=True, slots=True)
class Granted:
    member: str
    token: str


async def found_campaign(hall: Hall, args: Json) -> tuple[Room, Granted]:
    campaign, gm = uuid4().hex, Granted(secrets.token_hex(8), new_token())
    draft = Draft.founding(hall.database, campaign)
    draft.record(gm.member, by_server(CreateCampaign.type, {**args, "campaign": campaign}))
    draft.grant({gm.member: gm.token})
    await hall.writer.commit(campaign, draft.rows)
    return await hall.room(campaign), gm


def invited_role(keyring: Keyring, generation: int, invite: str) -> Role:
    for role, valid in keyring.invites(generation).items():
        if digest(valid) == digest(invite):
            return role
    raise BAD_INVITE()


async def join(room: Room, invite: str, name: str, idempotency_key: str | None = None) -> Granted:
    await room.refresh()
    role = invited_role(room.keyring, room.world.register.invites, invite)
    granted = Granted(*room.keyring.joiner(invite, idempotency_key or new_token()))
    sent = Sent(id="join", type=Join.type, args={"name": name, "seat": role})

    def decide(draft: Draft) -> None:
        invited_role(draft.keyring, draft.ledger.world.register.invites, invite)
        draft.record(granted.member, sent)
        draft.grant({granted.member: granted.token})

    await room.transact(decide, granted.member, sent, None)
    return granted


async def add_bot(room: Room, sponsor: Caller, name: str) -> Granted:
    member = sponsor.viewer.member
    args = {"name": name, "seat": room.world.register.members[member].role, "sponsor": member}
    bot = secrets.token_hex(8)
    return await _grant(room, bot, by_server(Join.type, args), bot, sponsor)


async def renew_link(room: Room, member: str, by: Caller | None) -> Granted:
    """With no caller it is the operator who asks, and the entry is in the member's own name."""
    author = by.viewer.id if by else member
    return await _grant(room, author, by_server(RenewLink.type, {"member": member}), member, by)


async def _grant(room: Room, author: str, sent: Sent, member: str, caller: Caller | None) -> Granted:
    granted = Granted(member, new_token())

    def decide(draft: Draft) -> None:
        draft.record(author, sent)
        draft.grant({member: granted.token})

    await room.transact(decide, author, sent, caller)
    return granted
