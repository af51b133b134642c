"""Having a seat back: someone who holds an invite asks, a GM compares a code and accepts, and the asker gets a token.

That token derives from a key which only the asker's device has. A request holds its digest, and accepting grants that
digest with a `member.relink` entry. So the keyring alone says that a request was accepted, on any process.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from greffier_domain import limits
from greffier_domain.commands.membership import RenewLink
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.recording import UNKNOWN_MEMBER
from greffier_domain.refusals import Refusal
from greffier_domain.state import Register, Role
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_projections.visibility import STRANGER
from greffier_server.application.access import invited_role
from greffier_server.application.durable import Caller
from greffier_server.application.job import Submission
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.protocol.problems import CAMPAIGN_BUSY
from greffier_server.storage.campaign.draft import Draft
from greffier_server.storage.campaign.keyring import Digested, Keyring, digest
from greffier_server.storage.campaign.seat_requests import Held, SeatRequest, load, swap

NOT_WAITING = Refusal(
    "not_waiting",
    Text(
        "Cette demande n’attend plus : elle a déjà reçu une réponse, a été retirée ou a expiré.",
        "This request is no longer waiting: it was already answered, was withdrawn or has expired.",
    ),
)
_RIGHTS: dict[Role, int] = {"spectator": 0, "player": 1, "moderator": 2, "gm": 3}
_CODE_DIGITS = 4

Requests = list[SeatRequest]


class Outcome(NamedTuple):
    """What an asker is told."""

    status: Literal["waiting", "accepted", "refused", "lapsed"]
    name: str | None = None
    code: str | None = None
    token: str | None = None


def seats_for(campaign: OpenCampaign, invite: str) -> dict[str, str]:
    """By member, the names of the people who have no more rights than that invite gives."""
    register = campaign.world.register
    rights, viewer = _RIGHTS[invited_role(campaign.keyring, register.invites, invite)], STRANGER.under(register)
    return {
        key: viewer.mask(member.name)
        for key, member in register.members.items()
        if not member.sponsor and _RIGHTS[member.role] <= rights
    }


async def ask(campaign: OpenCampaign, invite: str, member: str, key: str, network: str, now: float) -> Outcome:
    """Asking again with the same key changes nothing."""
    hashed = digest(campaign.keyring.returner(member, key))

    def add(requests: Requests) -> Requests:
        if member not in seats_for(campaign, invite):
            raise UNKNOWN_MEMBER().at("member")
        keyring = campaign.keyring
        if hashed in keyring.holders or any(each.digest == hashed for each in requests):
            return requests
        made = SeatRequest(
            id=secrets.token_hex(8),
            member=member,
            code=_new_code({each.code for each in requests}),
            digest=hashed,
            replaces=keyring.digest_of(member),
            invites=campaign.world.register.invites,
            origin=keyring.origin(network),
            until=now + 60 * limits.SEAT_REQUEST_MINUTES,
        )
        return _with_room_for(made, requests)

    return _outcome(campaign, await _change(campaign, add, now), member, key)


async def follow(campaign: OpenCampaign, member: str, key: str, now: float) -> Outcome:
    return _outcome(campaign, _current(campaign, (await _read(campaign)).requests, now), member, key)


async def withdraw(campaign: OpenCampaign, member: str, key: str, now: float) -> Outcome:
    """It is too late once a GM has answered."""
    hashed = digest(campaign.keyring.returner(member, key))

    def remove(requests: Requests) -> Requests:
        return [each for each in requests if (each.digest, each.status) != (hashed, "waiting")]

    return _outcome(campaign, await _change(campaign, remove, now), member, key)


def for_gms(campaign: OpenCampaign, stored: Iterable[SeatRequest], now: float) -> list[Json]:
    members = campaign.world.register.members
    return [
        {"id": each.id, "member": each.member, "name": members[each.member].name, "code": each.code}
        for each in _current(campaign, stored, now)
        if each.status != "refused"
    ]


async def pending(campaign: OpenCampaign, now: float) -> list[Json]:
    return for_gms(campaign, (await _read(campaign)).requests, now)


async def accept(campaign: OpenCampaign, request: str, by: Caller, now: float) -> None:
    """The request is marked first, so that it cannot be both refused and accepted."""
    if any(each.id == request and each.digest in campaign.keyring.holders for each in (await _read(campaign)).requests):
        return
    found = await _answer(campaign, request, "accepting", now)

    def require_standing(draft: Draft) -> None:
        if not _stands(found, draft.aggregates.world.register, draft.keyring):
            raise NOT_WAITING()

    sent = SentCommand(id=found.id, type=RenewLink.type, args={"member": found.member})
    tokens = {found.member: Digested(found.digest)}
    await campaign.record(Submission(by.viewer.id, sent, by, require=require_standing, tokens=tokens))


async def refuse(campaign: OpenCampaign, request: str, now: float) -> None:
    await _answer(campaign, request, "refused", now)


async def _answer(
    campaign: OpenCampaign, request: str, status: Literal["accepting", "refused"], now: float
) -> SeatRequest:
    def mark(requests: Requests) -> Requests:
        if not any(each.id == request and each.status in ("waiting", status) for each in requests):
            raise NOT_WAITING()
        return [replace(each, status=status) if each.id == request else each for each in requests]

    return next(each for each in await _change(campaign, mark, now) if each.id == request)


async def _read(campaign: OpenCampaign) -> Held:
    """The campaign is followed afterwards, so that no request is judged on a state older than itself."""
    held = await asyncio.to_thread(load, campaign.database, campaign.id)
    await campaign.refresh()
    return held


async def _change(campaign: OpenCampaign, change: Callable[[Requests], Requests], now: float) -> Requests:
    """Until the store has what `change` leaves as it is. Another process may write at any point."""
    for _ in range(limits.COMMAND_ATTEMPTS):
        held = await _read(campaign)
        wanted = change(current := _current(campaign, held.requests, now))
        if wanted == current:
            return current
        await asyncio.to_thread(swap, campaign.database, campaign.id, held, wanted)
    raise CAMPAIGN_BUSY()


def _current(campaign: OpenCampaign, stored: Iterable[SeatRequest], now: float) -> Requests:
    return [each for each in stored if now < each.until and _stands(each, campaign.world.register, campaign.keyring)]


def _stands(request: SeatRequest, register: Register, keyring: Keyring) -> bool:
    """It falls with its invite, with its member, and when that member gets any new link."""
    is_same_link = keyring.digest_of(request.member) == request.replaces
    return request.invites == register.invites and request.member in register.members and is_same_link


def _outcome(campaign: OpenCampaign, requests: Requests, member: str, key: str) -> Outcome:
    register, token = campaign.world.register, campaign.keyring.returner(member, key)
    if digest(token) in campaign.keyring.holders and member in register.members:
        return Outcome("accepted", token=token)
    found = next((each for each in requests if each.digest == digest(token)), None)
    if found is None or found.status == "refused":
        return Outcome("refused" if found else "lapsed")
    return Outcome("waiting", STRANGER.under(register).mask(register.members[member].name), found.code)


def _new_code(taken: set[str]) -> str:
    while (code := f"{secrets.randbelow(10**_CODE_DIGITS):0{_CODE_DIGITS}}") in taken:
        pass
    return code


def _with_room_for(new: SeatRequest, requests: Requests) -> Requests:
    """Nobody is turned away, or filling the list would lock players out. Whoever asks most loses their oldest."""
    if len(requests) < limits.SEAT_REQUESTS:
        return [*requests, new]
    origins = Counter(each.origin for each in (*requests, new))
    seats = Counter((each.origin, each.member) for each in (*requests, new))
    dropped = max(
        requests, key=lambda each: (each.status == "refused", origins[each.origin], seats[each.origin, each.member])
    )
    return [*(each for each in requests if each is not dropped), new]
