"""Rate limits, as token buckets. They are counted per process."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from greffier_domain import limits
from greffier_domain.text import Text
from greffier_server.protocol.problems import TOO_FAST

_REMEMBERED = 10_000


@dataclass
class Throttle:
    limit: float
    what: Text
    period_seconds: float
    burst: float
    _buckets: dict[Hashable, tuple[float, float]] = field(default_factory=dict)

    def take(self, who: Hashable, cost: int = 1) -> None:
        """Refuses if the bucket is empty, whatever the cost."""
        if not self.limit:
            return
        now = time.monotonic()
        tokens, then = self._buckets.pop(who, (self.burst, now))
        tokens = min(self.burst, tokens + (now - then) * self.limit / self.period_seconds)
        self._buckets[who] = (tokens - cost * (tokens >= 1), now)
        if len(self._buckets) > _REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if tokens < 1:
            raise TOO_FAST(limit=f"{self.limit:g}", what=self.what)


class Throttles:
    def __init__(self, commands_per_second: float) -> None:
        def per_minute(limit: int, what: Text, *, always: bool = False) -> Throttle:
            return Throttle(limit if always or commands_per_second else 0, what, 60, limit)

        burst = max(commands_per_second * limits.COMMAND_BURST_SECONDS, 1)
        self.commands = Throttle(commands_per_second, Text("commandes par seconde", "commands per second"), 1, burst)
        self.failed_logins = per_minute(
            limits.FAILED_LOGINS_PER_MINUTE, Text("accès refusés par minute", "failed logins per minute"), always=True
        )
        self.wrong_keys = per_minute(
            limits.WRONG_KEYS_PER_MINUTE, Text("clés erronées par minute", "wrong keys per minute"), always=True
        )
        self.joins = per_minute(limits.JOINS_PER_MINUTE, Text("arrivées par minute", "joins per minute"))
        self.seat_requests = per_minute(
            limits.SEAT_REQUESTS_PER_MINUTE, Text("demandes par minute", "requests per minute"), always=True
        )
        self.subscriptions = per_minute(
            limits.PUSH_REQUESTS_PER_MINUTE, Text("abonnements par minute", "subscriptions per minute")
        )
        self.searches = per_minute(limits.SEARCHES_PER_MINUTE, Text("consultations par minute", "searches per minute"))
