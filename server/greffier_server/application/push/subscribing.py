"""A member turns notifications on or off for one of their browsers."""

import asyncio

from greffier_domain import limits
from greffier_domain.refusals import Refusal, malformed
from greffier_domain.text import Text
from greffier_server.application.durable import Caller
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.application.push.notifier import Notifier
from greffier_server.application.push.services import needs_a_contact, service_of
from greffier_server.protocol.links import is_quick_tunnel
from greffier_server.protocol.problems import BAD_TOKEN
from greffier_server.storage.campaign.subscribers import Subscriber, Subscribers, Subscription

PUSH_OFF = Refusal(
    "push_off",
    Text("L’hébergeur a désactivé les notifications.", "The host has turned notifications off."),
)
NO_CONTACT = Refusal(
    "push_needs_contact",
    Text(
        "Apple ne transmet que les notifications d’un site qui a une adresse publique. "
        "L’hébergeur peut y remédier avec GREFFIER_PUSH_CONTACT.",
        "Apple only carries notifications from a site that has a public address. "
        "The host can mend that with GREFFIER_PUSH_CONTACT.",
    ),
)
UNKNOWN_SERVICE = malformed(
    "unknown_push_service",
    "ce navigateur passe par un service de notifications inconnu. Essayez Chrome, Edge, Firefox ou Safari.",
    "this browser uses an unknown push service. Try Chrome, Edge, Firefox or Safari.",
)
BAD_KEYS = malformed(
    "bad_push_keys",
    "il faut, en base64url, un point de P-256 non compressé et un secret de 16 octets.",
    "must be an uncompressed P-256 point and a secret of 16 bytes, in base64url.",
)


async def public_key(notifier: Notifier) -> str:
    if not notifier.settings.push:
        raise PUSH_OFF()
    return (await notifier.sender()).identity.public_key


async def subscribe(notifier: Notifier, campaign: OpenCampaign, caller: Caller, new: Subscription) -> None:
    """Doing it again changes nothing. Whatever already waits is on their screen, and is not sent."""
    await public_key(notifier)
    from greffier_server.application.push.sealing import are_keys  # That has loaded it, away from the event loop.

    if not (service := service_of(new.endpoint, notifier.settings.push_stand_in)):
        raise UNKNOWN_SERVICE().at("endpoint")
    if not are_keys(new.p256dh, new.auth):
        raise BAD_KEYS().at("keys")
    if needs_a_contact(service) and not (new.site or notifier.settings.push_contact):
        raise NO_CONTACT()
    if not campaign.admits(caller):
        raise BAD_TOKEN()
    member, head = caller.viewer.id, campaign.world.seq
    waits = (await notifier.waits(campaign, [member]))[member]
    first = Subscriber(link=caller.digest, heard=head, told=tuple(w.key for w in waits if w.key and w.seq is not None))

    def is_replaced(old: Subscription) -> bool:
        """To a browser, each evening's tunnel is another site. It would get everything once for each."""
        return old.id == new.id or (is_quick_tunnel(old.site) and is_quick_tunnel(new.site) and old.site != new.site)

    def subscribed(found: Subscriber | None) -> Subscriber | None:
        if not campaign.admits(caller):
            return found
        subscriber = found if found and found.link == caller.digest else first
        if any(each.but(retry=None) == new for each in subscriber.subscriptions):
            return subscriber
        kept = (*(each for each in subscriber.subscriptions if not is_replaced(each)), new)
        return subscriber.but(subscriptions=kept[-limits.PUSH_SUBSCRIPTIONS :])

    await asyncio.to_thread(Subscribers(campaign.database, campaign.id).amend, member, subscribed)


async def unsubscribe(campaign: OpenCampaign, caller: Caller, subscription: str) -> None:
    def without_it(found: Subscriber | None) -> Subscriber | None:
        left = tuple(each for each in (found.subscriptions if found else ()) if each.id != subscription)
        return found.but(subscriptions=left) if found and left else None

    await asyncio.to_thread(Subscribers(campaign.database, campaign.id).amend, caller.viewer.id, without_it)
