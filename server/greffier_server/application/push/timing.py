"""When a member is notified: once for each wait, not while they play, and ever more rarely if they do not come."""

from collections.abc import Collection, Sequence
from math import inf
from typing import NamedTuple

from greffier_domain import limits
from greffier_server.application.push.waits import WORDS, Wait
from greffier_server.storage.campaign.subscribers import Retry, Subscriber, Subscription


class Post(NamedTuple):
    subscription: Subscription
    kinds: Collection[str]
    attempts: int = 0
    """Those that came before it."""


class Plan(NamedTuple):
    subscriber: Subscriber
    """Whichever process stores it makes the posts."""
    posts: list[Post]
    again_at: float
    """When there is more to do, even if nobody plays."""


def having_seen(subscriber: Subscriber, waits: Sequence[Wait], seq: int, now: float) -> Subscriber:
    """They have touched a table that showed that entry."""
    seen = [wait for wait in waits if wait.seq is not None and wait.seq <= seq]
    return _active(_knowing(subscriber, seen), now)


def plan(subscriber: Subscriber, waits: Sequence[Wait], played_at: float, now: float, delay: float) -> Plan:
    still_open = {wait.key for wait in waits}
    subscriber = subscriber.but(told=tuple(key for key in subscriber.told if key in still_open))
    if subscriber.ignored and played_at > subscriber.sent_at:
        subscriber = _active(subscriber, played_at)

    def unknown() -> list[Wait]:
        told = set(subscriber.told)
        return [wait for wait in waits if (wait.key not in told if wait.key else (wait.seq or 0) > subscriber.heard)]

    def due_at() -> float:
        apart = min(limits.PUSH_DELAYS_APART << min(max(subscriber.ignored - 1, 0), 16), limits.PUSH_DELAYS_AT_MOST)
        return max(
            min((wait.at for wait in unknown()), default=inf) + delay,
            max(subscriber.active_at, played_at) + delay * limits.PUSH_DELAYS_AT_PLAY,
            subscriber.sent_at + delay * apart,
        )

    kinds: set[str] = set()
    if due_at() <= now:
        begun = [wait for wait in unknown() if wait.at <= now]
        kinds = {wait.kind for wait in begun}
        subscriber = _knowing(subscriber, begun).but(sent_at=now, ignored=subscriber.ignored + 1)

    posts, subscriptions = [], []
    for subscription in subscriber.subscriptions:
        retry = subscription.retry
        owed = kinds | ({wait.kind for wait in waits if wait.at <= now} & {retry.kind} if retry else set())
        if retry and owed and retry.at > now:  # Its service has asked for a pause.
            subscriptions.append(subscription.but(retry=retry.but(kind=_most_pressing(owed))))
            continue
        subscriptions.append(subscription.but(retry=None))
        if owed:
            posts.append(Post(subscription, owed, retry.attempts if retry and not kinds else 0))
    retries = [each.retry.at for each in subscriptions if each.retry]
    return Plan(subscriber.but(subscriptions=tuple(subscriptions)), posts, min([due_at(), *retries]))


def retry_of(post: Post, pause: float, now: float) -> Retry | None:
    """For one that a service could not take."""
    if (attempts := post.attempts + 1) >= limits.PUSH_ATTEMPTS:
        return None
    pause = min(max(pause, limits.PUSH_RETRY_SECONDS * 4**post.attempts), limits.PUSH_KEPT_HOURS * 3600)
    return Retry(kind=_most_pressing(post.kinds), at=now + pause, attempts=attempts)


def _knowing(subscriber: Subscriber, waits: Sequence[Wait]) -> Subscriber:
    told = sorted({*subscriber.told, *(wait.key for wait in waits if wait.key)})
    heard = max([subscriber.heard, *(wait.seq or 0 for wait in waits if not wait.key)])
    return subscriber.but(told=tuple(told), heard=heard)


def _active(subscriber: Subscriber, at: float) -> Subscriber:
    subscriptions = tuple(each.but(retry=None) for each in subscriber.subscriptions)
    return subscriber.but(active_at=max(subscriber.active_at, at), ignored=0, subscriptions=subscriptions)


def _most_pressing(kinds: Collection[str]) -> str:
    return next(kind for kind in WORDS if kind in kinds)
